"""The measures that claims.yaml names. Each is in the paper's units, so accuracies are in %."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from fastmapping.claims.definitions import Call
from fastmapping.claims.estimates import Resampled, combined
from fastmapping.errors import InputError
from fastmapping.papers.fcm.results import Results, left_out

AGENT, LEVEL_DOOR = "curious", "level_door"
KEY_CONCEPTS = ("key_door", "key")
STATISTICS: dict[str, Callable[..., Resampled]] = {}


def statistic(function: Callable[..., Resampled]) -> Callable[..., Resampled]:
    """Let claims.yaml name the function."""
    STATISTICS[function.__name__] = function
    return function


def compute(results: Results, call: Call) -> Resampled:
    """Evaluate `{name: arguments}`, as claims.yaml writes a measure."""
    ((name, arguments),) = call.items()
    if name not in STATISTICS:
        raise InputError(f"claims.yaml names the measure {name}, which statistics.py lacks")
    if isinstance(arguments, list):
        return STATISTICS[name](results, *arguments)
    return STATISTICS[name](results, **arguments)


@statistic
def accuracy(
    results: Results,
    encoder: str,
    concept: str | None = None,
    shots: int | None = None,
    readout: str | None = None,
) -> Resampled:
    sweep = ("readout", readout) if readout else ("shots", shots)
    return 100 * results.score(encoder, concept, *sweep)


@statistic
def measure(results: Results, encoder: str, name: str) -> Resampled:
    return results.measure(encoder, name)


@statistic
def difference(results: Results, first: Call, second: Call) -> Resampled:
    return compute(results, first) - compute(results, second)


@statistic
def ratio(results: Results, first: Call, second: Call) -> Resampled:
    parts = compute(results, first), compute(results, second)
    return combined(lambda pair, axis: pair[0] / np.maximum(pair[1], 1e-9), parts)


@statistic
def least(results: Results, *calls: Call) -> Resampled:
    return combined(np.min, (compute(results, call) for call in calls))


@statistic
def greatest(results: Results, *calls: Call) -> Resampled:
    return combined(np.max, (compute(results, call) for call in calls))


@statistic
def best_setting(results: Results, kind: str) -> Resampled:
    """The mean accuracy of the best among a kind of network and its variants."""
    encoders = [kind, *(each for each in results.seed_counts if each.startswith(f"{kind}-"))]
    return max((accuracy(results, each) for each in encoders), key=lambda found: found.value)


@statistic
def worst_seed(results: Results, call: Call) -> Resampled:
    return Resampled(min(compute(results.of_seed(seed), call).value for seed in results.seeds))


@statistic
def mean_gain(results: Results, condition: str, encoders: list[str] | None = None) -> Resampled:
    return combined(np.mean, _gains_on_fcm(results, condition, encoders))


@statistic
def least_gain(results: Results, condition: str) -> Resampled:
    return combined(np.min, _gains_on_fcm(results, condition))


@statistic
def best_concept(results: Results, encoder: str) -> Resampled:
    return combined(np.max, (accuracy(results, encoder, concept) for concept in results.concepts))


@statistic
def least_lead_over_concepts(results: Results, over: str) -> Resampled:
    leads = (accuracy(results, AGENT, c) - accuracy(results, over, c) for c in results.concepts)
    return combined(np.min, leads)


@statistic
def least_lead_over_shots(results: Results, over: str) -> Resampled:
    ours, theirs = _curve(results, "shots"), _curve(results, "shots", encoder=over)
    return combined(np.min, (ours[shots] - theirs[shots] for shots in ours))


@statistic
def best_over_shots(results: Results) -> Resampled:
    return combined(np.max, _curve(results, "shots").values())


@statistic
def gain_from_shots(results: Results, encoder: str) -> Resampled:
    curve = _curve(results, "shots", encoder=encoder)
    return curve[max(curve)] - curve[min(curve)]


@statistic
def p_above_chance(results: Results, shots: int, encoder: str = AGENT) -> Resampled:
    return Resampled(results.p_above_chance(encoder, LEVEL_DOOR, shots))


@statistic
def margin_over_key_concepts(results: Results) -> Resampled:
    return _others_less_keys(results, lambda concept: accuracy(results, AGENT, concept))


@statistic
def sensitivity(results: Results, sweep: str, concept: str = LEVEL_DOOR) -> Resampled:
    """The range of the accuracy over a sweep."""
    return combined(np.ptp, _curve(results, sweep, concept).values())


@statistic
def threshold_margin_over_key_concepts(results: Results) -> Resampled:
    return _others_less_keys(results, lambda concept: sensitivity(results, "threshold", concept))


@statistic
def p_more_pairs_matter(results: Results) -> Resampled:
    """Paired bootstrap tests of each larger concept against two pairs, Bonferroni-corrected."""
    curve = _curve(results, "pairs")
    changes = [curve[pairs] - curve[2] for pairs in curve if pairs > 2]
    z = [abs(change.value) / max(change.standard_error, 1e-9) for change in changes]
    return Resampled(min(2 * ndtr(-max(z, default=0)) * max(len(z), 1), 1))


@statistic
def loss_from_sharing(results: Results, sweep: str) -> Resampled:
    """The most that any concept loses by taking the level door's best setting for its own."""

    def loss(draws: np.ndarray, axis: int) -> np.ndarray:
        door, own = np.split(draws, 2)
        return own.max(axis) - np.take_along_axis(own, door.argmax(axis, keepdims=True), axis)[0]

    door = _curve(results, sweep).values()
    curves = (_curve(results, sweep, concept).values() for concept in results.concepts)
    return combined(np.max, (combined(loss, [*door, *own]) for own in curves))


