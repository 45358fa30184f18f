"""The read-outs beside FCM. Each learns a line: a weight for each unit of its view, and a bias."""

from dataclasses import dataclass

import numpy as np

from fastmapping.concepts.tails import rows_in_low_state

NEIGHBOURS, NEIGHBOURS_SHARE = 40, 0.85
LARGEST_NEIGHBOURHOOD = 0.1  # of the pool, so that a small one is not averaged whole
# Cuts are in standard deviations above the pool's mean score. The first suits a test with as many
# positives as negatives, and the second lets 5% of a normal distribution through.
EVEN_CUT, RARE_CUT = 0.3, 1.645
TWO_GROUPS = 0.7  # of the scores' variance, explained by one split; a normal distribution has 0.64
NEED_NEGATIVES = ("svm", "logistic")
NEED_POOL = ("prototype", "neighbours")

Lines = tuple[np.ndarray, np.ndarray]  # weights [trial, unit] and biases [trial]


@dataclass(frozen=True)
class Line:
    weights: np.ndarray
    bias: float

    def evidence(self, seen: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The concept is present where this is above 0. `rows` picks some of them."""
        return (seen if rows is None else seen[rows]) @ self.weights + self.bias


def towards_neighbours(examples: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """Each example, moved most of the way to the mean of its nearest unlabelled rows.

    That keeps what it shares with them, and averages away what is its own.
    """
    count = max(min(NEIGHBOURS, int(LARGEST_NEIGHBOURHOOD * len(pool))), 1)
    nearest = (np.argpartition(-row, count - 1)[:count] for row in examples @ pool.T)
    around = np.array([pool[rows].mean(axis=0) for rows in nearest])
    return examples + NEIGHBOURS_SHARE * (around - examples)


def prototype_lines(examples: np.ndarray, pool: np.ndarray) -> Lines:
    """From the pool's mean towards that of each trial's examples [trial, shot, unit].

    The cut is EVEN_CUT, which comes from the pool's scores alone.
    """
    weights = examples.mean(axis=1) - pool.mean(axis=0)
    scores = weights @ pool.T
    spread = np.maximum(scores.std(axis=1), 1e-12)
    return weights / spread[:, None], -scores.mean(axis=1) / spread - EVEN_CUT


def prototype_line(taught: np.ndarray, examples: np.ndarray, pool: np.ndarray) -> Line:
    """From the pool's mean towards that of `taught`, with a cut at half the examples' own score.

    `taught` is the examples, or what they were moved to. Each is scored without its own part.
    """
    centre = np.full(len(pool), 1 / len(pool), pool.dtype) @ pool  # far quicker than mean()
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
    """Where the pool's scores part in two groups, if they do.

    A single example's own score flatters it, so this shows better where its cut belongs.
    """
    ranked = np.sort(scores)[: max(len(scores) - 1, 1), None]  # the top one may be the example
    if low := rows_in_low_state(ranked, TWO_GROUPS)[0]:
        return float(ranked[low - 1 : low + 1].mean())
    return None
