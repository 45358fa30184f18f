"""The read-outs that compare a row with a prototype of the examples.

Like the probes in `probes.py`, each learns a line: a weight for each unit, and a bias. The pool is
a sample of unlabelled rows, which stands in for negatives.
"""

from dataclasses import dataclass

import numpy as np

from fastmapping.concepts.tails import rows_in_low_state

NEIGHBOURS, NEIGHBOURS_SHARE = 40, 0.85
LARGEST_NEIGHBOURHOOD = 0.1  # A share of the pool, so that a small pool is not averaged whole.
# Cuts are in standard deviations above the pool's mean score. The first suits a test with as many
# positives as negatives, and the second lets 5% of a normal distribution through.
EVEN_CUT, RARE_CUT = 0.3, 1.645
# Scores form two groups if one split explains this share of their variance. In a normal
# distribution, the best split explains 0.64.
TWO_GROUPS = 0.7
NEED_NEGATIVES = ("svm", "logistic")
NEED_POOL = ("prototype", "neighbours")

Lines = tuple[np.ndarray, np.ndarray]  # The weights [trial, unit] and the biases [trial].


@dataclass(frozen=True)
class Line:
    """A concept that a linear read-out has learnt."""

    weights: np.ndarray
    bias: float

    def evidence(self, seen: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Score each row of `seen`, or those of `rows`. The concept is present above 0."""
        return (seen if rows is None else seen[rows]) @ self.weights + self.bias


def towards_neighbours(examples: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """Return each example moved most of the way to the mean of its nearest rows in the pool.

    This keeps what an example shares with its neighbours, and averages away its own noise.
    """
    count = max(min(NEIGHBOURS, int(LARGEST_NEIGHBOURHOOD * len(pool))), 1)
    nearest = (np.argpartition(-row, count - 1)[:count] for row in examples @ pool.T)
    around = np.array([pool[rows].mean(axis=0) for rows in nearest])
    return examples + NEIGHBOURS_SHARE * (around - examples)


def prototype_lines(examples: np.ndarray, pool: np.ndarray) -> Lines:
    """Return a line for each trial of `examples` [trial, shot, unit].

    A line points from the pool's mean to the examples' mean. Its cut is EVEN_CUT, which depends
    only on the pool's scores.
    """
    weights = examples.mean(axis=1) - pool.mean(axis=0)
    scores = weights @ pool.T
    spread = np.maximum(scores.std(axis=1), 1e-12)
    return weights / spread[:, None], -scores.mean(axis=1) / spread - EVEN_CUT


def prototype_line(taught: np.ndarray, examples: np.ndarray, pool: np.ndarray) -> Line:
    """Return the line from the pool's mean to the mean of `taught`.

    `taught` holds the examples, or the points that they were moved to. The cut lies at half of the
    examples' mean score. Each example is left out of the line that scores it.
    """
    centre = np.full(len(pool), 1 / len(pool), pool.dtype) @ pool  # It is quicker than mean().
    weights = taught.mean(axis=0) - centre
    scores = pool @ weights - centre @ weights
    spread = max(float(scores.std()), 1e-12)
    if len(examples) == 1:
        gap, own = gap_in(scores / spread), (examples[0] - centre) @ weights / spread
        cut = min(own / 2, RARE_CUT) if gap is None else gap
    else:
        others = (taught.sum(axis=0) - taught) / (len(taught) - 1) - centre
        cut = ((examples - centre) * others).sum(axis=1).mean() / spread / 2
    return Line(weights / spread, float(-centre @ weights / spread - max(cut, EVEN_CUT)))


def gap_in(scores: np.ndarray) -> float | None:
    """Return the score that splits `scores` into two groups, or None if they form only one.

    A single example scores too well on its own concept, so this gap is a better guide to the cut.
    """
    ranked = np.sort(scores)[: max(len(scores) - 1, 1), None]  # The top score may be the example.
    if low := rows_in_low_state(ranked, TWO_GROUPS)[0]:
        return float(ranked[low - 1 : low + 1].mean())
    return None
