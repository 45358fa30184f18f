"""The time and peak memory of a whole Python process, start-up included."""

import os
import subprocess
import sys
import time
from pathlib import Path


def cost(*arguments: str, folder: Path | None = None) -> tuple[float, float]:
    """The seconds that Python takes with these arguments, and its peak memory in GB."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the measured command failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, peak_bytes / 1e9
