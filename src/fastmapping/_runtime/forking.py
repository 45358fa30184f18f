"""Spares local jobs the seconds that importing PyTorch, pandas and matplotlib takes.

A server imports each job's module once for the whole run, and forks a process for the job. The
job's own command only hands over its arguments, environment and output, and waits.
"""

import gc
import importlib
import io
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
        for library in [name for name in WARM_UPS if name in sys.modules]:
            WARM_UPS.pop(library)()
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
        # New objects, since the old ones remember what kind of file they were opened on.
        sys.stdout, sys.stderr = (
            os.fdopen(standard, "w", buffering=1, errors="backslashreplace", closefd=False)
            for standard in (1, 2)
        )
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


def _warm_up_matplotlib() -> None:
    import pandas  # noqa: F401 (every figure reads a table)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1, 1))
    figure.suptitle("Text")
    with rc_context({"pdf.fonttype": 42}):
        for kind in ("png", "pdf"):
            figure.savefig(io.BytesIO(), format=kind)


def _warm_up_numba() -> None:
    import numba

    numba.njit(lambda: 0)()


# These libraries load much only when they are first used, which would happen in every job.
WARM_UPS: dict[str, Callable[[], object]] = {
    "matplotlib": _warm_up_matplotlib,
    "numba": _warm_up_numba,
    "torch": lambda: importlib.import_module("torch._dynamo"),
    "fastmapping.concepts.comparison": lambda: importlib.import_module("sklearn.svm"),
}
