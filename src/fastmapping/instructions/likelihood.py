"""The log-likelihood of people's responses, token by token, with a lapse.

Each token, the end included, gets (1 - lapse) * p + lapse / choices. After a token to which a
learner gave no probability, the rest of that sitting counts as uniform.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from fastmapping.errors import InputError
from fastmapping.instructions.responses import Sitting

UNIT = ["experiment", "unit"]
# For each of a sitting's responses, the log-probability of each token.
Predict: TypeAlias = Callable[[Sitting], Sequence[Any]]


def with_lapse(probability: Any, choices: Any, lapse: Any) -> Any:
    return np.log((1 - lapse) * probability + lapse / choices)


def token_table(predict: Predict, people: Iterable[Sitting]) -> pd.DataFrame:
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
    probability, choices = tokens.probability.to_numpy(), tokens.choices.to_numpy()
    return minimize_scalar(
        lambda lapse: -with_lapse(probability, choices, lapse).sum(), bounds=(1e-9, 1)
    ).x


def nats_by_unit(tokens: pd.DataFrame, lapse: Any) -> pd.DataFrame:
    nats = with_lapse(tokens.probability, tokens.choices, lapse)
    return tokens.assign(nats=nats).groupby(UNIT, as_index=False).nats.sum()


def held_out_nats(tokens: pd.DataFrame, folds: int) -> pd.DataFrame:
    """By unit, with the lapse that best fits the same experiment's other folds."""
    lapse = pd.Series(np.nan, tokens.index)
    for (experiment, _), fold in tokens.groupby([tokens.experiment, tokens.unit % folds]):
        lapse[fold.index] = best_lapse(tokens[tokens.experiment == experiment].drop(fold.index))
    return nats_by_unit(tokens, lapse)


def no_nats() -> pd.DataFrame:
    return pd.DataFrame(columns=[*UNIT, "nats"])
