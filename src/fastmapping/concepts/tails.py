"""The tails activity rule: a unit is active when it is unusually high, or unusually low.

This is the library's default rule. Shifting or scaling a unit does not change when it is active.
"""

from dataclasses import dataclass

import numpy as np

TAIL = 0.33  # Each tail holds this share of the background's rows.
# A unit has two states when one split explains this share of its variance. An even spread has 0.75.
TWO_STATES = 0.8
# A state that is more common than this says little. The low one is usually just silence.
COMMONEST_HIGH, COMMONEST_LOW = 0.75, 0.6
UNITS_AT_ONCE = 512


@dataclass(frozen=True)
class Tails:
    """Makes two features of each unit. All the "is high" features come before the "is low" ones."""

    upper: np.ndarray
    lower: np.ndarray

    @classmethod
    def fit(cls, pool: np.ndarray) -> "Tails":
        """Find the edges of each unit's two tails among the unlabelled rows of `pool`."""
        upper, lower = [], []
        for first in range(0, pool.shape[1], UNITS_AT_ONCE):
            ranked = np.sort(pool[:, first : first + UNITS_AT_ONCE], axis=0)
            upper.append(_edge(ranked, COMMONEST_HIGH))
            lower.append(-_edge(-ranked[::-1], COMMONEST_LOW))
        return cls(np.concatenate(upper), np.concatenate(lower))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return np.hstack([rows > self.upper, rows < self.lower])


def _edge(ranked: np.ndarray, commonest: float) -> np.ndarray:
    """Return where each unit's upper tail starts. Each column of `ranked` must ascend."""
    rows, units = len(ranked), np.arange(ranked.shape[1])
    border = ranked[int((1 - TAIL) * rows)]
    below, up_to = (ranked < border).sum(axis=0), (ranked <= border).sum(axis=0)
    # Equal values stay together, on the side where most of them fall.
    outside = np.where(below + up_to > 2 * (1 - TAIL) * rows, below, up_to)
    # A concept that fills half the rows would not fit in a third, so a whole state counts.
    low_state = rows_in_low_state(ranked)
    outside = np.where(low_state > (1 - commonest) * rows, np.minimum(low_state, outside), outside)
    return (ranked[outside - 1, units] + ranked[np.minimum(outside, rows - 1), units]) / 2


def rows_in_low_state(ranked: np.ndarray, share: float = TWO_STATES) -> np.ndarray:
    """Count the values in the lower of two states, for each ascending column of `ranked`.

    A column has two states if one split explains more than `share` of its variance. The count is 0
    for the other columns.
    """
    rows, counts = len(ranked), np.arange(len(ranked))[:, None]
    centred = ranked - ranked.mean(axis=0)
    explained = (np.cumsum(centred, axis=0) - centred) ** 2 / np.maximum(
        counts * (rows - counts), 1
    )
    has_two = (explained.max(axis=0) > share * ranked.var(axis=0)) & (ranked[0] < ranked[-1])
    return explained.argmax(axis=0) * has_two
