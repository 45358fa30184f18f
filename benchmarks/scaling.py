"""How time and memory of the `concepts` commands grow with the job. `make bench` runs it."""

import contextlib
import multiprocessing
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fastmapping.cli import app

LEARN = "learn x.npy --labels y.npy --background x.npy --out c.json"


def save(rows: int, units: int, labels: np.ndarray) -> None:
    np.save("x.npy", np.random.default_rng(0).standard_normal((rows, units), np.float32))
    np.save("y.npy", labels)


def many_classes(rows: int) -> str:
    save(rows, 16, np.arange(rows) % 1000)
    return f"{LEARN} --shots 5"


def few_positives(method: str) -> Callable[[int], str]:
    def prepare(rows: int) -> str:
        save(rows, 256, np.arange(rows) < 50)
        return f"evaluate x.npy y.npy --trials {min(10_000, rows * 2)} --method {method}"

    return prepare


def noisy_svm(rows: int) -> str:
    save(rows, 256, np.arange(rows) % 2)
    return f"{LEARN} --method svm"


def many_pairs(pairs: int) -> str:
    save(2000, 2048, np.arange(2000) % 20)
    return f"{LEARN} --shots 5 --pairs {pairs}"


def table(rows: int) -> str:
    save(rows, 256, np.arange(rows) < 50)
    pd.DataFrame(np.load("x.npy")).to_csv("x.csv")
    return "evaluate x.csv y.npy --trials 1"


# Each job, a size that warms up the compiled code, and the usual size.
JOBS = {
    "learn, 1,000 classes; rows": (many_classes, 5000, 50_000),
    "evaluate fcm, 10,000 trials of 90 rows; rows": (few_positives("fcm"), 100, 5000),
    "evaluate prototype, 10,000 trials of 90 rows; rows": (few_positives("prototype"), 100, 5000),
    "learn svm on noise; rows": (noisy_svm, 300, 500),
    "learn svm on noise, longer; rows": (noisy_svm, 300, 5000),
    "learn fcm; pairs": (many_pairs, 10, 1000),
    "read a CSV of 256 units; rows": (table, 100, 2000),
}


def measure(name: str, size: int) -> tuple[float, float]:
    """The command's CPU seconds, and the process's peak memory in GB."""
    prepare, warm_up, _ = JOBS[name]
    for each in (warm_up, size):
        with (
            TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            open(os.devnull, "w") as quiet,  # noqa: PTH123
            contextlib.redirect_stdout(quiet),
            contextlib.redirect_stderr(quiet),
            threadpool_limits(1),
        ):
            words, started = prepare(each).split(), time.process_time()
            app(["concepts", *words], standalone_mode=False)
            seconds = time.process_time() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    fresh = {"mp_context": multiprocessing.get_context("spawn"), "max_tasks_per_child": 1}
    with ProcessPoolExecutor(1, **fresh) as processes:
        for name, (_, _, usual) in JOBS.items():
            (short, small), (long, large) = (
                processes.submit(measure, name, size).result() for size in (usual, 10 * usual)
            )
            print(
                f"{name} {usual:,} -> {10 * usual:,}: {short:.2f} -> {long:.2f} s "
                f"({long / short:.1f}x), {small:.2f} -> {large:.2f} GB ({large / small:.1f}x). "
                "Target: about 10x or less.",
                flush=True,
            )
