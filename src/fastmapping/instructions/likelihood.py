"""Computes the log-likelihood of people's responses, token by token.

A token is one symbol of a response, or its end. The lapse is the chance of a random guess, so a
token of probability p is scored as (1 - lapse) * p + lapse / choices. After a token with p = 0, the
rest of that sitting is scored as uniform guessing.

Scores are summed by unit. A unit is an item of Experiment 1 or 2, or a participant of Experiment 3.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from fastmapping.errors import InputError
from fastmapping.instructions.responses import Sitting

UNIT = ["experiment", "unit"]
# For each response of a sitting, this returns the log-probability of each token.
Predict: TypeAlias = Callable[[Sitting], Sequence[Any]]


def with_lapse(probability: Any, choices: Any, lapse: Any) -> Any:
    """Return the log-probability of a token, after mixing in the chance of a guess."""
    return np.log((1 - lapse) * probability + lapse / choices)


def token_table(predict: Predict, people: Iterable[Sitting]) -> pd.DataFrame:
    """Return a row for each token of the sittings, with the probability that it is given."""
    rows = []
    for sitting in people:
        logs, choices = predict(sitting), len(sitting.task.pool) + 1
        if [np.shape(each) for each in logs] != [(len(r) + 1,) for r in sitting.responses]:
            raise InputError("log_probabilities must give a number for each symbol and for the end")
        tokens = np.exp(np.concatenate(logs).astype(float))
        tokens[1:][np.cumsum(tokens == 0)[:-1] > 0] = 1 / choices
        if not (tokens <= 1 + 1e-6).all():
            raise InputError("log_probabilities gave NaN, or a number above 0")
        rows += [(sitting.task.experiment, sitting.unit, p, choices) for p in tokens]
    return pd.DataFrame(rows, columns=[*UNIT, "probability", "choices"])


def best_lapse(tokens: pd.DataFrame) -> float:
    """Return the lapse that maximises the likelihood of the tokens in a `token_table`."""
    probability, choices = tokens.probability.to_numpy(), tokens.choices.to_numpy()
    return minimize_scalar(
        lambda lapse: -with_lapse(probability, choices, lapse).sum(), bounds=(1e-9, 1)
    ).x


def nats_by_unit(tokens: pd.DataFrame, lapse: Any) -> pd.DataFrame:
    """Sum the log-likelihood of a `token_table` for each unit, with the given lapse."""
    nats = with_lapse(tokens.probability, tokens.choices, lapse)
    return tokens.assign(nats=nats).groupby(UNIT, as_index=False).nats.sum()


def held_out_nats(tokens: pd.DataFrame, folds: int) -> pd.DataFrame:
    """Sum the log-likelihood for each unit, with a cross-validated lapse.

    Each fold uses the lapse that best fits the other folds of the same experiment.
    """
    lapse = pd.Series(np.nan, tokens.index)
    for (experiment, _), fold in tokens.groupby([tokens.experiment, tokens.unit % folds]):
        lapse[fold.index] = best_lapse(tokens[tokens.experiment == experiment].drop(fold.index))
    return nats_by_unit(tokens, lapse)


def no_nats() -> pd.DataFrame:
    """Return an empty table of log-likelihoods, for a learner that cannot be scored."""
    return pd.DataFrame(columns=[*UNIT, "nats"])
