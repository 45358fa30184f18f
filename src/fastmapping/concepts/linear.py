"""The read-outs beside FCM. Each learns a line: a weight for each unit of its view, and a bias."""

from dataclasses import dataclass
from typing import Any

import numpy as np

NEIGHBOURS, NEIGHBOURS_SHARE = 40, 0.85
LARGEST_NEIGHBOURHOOD = 0.1  # of the pool, so that a small one is not averaged whole
CUT = 0.3  # standard deviations above the pool's mean score
NEED_NEGATIVES = ("svm", "logistic")
NEED_POOL = ("prototype", "neighbours")

Lines = tuple[np.ndarray, np.ndarray]  # weights [trial, unit] and biases [trial]


@dataclass(frozen=True)
class Line:
    weights: np.ndarray
    bias: float

    def evidence(self, seen: np.ndarray) -> np.ndarray:
        """The concept is present where this is above 0."""
        return seen @ self.weights + self.bias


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

    The cut comes from the pool's scores alone, so the share of positives need not be known.
    """
    weights = examples.mean(axis=1) - pool.mean(axis=0)
    scores = weights @ pool.T
    spread = np.maximum(scores.std(axis=1), 1e-12)
    return weights / spread[:, None], -scores.mean(axis=1) / spread - CUT


def probe_lines(method: str, examples: np.ndarray, counterexamples: np.ndarray) -> Lines:
    """A linear SVM or a logistic regression for each trial; the two sides weigh alike."""
    import sklearn.linear_model  # slow to import, and FCM does without
    import sklearn.svm

    shots, negatives = examples.shape[1], counterexamples.shape[1]
    present = np.arange(shots + negatives) < shots
    options: dict[str, Any] = {"class_weight": None if shots == negatives else "balanced"}
    if method == "svm":
        probe = sklearn.svm.SVC(kernel="linear", random_state=0, **options)
    else:
        # The quickest solver on a few rows. The scaling keeps it from penalising the bias.
        options |= {"solver": "liblinear", "intercept_scaling": 30, "random_state": 0}
        probe = sklearn.linear_model.LogisticRegression(**options)
    weights, biases = [], []
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for sides in zip(examples, counterexamples, strict=True):
            probe.fit(np.vstack(sides, dtype=np.float64), present)
            weights.append(probe.coef_[0])
            biases.append(probe.intercept_[0])
    return np.array(weights), np.array(biases)
