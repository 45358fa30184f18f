"""Fits the parameters of `biased` to people's responses, by penalised maximum likelihood."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fastmapping.instructions.grammar import Words
from fastmapping.instructions.learners.biased import COINS, SLOPES, Problem
from fastmapping.instructions.likelihood import with_lapse
from fastmapping.instructions.responses import Sitting
from fastmapping.instructions.stimuli import Task

PARAMETERS = (*COINS, *SLOPES, "lapse")
# The prior is a weak normal one. If the responses say nothing about a parameter, it stays at the
# prior's mean. That is about 5% for an error, even odds for any other chance, and 0 for a slope.
ERRORS = ("word_by_word", "unreversed", "slip", "confused", "lapse")
PRIOR_MEAN, PRIOR_SD = np.array([-3.0 * (name in ERRORS) for name in PARAMETERS]), 3.0
BOUND, STEP = 12.0, 1e-6


class Fitter:
    """Fits `biased`, with the given biases, to any subset of people's sittings.

    It works out in advance every way in which each sitting can arise, so that each fit is quick.
    """

    def __init__(self, people: Iterable[Sitting], biases: Collection[str]) -> None:
        self.people = list(people)
        self.models = {}
        for task, responses in dict.fromkeys(map(_pattern, self.people)):
            problem = Problem(task.study, task.queries, task.pool, biases)
            self.models[task, responses] = problem, problem.paths(responses)

    def fit(self, people: Iterable[Sitting], rare_errors: bool = True) -> dict[str, float]:
        """Fit the parameters to some of the sittings that this fitter was made with.

        Args:
            people: The sittings to fit.
            rare_errors: Whether the prior expects errors to be rare. If not, all of its means are
                0.

        Returns:
            The value of each parameter, by its name. Chances are in log-odds.
        """
        patterns = Counter(map(_pattern, people))
        mean = PRIOR_MEAN * rare_errors

        def loss_and_slopes(point: np.ndarray) -> tuple[float, np.ndarray]:
            # One pass evaluates the point and a small step along each parameter. The differences
            # give the gradient.
            points = point[:, None] + STEP * np.eye(len(point), len(point) + 1, k=1)
            parameters = dict(zip(PARAMETERS, points, strict=True))
            loss = 0.5 * np.square((points - mean[:, None]) / PRIOR_SD).sum(axis=0)
            for pattern, count in patterns.items():
                loss -= count * self._nats(pattern, parameters)
            return loss[0], (loss[1:] - loss[0]) / STEP

        bounds = [(-BOUND, BOUND)] * len(PARAMETERS)
        best = minimize(loss_and_slopes, mean, jac=True, method="L-BFGS-B", bounds=bounds)
        return dict(zip(PARAMETERS, best.x.round(3).tolist(), strict=True))

    def nats(self, sitting: Sitting, parameters: Mapping[str, float]) -> float:
        """Return the log-likelihood of one sitting under these parameters."""
        return self._nats(_pattern(sitting), parameters).item()

    def _nats(
        self, pattern: tuple[Task, tuple[Words, ...]], parameters: Mapping[str, Any]
    ) -> np.ndarray:
        problem, paths = self.models[pattern]
        tokens = np.concatenate(paths.token_probabilities(problem.chances(parameters)))
        choices = len(problem.pool) + 1
        tokens[np.isnan(tokens)] = 1 / choices
        return with_lapse(tokens, choices, expit(parameters["lapse"])).sum(axis=0)


def _pattern(sitting: Sitting) -> tuple[Task, tuple[Words, ...]]:
    """Return a key that equally likely sittings share, so that each is computed only once.

    If nothing was studied, the choice of colours does not matter. So the colours are renamed in the
    order in which they appear.
    """
    task, responses, _ = sitting
    if task.study:
        return task, responses
    in_order = dict.fromkeys(symbol for response in responses for symbol in response)
    renamed = dict(zip(in_order, task.pool, strict=False))
    return task, tuple(tuple(renamed[symbol] for symbol in response) for response in responses)
