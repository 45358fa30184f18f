"""The quantities that claims.yaml names, in the paper's units. Each returns `Draws`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import norm

from fastmapping.names import CONCEPTS, kind_of
from fastmapping.papers.fcm.results import Draws, NotRun, Results

AGENT, LEVEL_DOOR = "curious", "level_door"
KEY_CONCEPTS = ("key_door", "key")
STATISTICS: dict[str, Callable[..., Draws]] = {}


def statistic(function: Callable[..., Draws]) -> Callable[..., Draws]:
    STATISTICS[function.__name__] = function
    return function


def compute(results: Results, call: dict[str, Any]) -> Draws:
    """Evaluate `{name: arguments}`, as claims.yaml writes a statistic."""
    ((name, arguments),) = call.items()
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
) -> Draws:
    sweep = ("readout", readout) if readout else ("shots", shots)
    return 100 * results.score(encoder, concept, *sweep)


@statistic
def measure(results: Results, encoder: str, name: str) -> Draws:
    return results.measure(encoder, name)


@statistic
def difference(results: Results, first: dict[str, Any], second: dict[str, Any]) -> Draws:
    return compute(results, first) - compute(results, second)


@statistic
def ratio(results: Results, first: dict[str, Any], second: dict[str, Any]) -> Draws:
    return compute(results, first) / np.maximum(compute(results, second), 1e-9)


@statistic
def least(results: Results, *calls: dict[str, Any]) -> Draws:
    return np.min([compute(results, call) for call in calls], axis=0)


@statistic
def greatest(results: Results, *calls: dict[str, Any]) -> Draws:
    return np.max([compute(results, call) for call in calls], axis=0)


@statistic
def best_setting(results: Results, kind: str) -> Draws:
    """The mean accuracy of the best among a kind of network and its variants."""
    settings = [kind, *(e for e in results.seed_counts if kind_of(e) == kind)]
    return max((accuracy(results, each) for each in settings), key=lambda draws: draws[0])


@statistic
def worst_seed(results: Results, call: dict[str, Any]) -> Draws:
    return np.array([min(compute(results.of_seed(seed), call)[0] for seed in results.seeds)])


@statistic
def mean_gain(results: Results, condition: str, encoders: list[str] | None = None) -> Draws:
    return _gains_on_fcm(results, condition, encoders).mean(axis=0)


@statistic
def least_gain(results: Results, condition: str) -> Draws:
    return _gains_on_fcm(results, condition).min(axis=0)


@statistic
def best_concept(results: Results, encoder: str) -> Draws:
    return np.max([accuracy(results, encoder, concept) for concept in CONCEPTS], axis=0)


@statistic
def least_lead_over_concepts(results: Results, over: str) -> Draws:
    return np.min(
        [accuracy(results, AGENT, c) - accuracy(results, over, c) for c in CONCEPTS], axis=0
    )


@statistic
def least_lead_over_shots(results: Results, over: str) -> Draws:
    return (_curve(results, "shots") - _curve(results, "shots", encoder=over)).min(axis=0)


@statistic
def best_over_shots(results: Results) -> Draws:
    return _curve(results, "shots").max(axis=0)


@statistic
def gain_from_shots(results: Results, encoder: str) -> Draws:
    curve = _curve(results, "shots", encoder=encoder)
    return curve[-1] - curve[0]


@statistic
def p_above_chance(results: Results, shots: int, encoder: str = AGENT) -> Draws:
    return np.array([results.p_above_chance(encoder, LEVEL_DOOR, shots)])


@statistic
def margin_over_key_concepts(results: Results) -> Draws:
    return _others_less_keys(lambda concept: accuracy(results, AGENT, concept))


@statistic
def sensitivity(results: Results, sweep: str, concept: str = LEVEL_DOOR) -> Draws:
    return np.ptp(_curve(results, sweep, concept), axis=0)


@statistic
def threshold_margin_over_key_concepts(results: Results) -> Draws:
    return _others_less_keys(lambda concept: sensitivity(results, "threshold", concept))


@statistic
def p_more_pairs_matter(results: Results) -> Draws:
    """Paired bootstrap tests of each larger concept against two pairs, Bonferroni-corrected."""
    pairs, curve = np.array(results.settings(AGENT, "pairs")), _curve(results, "pairs")
    changes = curve[pairs > 2] - curve[pairs == 2]
    z = np.abs(changes[:, 0]) / np.maximum(changes[:, 1:].std(axis=1, ddof=1), 1e-9)
    return np.array([min(2 * norm.sf(z.max(initial=0)) * max(len(z), 1), 1)])


@statistic
def loss_from_sharing(results: Results, sweep: str) -> Draws:
    """The most that any concept loses by taking the level door's best setting for its own."""
    best = _curve(results, sweep).argmax(axis=0)[None]
    curves = [_curve(results, sweep, concept) for concept in CONCEPTS]
    return np.max([c.max(axis=0) - np.take_along_axis(c, best, axis=0)[0] for c in curves], axis=0)


@statistic
def threshold_score(results: Results, score: str, threshold: float) -> Draws:
    return 100 * results.score(AGENT, LEVEL_DOOR, "threshold", threshold, score)


@statistic
def best_f1_threshold(results: Results) -> Draws:
    thresholds = 100 * np.array(results.settings(AGENT, "threshold"))
    # No interval: a normal one around a choice among a few values would mislead.
    return thresholds[_curve(results, "threshold", score="f1").argmax(axis=0)[:1]].round(6)


@statistic
def f1_lost_between(results: Results, lowest: float, highest: float) -> Draws:
    thresholds, f1 = (
        np.array(results.settings(AGENT, "threshold")),
        _curve(results, "threshold", score="f1"),
    )
    return f1.max(axis=0) - f1[(lowest <= thresholds) & (thresholds <= highest)].max(
        axis=0, initial=0
    )


@statistic
def gain_over_two_pairs(results: Results) -> Draws:
    return _curve(results, "pairs").max(axis=0) - 100 * results.score(AGENT, LEVEL_DOOR, "pairs", 2)


def _gains_on_fcm(
    results: Results, condition: str, encoders: list[str] | None = None
) -> np.ndarray:
    """Of our read-out, [encoder, draw]; by default for every encoder that was compared."""
    ours, fcm = f"neighbours, {condition}", f"fcm, {condition}"
    encoders = (
        encoders or results.measures.encoder[results.measures.measure == ours].unique().tolist()
    )
    if not encoders:
        raise NotRun("the comparison of read-outs")
    return np.array([results.measure(each, ours) - results.measure(each, fcm) for each in encoders])


def _curve(
    results: Results,
    sweep: str,
    concept: str = LEVEL_DOOR,
    encoder: str = AGENT,
    score: str = "accuracy",
) -> np.ndarray:
    """[setting, draw], settings ascending."""
    settings = results.settings(encoder, sweep)
    return 100 * np.array(
        [results.score(encoder, concept, sweep, each, score) for each in settings]
    )


def _others_less_keys(of: Callable[[str], Draws]) -> Draws:
    others = [of(concept) for concept in CONCEPTS if concept not in KEY_CONCEPTS]
    return np.min(others, axis=0) - np.max([of(concept) for concept in KEY_CONCEPTS], axis=0)
