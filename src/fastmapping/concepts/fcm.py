"""Fast concept mapping (FCM), which learns a concept from a few examples and no negatives.

A pattern is a set of units, usually a pair. A concept is the patterns that are active in the most
examples, each weighted by its count. The evidence for the concept in a new row is the summed weight
of the patterns that are active in that row.
"""

from dataclasses import dataclass

import numpy as np

from fastmapping.concepts.kernels import matched_counts, strongest_patterns, units_of
from fastmapping.errors import InputError

MAX_UNITS = {1: 65_536, 2: 16_384, 3: 1_024}  # The search grows as units ** order.


def adaptive_thresholds(encodings: np.ndarray) -> np.ndarray:
    """Return the paper's threshold for each unit: the absolute value of its mean over the rows."""
    return np.abs(encodings.mean(axis=0, dtype=np.float64))


def active_units(encodings: np.ndarray, thresholds: np.ndarray | float | None = None) -> np.ndarray:
    """Return which units are active, as [row, unit].

    A unit is active where its absolute value is above its threshold. Without `thresholds`, the
    paper's adaptive ones are computed from these encodings.
    """
    if thresholds is None:
        thresholds = adaptive_thresholds(encodings)
    if encodings.dtype.kind == "i":
        encodings = encodings.astype(np.float64)  # The absolute value of -128 overflows 8 bits.
    return np.ascontiguousarray(np.abs(encodings) > thresholds)


@dataclass(frozen=True)
class Concept:
    """A concept that FCM has learnt: its patterns, and how often each was active."""

    patterns: np.ndarray  # [pattern, unit], strongest first
    counts: np.ndarray  # The number of examples in which each pattern was active.
    support: float | None = None  # The mean evidence of an example that was left out of learning.
    mark: int = 0  # A checksum of the examples, which breaks ties between classes.
    cut: float | None = None  # If it was set for a rate of false alarms, this overrides any other.

    @property
    def weights(self) -> np.ndarray:
        """Each pattern's share of the counts."""
        return self.counts / max(self.counts.sum(), 1)

    def matches(self, active: np.ndarray) -> np.ndarray:
        """Return which patterns are active in which rows, as [row, pattern]."""
        return np.all(_as_active(active)[:, self.patterns], axis=2)

    def evidence(self, active: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Return the evidence, from 0 to 1, in each row of `active`, or in those of `rows`."""
        active = _as_active(active)
        if self.patterns.max(initial=0) >= active.shape[1]:
            raise InputError(f"this concept was learnt from more than {active.shape[1]} units")
        rows = np.arange(len(active)) if rows is None else rows
        # Counts are summed and divided once, since summed weights could round to just under 0.2.
        return matched_counts(active, rows, self.patterns, self.counts) / max(self.counts.sum(), 1)

    def detect(self, active: np.ndarray, threshold: float = 0.2) -> np.ndarray:
        """Return whether the evidence in each row reaches `threshold`."""
        return self.evidence(active) >= threshold


def learn_concept(
    examples: np.ndarray, rng: np.random.Generator, pairs: int = 10, order: int = 2
) -> Concept:
    """Learn a concept of at most `pairs` patterns from the examples' active units [row, unit].

    `order` is the number of units in a pattern, from 1 to 3. Ties between patterns are common, and
    `rng` breaks them. A pattern that is in no example is never taken, so the concept may have fewer
    patterns than `pairs`, or none.
    """
    if order not in (1, 2, 3):
        raise InputError(f"order must be 1, 2 or 3, not {order}")
    if pairs < 1:
        raise InputError(f"pairs must be at least 1, not {pairs}")
    active = _as_active(examples)
    check_width(active.shape[1] // 2, order)  # The tails rule makes two features of a unit.
    one_trial, rng = np.arange(len(active))[None], np.random.default_rng(rng)
    patterns, counts = strongest_patterns(active, one_trial, order, pairs, rng)
    return Concept(units_of(patterns[counts > 0], order), counts[counts > 0])


def check_width(units: int, order: int) -> None:
    """Raise an InputError if the search for patterns of this order would take too long."""
    if units > MAX_UNITS[order]:
        raise InputError(f"order {order} takes at most {MAX_UNITS[order]:,} units, not {units:,}")


def pattern_name(order: int) -> str:
    """Return the word for a pattern of this order."""
    return ("unit", "pair", "triplet")[order - 1]


def _as_active(rows: np.ndarray) -> np.ndarray:
    rows = np.asarray(rows)
    binary = rows.dtype == bool or np.isin(rows, (0, 1)).all()
    if rows.ndim != 2 or rows.size == 0 or not binary:
        raise InputError("expected rows of true and false, as active_units() returns")
    return np.ascontiguousarray(rows, bool)
