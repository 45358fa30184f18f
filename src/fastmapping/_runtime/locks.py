"""Keeps two runs out of one folder, and keeps jobs from outliving their run."""

import os
import sys
import threading
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from fastmapping.errors import InputError

CHECKPOINTS = ".checkpoints"  # beside the files that they lead to
RUN_ID = "FASTMAPPING_RUN_PID"


def claim_folder(folder: Path) -> BaseFileLock:
    """Lock a folder, or refuse if another process has. The lock lasts while it is referred to.

    The system frees it when its process ends, so it is never stale.
    """
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing to {folder}: wait for it, or end it") from None
    return lock


def end_with_the_run() -> None:
    """End this process when Snakemake ends, so that it is not in the way of the next run."""

    def watch(pid: int) -> None:
        try:
            while True:
                os.kill(pid, 0)
                time.sleep(0.2)
        except OSError:
            print("The run has ended, and so does this job.", file=sys.stderr, flush=True)
        finally:
            os._exit(1)

    if pid := os.environ.get(RUN_ID):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
