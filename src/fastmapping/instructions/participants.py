"""The paper's two analyses that need to know who gave each response."""

from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from fastmapping.errors import InputError
from fastmapping.instructions import stimuli
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.intervals import Measure, mean_of
from fastmapping.instructions.measures import CELL_OF, measure_responses
from fastmapping.instructions.responses import Response

PREDICTORS = ("counter-evidence", "pool size")
FEWEST_PARTICIPANTS = 5
# If the intercepts spread more widely than this, the likelihood has no real peak. Each participant
# then either always or never keeps to exclusivity.
WIDEST_SPREAD = 10


class MixedFit(NamedTuple):
    """The estimates of a logistic mixed model, with their standard errors."""

    coefficients: np.ndarray  # The intercept comes first.
    errors: np.ndarray
    spread: float  # This is the standard deviation of the participants' intercepts.


def mean_over_participants(responses: list[Response], design: Design = PAPER) -> Iterator[Measure]:
    """Yield the mean of each participant's accuracy on the functions, in all stages but the last.

    It has Student's interval. Nothing is yielded if nobody was tested on the functions.
    """
    functions = [stage.name for stage in design.curriculum[:-1]]
    tested = [each for each in responses if each.task in functions]
    if tested:
        correct = pd.Series([each.symbols == design.answers[each.instruction] for each in tested])
        means = correct.groupby(np.array([each.participant for each in tested])).mean()
        mean = mean_of("mean over participants", means)
        yield mean._replace(low=max(mean.low, 0), high=min(mean.high, 1), total=len(means))


def mixed_model(responses: list[Response]) -> Iterator[Measure]:
    """Yield the estimates of the logistic mixed model of violating exclusivity.

    Its predictors are those of the plain regression. Nothing is yielded if it is undefined.
    """
    trials = [each for each in responses if each.task in CELL_OF]
    people = np.array([each.participant for each in trials])
    # Where a predictor separates the responses, neither model has a finite estimate.
    if len(set(people)) < FEWEST_PARTICIPANTS or not _has_plain_logit(trials):
        return
    cells = np.array([CELL_OF[each.task] for each in trials])
    violated = np.array([each.symbols == (stimuli.RED,) for each in trials])
    fit = fit_mixed_logit(violated, np.column_stack([cells[:, 1], cells[:, 0] == 6]), people)
    if not (fit.spread < WIDEST_SPREAD and (fit.errors > 0).all()):
        return
    for name, slope, error in zip(PREDICTORS, fit.coefficients[1:], fit.errors[1:], strict=True):
        margin = ndtri(0.975) * error
        yield Measure(f"mixed {name}", slope, slope - margin, slope + margin)
        yield Measure(f"mixed {name} error", error)
        yield Measure(f"mixed {name} p", 2 * ndtr(-abs(slope / error)))
    yield Measure("mixed spread", fit.spread, total=len(set(people)))


def fit_mixed_logit(outcomes: np.ndarray, predictors: np.ndarray, groups: np.ndarray) -> MixedFit:
    """Fit a logistic regression with a random intercept for each group.

    The fit maximises Laplace's approximation of the likelihood.

    Args:
        outcomes: Whether each case is a hit.
        predictors: A row for each case, without a column for the intercept.
        groups: The group of each case.
    """
    gpboost = _import_gpboost()
    model = gpboost.GPModel("bernoulli_logit", group_data=groups, num_parallel_threads=1)
    design = np.column_stack([np.ones(len(outcomes)), predictors])
    model.fit(outcomes.astype(float), design, {"delta_rel_conv": 1e-10})
    coefficients, errors = model.get_coef(std_err=True, format_pandas=False)
    return MixedFit(coefficients, errors, float(model.get_cov_pars(format_pandas=False)[0]) ** 0.5)


def _import_gpboost() -> ModuleType:
    try:
        import gpboost
    # GPBoost raises a bare Exception if its compiled library is missing.
    except Exception as error:
        if isinstance(error, ModuleNotFoundError):
            remedy = "pip install gpboost"
        elif "libomp" in str(error):
            remedy = "brew install libomp"
        else:
            remedy = "pip install --force-reinstall --no-deps gpboost"
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the mixed model needs GPBoost, which could not be loaded ({cause}): run `{remedy}`"
        ) from error
    return gpboost


def _has_plain_logit(trials: list[Response]) -> bool:
    return bool(measure_responses(trials).measure.str.startswith("logit").any())
