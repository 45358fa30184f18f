"""Starts the server that forks local jobs. `fastmapping._runtime.forking` says why."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile

from fastmapping._runtime.hand_over import ADDRESS

THREAD_COUNTS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
LONGEST_SOCKET_PATH = 107


def start_job_server() -> subprocess.Popen[bytes] | None:
    """Keep the result for as long as jobs run: the server ends when its input is closed."""
    folder = tempfile.mkdtemp(prefix="fastmapping-")  # which only this user can enter
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    address = f"{folder}/jobs"
    # On macOS, a process that has loaded these libraries cannot safely fork.
    if sys.platform != "linux" or len(os.fsencode(address)) > LONGEST_SOCKET_PATH:
        return None
    with socket.create_server(address, family=socket.AF_UNIX, backlog=1024) as listener:
        server = subprocess.Popen(
            [sys.executable, "-m", "fastmapping", "serve-jobs", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=os.environ | {f"{name}_NUM_THREADS": "1" for name in THREAD_COUNTS},
        )
    os.environ[ADDRESS] = address
    return server
