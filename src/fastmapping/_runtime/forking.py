"""Spares local jobs the seconds that importing PyTorch, pandas and matplotlib takes.

A server imports each job's module once for the whole run, and forks a process for the job. The
job's own command only hands over its arguments, environment and output, and waits. So this module
imports little.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

ADDRESS = "FASTMAPPING_JOB_SERVER"
# What a module imports only when it is first used, and so would import in every job.
LATE_IMPORTS = {
    "torch": ["torch._dynamo"],
    "matplotlib": ["matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf", "pandas"],
    "fastmapping.concepts.sweeps": ["sklearn.svm", "sklearn.linear_model"],
}


def hand_over(arguments: list[str]) -> int | None:
    """Have the server run `fastmapping ARGUMENTS`. Returns the exit status, or None if it can't."""
    # Libraries read their number of threads when they are imported, and the server's have one.
    if ADDRESS not in os.environ or os.environ.get("OMP_NUM_THREADS") != "1":
        return None
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[ADDRESS])
            socket.send_fds(server, [b" "], [1, 2])
            server.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
        except OSError:
            return None
        with suppress(OSError):
            if status := server.recv(1):
                return status[0]
    print("error: the job was killed, perhaps for lack of memory", file=sys.stderr)
    return 1


def serve(listener: socket.socket, main: Callable[[], None]) -> None:
    """Fork a process that calls `main` for each request, until standard input is closed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        client, _ = listener.accept()
        with client, client.makefile("rb") as stream:
            streams = socket.recv_fds(client, 1, 2)[1]
            with suppress(ValueError):  # the command was killed before it had asked
                arguments, environment = json.loads(stream.readline())
                _import_for(arguments[1])
                if not os.fork():
                    listener.close()
                    _work(client, streams, arguments, environment, main)
            for descriptor in streams:
                os.close(descriptor)


def _import_for(function: str) -> None:
    with suppress(Exception):  # the job will meet the same failure, and report it in its own log
        importlib.import_module(f"fastmapping.{function.partition(':')[0]}")
        for module in [name for name in LATE_IMPORTS if name in sys.modules]:
            for late in LATE_IMPORTS.pop(module):
                importlib.import_module(late)
    gc.freeze()  # so that a job does not search all those modules for garbage


def _work(
    client: socket.socket,
    streams: list[int],
    arguments: list[str],
    environment: dict[str, str],
    main: Callable[[], None],
) -> None:
    def end_with_the_command() -> None:
        with suppress(OSError):
            client.recv(1)
        os._exit(1)

    status: Any = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for standard, descriptor in enumerate(streams, start=1):
            os.dup2(descriptor, standard)
        os.environ.update(environment)
        sys.argv[1:] = arguments
        threading.Thread(target=end_with_the_command, daemon=True).start()
        main()
    except SystemExit as stop:
        status = stop.code
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            client.sendall(bytes([bool(status)]))
        os._exit(0)
