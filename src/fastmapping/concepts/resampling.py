"""Bootstrap samples of whatever was sampled independently: frames, or the towers they are from."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd


def bootstrap_copies(groups: np.ndarray, resamples: int, seed: int) -> Iterator[np.ndarray]:
    """How many times each row is drawn, in each resample. Rows of one group are drawn together.

    The same seed gives the same resamples, so that comparisons between encoders are paired.
    """
    names, group_of = np.unique(groups, return_inverse=True)
    rng = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))[group_of]


def measure(
    name: str,
    statistic: Callable[[np.ndarray], float],
    groups: np.ndarray,
    resamples: int,
    seed: int,
) -> pd.DataFrame:
    """A statistic of some rows: number 0 is on all of them, the rest on bootstrap samples."""
    rows = np.arange(len(groups))
    samples = [
        rows,
        *(np.repeat(rows, copies) for copies in bootstrap_copies(groups, resamples, seed)),
    ]
    values = [statistic(sample) for sample in samples]
    return pd.DataFrame({"measure": name, "number": range(len(values)), "value": values})
