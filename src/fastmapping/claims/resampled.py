"""Statistics with their bootstrap samples, which can be combined and keep a valid interval."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from fastmapping.claims.estimates import Caveat, Estimate

TAIL = 0.025  # the chance that one end of a 95% interval is wrong
CLEARLY_BEATEN = 0.01  # the level at which a part of an extreme is ruled out
# With so few seeds their variance often comes out low, and Satterthwaite's formula then trusts it
# too much. This weight on it restores the coverage; benchmarks/calibration.py measures that.
SEED_WEIGHT = 3
LEAST_FREEDOM = 5  # of the bootstrap's variance, which noisy trials make uncertain


class Statistic(ABC):
    """Statistics of the same samples can be subtracted, and the result is correctly paired."""

    seeds: float  # this and the next are as in `Estimate`
    caveats: frozenset[Caveat]

    @property
    @abstractmethod
    def value(self) -> float: ...

    @abstractmethod
    def limit(self, side: int, tail: float) -> float:
        """Its lower (-1) or upper (1) confidence limit, which is wrong with the chance `tail`."""

    @abstractmethod
    def __sub__(self, other: "Statistic") -> "Statistic": ...

    def estimate(self) -> Estimate:
        low, high = (self.limit(side, TAIL) for side in (-1, 1))
        return Estimate(self.value, low, high, seeds=self.seeds, caveats=self.caveats)


class Draws(NamedTuple):
    """Arrays [seed, draw], where draw 0 is the data itself and the others are bootstrap samples.

    A score that is a mean over random trials has noise of its own, which is not the data's.
    `noise` is as large as that of a bootstrap sample, and `own_noise` as that of draw 0.
    """

    values: np.ndarray
    noise: np.ndarray
    own_noise: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, noise: np.ndarray, trials: np.ndarray) -> "Draws":
        """From the columns that `concepts.resampling.mean_and_noise` fills."""
        return cls(values, noise, noise * np.sqrt(trials / trials[:, :1]))

    @classmethod
    def exact(cls, values: np.ndarray) -> "Draws":
        return cls(values, np.zeros(values.shape), np.zeros(values.shape))


@dataclass(frozen=True)
class Resampled(Statistic):
    """The mean over training seeds of a statistic. All seeds share the bootstrap samples."""

    draws: Draws
    seeds: float = np.nan
    caveats: frozenset[Caveat] = frozenset()

    @property
    def value(self) -> float:
        return float(self.draws.values[:, 0].mean())

    def limit(self, side: int, tail: float) -> float:
        error, freedom = self._error_and_freedom
        return self.value - side * stdtrit(freedom, tail) * error

    def p_above_zero(self) -> float:
        """The p-value of the one-sided t-test that matches its interval."""
        error, freedom = self._error_and_freedom
        return float(stdtr(freedom, -self.value / error)) if error else float(self.value <= 0)

    def __sub__(self, other: Statistic) -> Statistic:
        if isinstance(other, Extreme):
            return Extreme.of(-other.sign, (self - part for part in other.parts))
        assert isinstance(other, Resampled)
        return self.minus(other)

    def minus(self, other: "Resampled") -> "Resampled":
        """Seed by seed. Where one side has further seeds, they have no partner and are left out."""
        counts = [len(each.draws.values) for each in (self, other)]
        shared = slice(min(counts) if min(counts) > 1 else None)
        pairs = zip(self.draws, other.draws, strict=True)
        return self._joined(other, Draws(*(ours[shared] - its[shared] for ours, its in pairs)))

    def __truediv__(self, other: "Resampled") -> "Resampled":
        """For statistics that need no trials."""
        ratios = self.draws.values / np.maximum(other.draws.values, 1e-9)
        return self._joined(other, Draws.exact(ratios))

    def __rmul__(self, factor: float) -> "Resampled":
        return replace(self, draws=Draws(*(factor * each for each in self.draws)))

    def _joined(self, other: "Resampled", draws: Draws) -> "Resampled":
        return Resampled(draws, np.fmin(self.seeds, other.seeds), self.caveats | other.caveats)

    @cached_property
    def _error_and_freedom(self) -> tuple[float, float]:
        """Its standard error, and Satterthwaite's degrees of freedom for that."""
        is_defined = np.isfinite(self.draws.values).all(axis=0)
        if not is_defined[0] or (count := is_defined.sum() - 1) < 2:
            return np.nan, np.nan
        samples, noise, own_noise = (each[:, is_defined][:, 1:] for each in self.draws)
        spread = _shared(samples - samples.mean(axis=1, keepdims=True)) * count / (count - 1)
        of_data, of_trials = spread - _shared(noise), _shared(own_noise)
        common = max(of_data.mean(), 0) + max(of_trials.mean(), 0)
        doubt = min((of_data + of_trials).var(ddof=1) / count / 2, common**2 / LEAST_FREEDOM)
        seeds = len(samples)
        apart = self.draws.values[:, 0].var(ddof=1) / seeds if seeds > 1 else 0
        doubt += (SEED_WEIGHT * apart) ** 2 / max(seeds - 1, 1)
        freedom = (common + SEED_WEIGHT * apart) ** 2 / doubt if doubt else np.inf
        return float(np.sqrt(common + apart)), freedom