@statistic
def threshold_score(results: Results, score: str, threshold: float) -> Resampled:
    return 100 * results.score(AGENT, LEVEL_DOOR, "threshold", threshold, score)


@statistic
def best_f1_threshold(results: Results) -> Resampled:
    f1 = _curve(results, "threshold", score="f1")
    # It has no interval, since a normal one around a choice among a few values would mislead.
    return Resampled(round(100 * max(f1, key=lambda threshold: f1[threshold].value), 6))


@statistic
def f1_lost_between(results: Results, lowest: float, highest: float) -> Resampled:
    f1 = {cut: found.value for cut, found in _curve(results, "threshold", score="f1").items()}
    inside = (value for cut, value in f1.items() if lowest <= cut <= highest)
    return Resampled(max(f1.values()) - max(inside, default=0))


@statistic
def gain_over_two_pairs(results: Results) -> Resampled:
    curve = _curve(results, "pairs")
    return combined(np.max, curve.values()) - curve[2]


def _gains_on_fcm(
    results: Results, condition: str, encoders: list[str] | None = None
) -> list[Resampled]:
    """What our read-out gains on each encoder. By default, on every one that was compared."""
    ours, fcm, table = f"neighbours, {condition}", f"fcm, {condition}", results.measures
    if not (encoders := encoders or table.encoder[table.measure == ours].unique().tolist()):
        raise left_out("the comparison of read-outs")
    return [results.measure(each, ours) - results.measure(each, fcm) for each in encoders]


def _curve(
    results: Results,
    sweep: str,
    concept: str = LEVEL_DOOR,
    encoder: str = AGENT,
    score: str = "accuracy",
) -> dict[float, Resampled]:
    """The score at each setting of a sweep, in ascending order of the settings."""
    settings = results.settings(encoder, sweep)
    return {each: 100 * results.score(encoder, concept, sweep, each, score) for each in settings}


def _others_less_keys(results: Results, of: Callable[[str], Resampled]) -> Resampled:
    keys = combined(np.max, map(of, KEY_CONCEPTS))
    return combined(np.min, (of(c) for c in results.concepts if c not in KEY_CONCEPTS)) - keys
