"""Draws bootstrap samples of whatever was sampled independently.

That may be single frames, or groups of frames such as those from one episode.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd


def bootstrap_copies(groups: np.ndarray, resamples: int, seed: int) -> Iterator[np.ndarray]:
    """Yield, for each bootstrap sample, how many times each row is drawn.

    Rows with the same value in `groups` are drawn together. The same seed gives the same samples,
    so comparisons between encoders are paired.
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
    """Return a table of `statistic`, which is a function of an array of row numbers.

    The line with number 0 is the estimate from all rows. The others are its bootstrap samples.
    """
    rows = np.arange(len(groups))
    samples = [
        rows,
        *(np.repeat(rows, copies) for copies in bootstrap_copies(groups, resamples, seed)),
    ]
    values = [statistic(sample) for sample in samples]
    return pd.DataFrame({"measure": name, "number": range(len(values)), "value": values})
