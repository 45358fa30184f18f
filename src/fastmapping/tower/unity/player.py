"""One Unity player, behind a worker process that can always be killed."""

import json
import math
import os
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastmapping.errors import InputError
from fastmapping.tower.settings import UnitySettings

WORKER = Path(__file__).with_name("worker.py")


class PlayerLost(Exception):
    """The player or its worker died or hung."""


class Reply(NamedTuple):
    image: np.ndarray
    keys: int
    time: float
    floor: int
    reward: float
    ended: bool


def check_files(build: Path, unity: UnitySettings) -> None:
    if not build.is_file():
        raise InputError(f"tower.build must name the player's file, and there is no file {build}")
    if not os.access(build, os.X_OK):
        raise InputError(f"the build may not be run: try chmod +x {shlex.quote(str(build))}")
    if not Path(unity.python).expanduser().is_file():
        raise InputError(f"there is no {unity.python}: run `make unity`, or set unity.python")


def check_machine(build: Path, unity: UnitySettings) -> None:
    check_files(build, unity)
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("Unity needs a display. Without one, set unity.launcher to xvfb-run -a")


class Player:
    def __init__(self, build: Path, unity: UnitySettings) -> None:
        self.channel, theirs = socket.socketpair()
        with theirs:
            # -I, since our PYTHONPATH is no part of that environment.
            command = [Path(unity.python).expanduser(), "-I", WORKER, build, str(theirs.fileno())]
            self.worker = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.channel.settimeout(unity.timeout)
        self.replies = self.channel.makefile("rb")

    def ask(self, **request: Any) -> None:
        with suppress(OSError):  # `reply` finds out why
            self.channel.sendall(json.dumps(request).encode() + b"\n")

    def reply(self) -> Reply:
        try:
            header = json.loads(self.replies.readline())
            if "error" in header:
                raise PlayerLost(header["error"])
            shape = header.pop("shape")
            pixels = np.frombuffer(self.replies.read(math.prod(shape)), np.uint8)
            return Reply(pixels.reshape(shape), **header)
        except TimeoutError:
            waited = f"{self.channel.gettimeout():g} s (unity.timeout)"
            raise PlayerLost(f"it did not answer within {waited}") from None
        except (OSError, ValueError):
            raise PlayerLost("its worker died") from None

    def kill(self) -> None:
        if self.worker.returncode is None:  # until it is waited for, the id stays its own
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.worker.pid, signal.SIGKILL)
            self.worker.wait()
        self.replies.close()
        self.channel.close()
