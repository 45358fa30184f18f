"""The measures that claims.yaml names. Each is in the paper's units, so accuracies are in %."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fastmapping.claims import resampled
from fastmapping.claims.definitions import Call
from fastmapping.claims.resampled import Draws, Resampled, Statistic
from fastmapping.errors import InputError
from fastmapping.papers.fcm.evidence import PAPERS_TRIALS, Numbers
from fastmapping.papers.fcm.results import left_out

AGENT, LEVEL_DOOR = "curious", "level_door"
PASSIVE = ("colour-histogram", "random-features", "contrastive", "autoencoder")
KEY_CONCEPTS = ("key_door", "key")
STATISTICS: dict[str, Callable[..., Any]] = {}

Settings = list[float]  # the values of a sweep that a claim is about


def statistic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let claims.yaml name the function."""
    STATISTICS[function.__name__] = function
    return function


def compute(numbers: Numbers, call: Call) -> Any:
    """Evaluate `{name: arguments}`, as claims.yaml writes a measure, to a `Statistic`."""
    ((name, arguments),) = call.items()
    if name not in STATISTICS:
        raise InputError(f"claims.yaml names the measure {name}, which statistics.py lacks")
    if isinstance(arguments, list):
        return STATISTICS[name](numbers, *arguments)
    return STATISTICS[name](numbers, **arguments)


STATISTICS |= {"score": Numbers.score, "measure": Numbers.measure}


@statistic
def accuracy(
    numbers: Numbers,
    encoder: str,
    concept: str | None = None,
    shots: int | None = None,
    readout: str | None = None,
) -> Resampled:
    return numbers.score(encoder, concept, *(("readout", readout) if readout else ("shots", shots)))


@statistic
def lead_over_chance(
    numbers: Numbers, encoder: str, concept: str | None = None, shots: int | None = None
) -> Resampled:
    return numbers.lead_over_chance(encoder, concept, shots)


@statistic
def difference(numbers: Numbers, first: Call, second: Call) -> Statistic:
    return compute(numbers, first) - compute(numbers, second)


@statistic
def ratio(numbers: Numbers, first: Call, second: Call) -> Statistic:
    return compute(numbers, first) / compute(numbers, second)


@statistic
def least(numbers: Numbers, *calls: Call) -> Statistic:
    return resampled.least(compute(numbers, call) for call in calls)


@statistic
def greatest(numbers: Numbers, *calls: Call) -> Statistic:
    return resampled.greatest(compute(numbers, call) for call in calls)


@statistic
def tuned_gain(numbers: Numbers, encoder: str, variant: str, over: str) -> Statistic:
    """The lead of one variant of FCM over another, each with a setting chosen on other frames."""
    first, second = (numbers.score(encoder, None, "tuned", each) for each in (variant, over))
    return first - second


@statistic
def lead_over_controls(numbers: Numbers, encoder: str, readout: str | None = None) -> Statistic:
    """The encoder's lead in mean accuracy over the best of the passive codes in the run."""

    def score(name: str) -> Resampled:
        return numbers.measure(name, readout) if readout else numbers.score(name)

    codes = numbers.results.seed_counts
    controls = []
    for kind in PASSIVE:
        if not (named := [e for e in codes if f"{e}-".startswith(f"{kind}-")]):
            raise left_out(f"the {kind} encoder")
        # A variant with fewer seeds than its kind would leave the claim without a verdict.
        controls += [e for e in named if codes[e] == max(codes[each] for each in named)]
    return resampled.least(score(encoder) - score(each) for each in controls)


@statistic
def mean_gain(numbers: Numbers, condition: str, encoders: list[str] | None = None) -> Statistic:
    return resampled.mean(_gains_on_fcm(numbers, condition, encoders))


@statistic
def least_gain(numbers: Numbers, condition: str) -> Statistic:
    return resampled.least(_gains_on_fcm(numbers, condition))


