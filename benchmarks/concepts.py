"""Speed and memory of fast concept mapping, on one core. `make bench` runs it."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from fastmapping import FastConceptMapper
from fastmapping._runtime.settings import read_yaml
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.scoring import Code, score_fcm
from fastmapping.concepts.settings import Sweeps
from fastmapping.concepts.trials import Cases, draw_trials

SWEEPS = Sweeps(**read_yaml(Path(__file__).parents[1] / "config.yaml")["concepts"]["sweeps"])
SETTINGS = [
    *((shots, 10, 0.2) for shots in SWEEPS.shots),
    *((5, pairs, 0.2) for pairs in SWEEPS.pairs),
    *((5, 10, threshold) for threshold in SWEEPS.threshold),
]
FRAMES, POSITIVES, UNITS = 1350, 250, 256  # as in the authors' data
CASES = Cases("made up", np.arange(POSITIVES), np.arange(POSITIVES, FRAMES))


def seconds(work: Callable[[], object]) -> float:
    """The best of three runs, so that compiling does not count."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def plain_sweeps(active: np.ndarray, trials: int, rng: np.random.Generator) -> np.ndarray:
    """A Gram matrix and an argpartition a trial. Returns each setting's accuracy."""
    first, second = np.triu_indices(UNITS, 1)
    accuracies = np.zeros(len(SETTINGS))
    for n, (shots, pairs, threshold) in enumerate(SETTINGS):
        for _ in range(trials):
            taught, positives = np.split(rng.permutation(CASES.positives), [shots])
            tested = np.r_[positives, rng.choice(CASES.negatives, len(positives), replace=False)]
            examples = active[taught].astype(np.float32)
            counts = (examples.T @ examples)[first, second]
            best = np.argpartition(counts + 0.5 * rng.random(len(counts)), -pairs)[-pairs:]
            matches = active[tested][:, first[best]] & active[tested][:, second[best]]
            said = matches @ counts[best].astype(int) / max(int(counts[best].sum()), 1) >= threshold
            accuracies[n] += np.mean(said == (tested < POSITIVES)) / trials
    return accuracies


def our_sweeps(active: np.ndarray, trials: int, rng: np.random.Generator) -> np.ndarray:
    def accuracies(shots: int, pairs: list[int], thresholds: list[float]) -> np.ndarray:
        drawn = draw_trials(CASES, shots, trials, "held-out", rng)
        return score_fcm(code, drawn, 2, pairs, thresholds, rng)[..., 0].mean(axis=0)

    code = Code(active)
    by_shots = [accuracies(shots, [10], [0.2]).item() for shots in SWEEPS.shots]
    grid = accuracies(5, SWEEPS.pairs, SWEEPS.threshold)
    return np.r_[by_shots, grid[:, SWEEPS.threshold.index(0.2)], grid[SWEEPS.pairs.index(10)]]


def bench_sweeps(name: str, rate: float) -> None:
    rng = np.random.default_rng(0)
    rates = np.full((FRAMES, UNITS), rate)
    rates[:POSITIVES, :12] += 0.4
    active = active_units(1.0 * (rng.random(rates.shape) < rates))
    ours = 1000 * len(SETTINGS) / seconds(lambda: our_sweeps(active, 1000, rng))
    plain = 20 * len(SETTINGS) / seconds(lambda: plain_sweeps(active, 20, rng))
    gap = (our_sweeps(active, 1000, rng) - plain_sweeps(active, 20, rng)).mean()
    print(
        f"FCM trials/s over the paper's sweeps, {name} code: ours {ours:,.0f}, plain NumPy "
        f"{plain:,.0f}: {ours / plain:.0f}x (target: 20x). Accuracies differ by {gap:.3f}."
    )


def detect(method: str, rows: int, units: int) -> tuple[float, float]:
    """Seconds to detect six concepts, and the process's peak in GB, the float32 input included."""
    encodings = np.random.default_rng(0).standard_exponential((rows, units), np.float32)
    with threadpool_limits(1):
        mapper = FastConceptMapper(method).fit(encodings)
        for n in range(6):
            mapper.add_concept(n, encodings[5 * n : 5 * n + 5])
        took = seconds(lambda: mapper.detect(encodings))
    return took, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def bench_scale(method: str) -> None:
    fresh = {"mp_context": multiprocessing.get_context("spawn"), "max_tasks_per_child": 1}
    with ProcessPoolExecutor(1, **fresh) as processes:
        (short, _), (long, peak), (_, wide_peak) = (
            processes.submit(detect, method, *size).result()
            for size in ((100_000, UNITS), (1_000_000, UNITS), (5_000, 4096))
        )
    print(
        f"{method}: detection on 1M x 256 takes {long:.1f} s, {long / short:.1f}x a tenth of the "
        f"rows (target: about 10x), and {peak:.2f} GB; learning on 4,096 units {wide_peak:.2f} GB "
        "(target: under 2)."
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        bench_sweeps("sparse", 0.03)
        bench_sweeps("dense", 0.45)
    for method in ("fcm", "neighbours"):
        bench_scale(method)
