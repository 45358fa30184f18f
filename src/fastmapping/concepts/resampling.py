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


def mean_and_noise(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean over trials (the first axis), leaving out NaN, and a draw of its noise.

    The noise is half the difference between the means of the even and the odd trials. It varies
    as much as the mean does between sets of trials, so an interval can leave that variance out.
    """
    is_defined = ~np.isnan(scores)
    count = np.where(is_defined.any(axis=0), is_defined.sum(axis=0), np.nan)
    mean = np.nansum(scores, axis=0) / count
    deviations = np.where(is_defined, scores - mean, 0)
    return mean, (deviations[::2].sum(axis=0) - deviations[1::2].sum(axis=0)) / count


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
