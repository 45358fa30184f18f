"""What lets a run be killed at any moment, and go on with the same command."""

import os
import shutil
import sys
import threading
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from fastmapping.errors import InputError

CHECKPOINTS = ".checkpoints"  # beside the files that they lead to
RUN_ID = "FASTMAPPING_RUN_PID"


def claim_folder(folder: Path) -> BaseFileLock:
    """Keep the result. The system frees the lock when its process ends, so it is never stale."""
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing to {folder}: wait for it, or end it") from None
    return lock


def tidy(folder: Path) -> None:
    """After a run has succeeded. The checkpoints of unfinished work stay."""
    for kept in list(folder.glob(f"**/{CHECKPOINTS}/*/")):
        if (kept.parents[1] / kept.name).exists():
            shutil.rmtree(kept)


def end_with_the_run() -> None:
    """A job that outlived a killed Snakemake would be in the way of the next run."""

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
