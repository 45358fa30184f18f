"""The 95% intervals of the instruction experiments. docs/verdicts.md gives their coverage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit
from statsmodels.stats.proportion import proportion_confint

TAIL = 0.025


class Measure(NamedTuple):
    """A named value with its 95% interval. A share also has its counts of hits and cases."""

    measure: str
    value: float
    low: float = np.nan
    high: float = np.nan
    hits: float = np.nan
    total: float = np.nan


def share(name: str, hits: ArrayLike, cases: ArrayLike, tail: float = TAIL) -> Measure:
    """The share of hits, from each participant's, seed's or episode's hits and cases.

    The cases of one such unit may be alike. So Wilson's interval is taken for the number of
    independent cases that would vary as much as these units do (Korn and Graubard 1998).
    """
    hits, cases = np.broadcast_arrays(np.asarray(hits, float), cases)
    units, total = len(hits), cases.sum()
    value, independent = hits.sum() / total, total
    if units > 1 and total > units and (spread := np.var(hits - value * cases, ddof=1)) > 1e-12:
        variance = units * spread / total**2 * (stdtrit(units - 1, tail) / ndtri(tail)) ** 2
        independent = value * (1 - value) / variance
    return wilson(name, hits.sum(), total, independent, tail)


def wilson(name: str, hits: float, total: float, independent: float, tail: float = TAIL) -> Measure:
    """A share with Wilson's interval for that number of independent cases."""
    value = hits / total
    low, high = proportion_confint(value * independent, independent, 2 * tail, "wilson")
    return Measure(name, value, low, high, hits, total)


def best_share(name: str, groups: Sequence[tuple[ArrayLike, ArrayLike]]) -> Measure:
    """The greatest of several shares. Its lower limit allows for their number, as it flatters."""
    usual = [share(name, *each) for each in groups]
    best = max(usual, key=lambda each: each.value)
    contenders = [g for g, each in zip(groups, usual, strict=True) if each.high >= best.value]
    low = max(share(name, *each, 2 * TAIL / (len(contenders) + 1)).low for each in contenders)
    return best._replace(low=low, high=max(each.high for each in usual))


def mean_of(name: str, values: ArrayLike) -> Measure:
    """The mean with Student's interval, which is NaN if the values show no spread."""
    values = np.asarray(values, float)
    count, mean = len(values), values.mean()
    error = values.std(ddof=1) / np.sqrt(count) if np.ptp(values) else np.nan
    margin = -stdtrit(count - 1, TAIL) * error
    return Measure(name, mean, mean - margin, mean + margin)


def total_of(name: str, values: ArrayLike) -> Measure:
    """The sum with Student's interval."""
    return Measure(name, *np.size(values) * np.array(mean_of(name, values)[1:4]))


def correlation(name: str, first: ArrayLike, second: ArrayLike) -> Measure:
    """Pearson's correlation with Fisher's interval."""
    r = np.corrcoef(np.asarray(first), np.asarray(second))[0, 1]
    centre = np.arctanh(np.clip(r, -0.999999, 0.999999))
    margin = -ndtri(TAIL) / np.sqrt(np.size(first) - 3)
    return Measure(name, r, np.tanh(centre - margin), np.tanh(centre + margin))
