"""Runs one Unity player behind a worker process, which can always be killed."""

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


def find_program(build: Path) -> Path:
    """Return the file to run. Like ML-Agents, look inside a macOS .app and add a missing suffix."""
    for path in (build, *(Path(f"{build}{suffix}") for suffix in (".x86_64", ".app"))):
        inside = path / "Contents/MacOS"
        for candidate in (path, inside / path.stem, *sorted(inside.glob("[!.]*"))):
            if candidate.is_file():
                return candidate
    raise InputError(
        f"tower.build must name the player's file or its .app, and there is no file {build}"
    )


def check_files(build: Path, unity: UnitySettings) -> None:
    """Raise InputError if the player cannot be run, or if Unity's Python is missing."""
    if not os.access(program := find_program(build), os.X_OK):
        raise InputError(f"the build may not be run: try chmod +x {shlex.quote(str(program))}")
    if not Path(unity.python).expanduser().is_file():
        raise InputError(f"there is no {unity.python}: run `make unity`, or set unity.python")


def check_machine(build: Path, unity: UnitySettings) -> None:
    """Check the files, and that there is a display."""
    check_files(build, unity)
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("Unity needs a display. Without one, set unity.launcher to xvfb-run -a")


class Player:
    """Starts a player. Each `ask` is answered by one `reply`, which may raise PlayerLost."""

    def __init__(self, build: Path, unity: UnitySettings) -> None:
        python, program = Path(unity.python).expanduser(), find_program(build)
        self.channel, theirs = socket.socketpair()
        with theirs:
            # The flag -I keeps our PYTHONPATH out of Unity's environment.
            command = [python, "-I", WORKER, program, str(theirs.fileno())]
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
