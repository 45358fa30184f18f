"""Numbers with their uncertainty."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

NORMAL_95 = 1.96


class Estimate(NamedTuple):
    """A value with its 95% interval, whose ends are NaN if it has none."""

    value: float
    low: float = np.nan
    high: float = np.nan
    counted: str = ""  # such as "18 of 22.", for a share


@dataclass(frozen=True)
class Resampled:
    """A statistic of the data, and the same statistic of each bootstrap sample.

    Statistics of the same samples can be combined, and the result is then correctly paired.
    """

    value: float
    replicates: np.ndarray = field(default_factory=lambda: np.empty(0))

    @classmethod
    def from_draws(cls, draws: np.ndarray) -> "Resampled":
        """From the form that tables have: the value first, and then the replicates."""
        return cls(float(draws[0]), draws[1:])

    @classmethod
    def mean_over_seeds(cls, by_seed: np.ndarray) -> "Resampled":
        """From a row of draws for each training seed. Each replicate also resamples the seeds."""
        (seeds, draws), mean = by_seed.shape, cls.from_draws(by_seed.mean(axis=0))
        if seeds == 1:
            return mean
        # A fixed seed, so that every statistic resamples the seeds alike.
        chosen = np.random.default_rng(0).integers(seeds, size=(seeds, draws - 1))
        # A plain bootstrap of a few seeds is far too narrow. This widens it to Student's interval.
        widening = np.sqrt(seeds / (seeds - 1)) * stdtrit(seeds - 1, 0.975) / NORMAL_95
        shifts = widening * (by_seed[chosen, 0].mean(axis=0) - mean.value)
        return cls(mean.value, mean.replicates + shifts)

    @property
    def standard_error(self) -> float:
        return float(self.replicates.std(ddof=1)) if len(self.replicates) > 1 else np.nan

    def estimate(self) -> Estimate:
        """The value, with a normal interval from the bootstrap's standard error."""
        margin = NORMAL_95 * self.standard_error
        return Estimate(self.value, self.value - margin, self.value + margin)

    def __sub__(self, other: "Resampled") -> "Resampled":
        return Resampled(self.value - other.value, self.replicates - other.replicates)

    def __rmul__(self, factor: float) -> "Resampled":
        return Resampled(factor * self.value, factor * self.replicates)


def combined(reduce: Callable[..., np.ndarray], parts: Iterable[Resampled]) -> Resampled:
    """`reduce`, such as `numpy.min`, applied across the parts within each bootstrap sample."""
    draws = np.array([[part.value, *part.replicates] for part in parts])
    return Resampled.from_draws(reduce(draws, axis=0))
