"""Fast concept mapping: a concept is the patterns of units most often active in its examples."""

from dataclasses import dataclass

import numpy as np

from fastmapping.concepts.kernels import matched_counts, strongest_patterns, units_of
from fastmapping.errors import InputError

MAX_UNITS = {1: 65_536, 2: 16_384, 3: 1_024}  # by order: the search grows as units ** order


def adaptive_thresholds(encodings: np.ndarray) -> np.ndarray:
    """The paper's threshold for each unit: the size of its mean over unlabelled frames."""
    return np.abs(encodings.mean(axis=0, dtype=np.float64))


def active_units(encodings: np.ndarray, thresholds: np.ndarray | float | None = None) -> np.ndarray:
    """Which units are active in each row. Without thresholds, they adapt to these encodings."""
    if thresholds is None:
        thresholds = adaptive_thresholds(encodings)
    if encodings.dtype.kind == "i":
        encodings = encodings.astype(np.float64)  # the size of -128 does not fit in 8 bits
    return np.ascontiguousarray(np.abs(encodings) > thresholds)


@dataclass(frozen=True)
class Concept:
    patterns: np.ndarray  # [pattern, unit], strongest first
    counts: np.ndarray  # in how many examples each pattern was active
    support: float | None = None  # the mean evidence of an example that it was not learnt from
    mark: int = 0  # a checksum of its examples, which breaks ties between classes

    @property
    def weights(self) -> np.ndarray:
        return self.counts / max(self.counts.sum(), 1)

    def matches(self, active: np.ndarray) -> np.ndarray:
        """Which patterns each row holds."""
        return np.all(_as_active(active)[:, self.patterns], axis=2)

    def evidence(self, active: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The summed weight of the patterns in each row, from 0 to 1. `rows` picks some."""
        active = _as_active(active)
        if self.patterns.max(initial=0) >= active.shape[1]:
            raise InputError(f"this concept was learnt from more than {active.shape[1]} units")
        rows = np.arange(len(active)) if rows is None else rows
        # Whole counts, divided once: summing weights could leave 2 of 10 a hair under 0.2.
        return matched_counts(active, rows, self.patterns, self.counts) / max(self.counts.sum(), 1)

    def detect(self, active: np.ndarray, threshold: float = 0.2) -> np.ndarray:
        return self.evidence(active) >= threshold


def learn_concept(
    examples: np.ndarray, rng: np.random.Generator, pairs: int = 10, order: int = 2
) -> Concept:
    """Learn from the active units of some examples. `order` 1 takes single units, 3 triplets.

    `rng` breaks ties, which are the usual case. A pattern in no example is never taken, so the
    concept may have fewer than `pairs`, or none.
    """
    if order not in (1, 2, 3):
        raise InputError(f"order must be 1, 2 or 3, not {order}")
    if pairs < 1:
        raise InputError(f"pairs must be at least 1, not {pairs}")
    active = _as_active(examples)
    check_width(active.shape[1] // 2, order)  # a unit may have two tails
    one_trial, rng = np.arange(len(active))[None], np.random.default_rng(rng)
    patterns, counts = strongest_patterns(active, one_trial, order, pairs, rng)
    return Concept(units_of(patterns[counts > 0], order), counts[counts > 0])


def check_width(units: int, order: int) -> None:
    if units > MAX_UNITS[order]:
        raise InputError(f"order {order} takes at most {MAX_UNITS[order]:,} units, not {units:,}")


def pattern_name(order: int) -> str:
    return ("unit", "pair", "triplet")[order - 1]


def _as_active(rows: np.ndarray) -> np.ndarray:
    rows = np.asarray(rows)
    binary = rows.dtype == bool or np.isin(rows, (0, 1)).all()
    if rows.ndim != 2 or rows.size == 0 or not binary:
        raise InputError("expected rows of true and false, as active_units() returns")
    return np.ascontiguousarray(rows, bool)