@dataclass(frozen=True)
class Extreme(Statistic):
    """The greatest (`sign` 1) or least (-1) of several statistics.

    The greatest of several noisy values is too high, so its lower limit allows for their number.
    """

    sign: int
    parts: tuple[Statistic, ...]
    seeds: float
    caveats: frozenset[Caveat]

    @classmethod
    def of(cls, sign: int, parts: Iterable[Statistic]) -> "Extreme":
        given = list(parts)
        leader = max(given, key=lambda part: sign * part.value)
        # What keeps a value from supporting a claim matters only in the part that gives the value.
        caveats = {each for part in given for each in part.caveats if each.blocks != "passing"}
        flat = [
            each
            for part in given
            for each in (part.parts if isinstance(part, cls) and part.sign == sign else [part])
        ]
        seeds = np.fmin.reduce([part.seeds for part in given])
        return cls(sign, tuple(flat), seeds, leader.caveats | caveats)

    @property
    def value(self) -> float:
        return float(self.sign * np.max([self.sign * part.value for part in self.parts]))

    def limit(self, side: int, tail: float) -> float:
        count = len(self.parts)
        # Only one limit is likely to be wrong, so with many parts each may take nearly both tails.
        tail *= 2 * count / (count + 1)
        tail /= 1 if side == self.sign else count  # Bonferroni's correction
        limits = [self.sign * part.limit(side, tail) for part in self.parts]
        return float(self.sign * np.max(limits))

    def __sub__(self, other: Statistic) -> Statistic:
        return Extreme.of(self.sign, (part - other for part in self.parts))

    def among_contenders(self) -> "Extreme":
        """Without the parts that are clearly beaten, which would only widen its interval."""
        leader = max(self.parts, key=lambda part: self.sign * part.value)

        def is_beaten(part: Statistic) -> bool:
            return self.sign * (leader - part).limit(-self.sign, CLEARLY_BEATEN) > 0

        return replace(self, parts=tuple(filterfalse(is_beaten, self.parts)))


def greatest(parts: Iterable[Statistic]) -> Statistic:
    return Extreme.of(1, parts).among_contenders()


def least(parts: Iterable[Statistic]) -> Statistic:
    return Extreme.of(-1, parts).among_contenders()


def mean(parts: Iterable[Resampled]) -> Resampled:
    first, *others = parts
    total = first
    for part in others:
        total = total._joined(part, Draws(*map(np.add, total.draws, part.draws)))
    return 1 / (1 + len(others)) * total


def _shared(deviations: np.ndarray) -> np.ndarray:
    """For each sample, the mean product of two seeds' deviations, or the square of the only one.

    That is the variance which all seeds share. The rest is in the spread between them already.
    """
    seeds, squares = len(deviations), np.square(deviations).sum(axis=0)
    if seeds == 1:
        return squares
    return (np.square(deviations.sum(axis=0)) - squares) / (seeds * (seeds - 1))