@statistic
def best_concept(numbers: Numbers, encoder: str) -> Statistic:
    return resampled.greatest(numbers.score(encoder, c) for c in numbers.results.concepts)


@statistic
def least_lead_over_concepts(numbers: Numbers, over: str) -> Statistic:
    concepts = numbers.results.concepts
    return resampled.least(numbers.score(AGENT, c) - numbers.score(over, c) for c in concepts)


@statistic
def least_lead_over_shots(numbers: Numbers, over: str, shots: Settings) -> Statistic:
    ours, theirs = (_curve(numbers, "shots", shots, encoder=each) for each in (AGENT, over))
    return resampled.least(a - b for a, b in zip(ours, theirs, strict=True))


@statistic
def margin_over_key_concepts(numbers: Numbers) -> Statistic:
    others = (c for c in numbers.results.concepts if c not in KEY_CONCEPTS)
    keys = resampled.greatest(numbers.score(AGENT, concept) for concept in KEY_CONCEPTS)
    return resampled.least(numbers.score(AGENT, concept) for concept in others) - keys


@statistic
def best_over(numbers: Numbers, sweep: str, values: Settings, score: str = "accuracy") -> Statistic:
    """The level door's best score over those values of a sweep."""
    return resampled.greatest(_curve(numbers, sweep, values, score=score))


@statistic
def range_over(
    numbers: Numbers, sweep: str, values: Settings, concept: str = LEVEL_DOOR
) -> Statistic:
    """A concept's best accuracy less its worst, over those values of a sweep."""
    curve = _curve(numbers, sweep, values, concept)
    return resampled.greatest(curve) - resampled.least(curve)


@statistic
def largest_change(numbers: Numbers, sweep: str, start: float, values: Settings) -> Statistic:
    """How far the level door's accuracy moves, up or down, from that at `start`."""
    first, *others = _curve(numbers, sweep, [start, *values])
    return resampled.greatest(change for each in others for change in (each - first, first - each))


@statistic
def loss_from_sharing(numbers: Numbers, sweep: str, values: Settings) -> Statistic:
    """The most that another concept loses by taking the level door's best setting for its own."""
    shared = int(np.argmax([each.value for each in _curve(numbers, sweep, values)]))
    others = (c for c in numbers.results.concepts if c != LEVEL_DOOR)
    curves = [_curve(numbers, sweep, values, concept) for concept in others]
    if not curves:
        raise left_out("a second concept")
    return resampled.greatest(each - curve[shared] for curve in curves for each in curve)


@statistic
def margin_of_papers_trials(
    numbers: Numbers,
    encoder: str,
    concept: str,
    sweep: str,
    setting: float | str,
    score: str = "accuracy",
    means: int = 1,
) -> Statistic:
    """The 95% margin of a mean over as many trials as the paper's, or of a difference of two."""
    spread = numbers.results.spread_over_trials(encoder, concept, sweep, setting, score)
    margin = 100 * 1.96 * spread * np.sqrt(means / PAPERS_TRIALS)
    return Resampled(Draws.exact(np.array([[margin]])))


def _gains_on_fcm(
    numbers: Numbers, condition: str, encoders: list[str] | None = None
) -> list[Resampled]:
    """What our read-out gains on each encoder. By default, on every one that was compared."""
    table = numbers.results.measures
    compared = table.encoder[table.measure == f"neighbours, {condition}"].unique().tolist()
    if not (encoders := encoders or compared):
        raise left_out("the comparison of read-outs")
    of = partial(numbers.of_method, condition=condition)
    return [of(encoder, "neighbours").minus(of(encoder, "fcm")) for encoder in encoders]


def _curve(
    numbers: Numbers,
    sweep: str,
    values: Settings,
    concept: str = LEVEL_DOOR,
    encoder: str = AGENT,
    score: str = "accuracy",
) -> list[Resampled]:
    return [numbers.score(encoder, concept, sweep, each, score) for each in values]
