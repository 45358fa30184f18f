"""Scores read-outs on trials. The last axis of every result follows SCORES."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from fastmapping.concepts.kernels import BYTE, count_detections, strongest_patterns
from fastmapping.concepts.linear import Lines
from fastmapping.concepts.probes import probe_lines
from fastmapping.concepts.trials import Trials

SCORES = ("accuracy", "precision", "recall", "f1")
PATTERNS_AT_ONCE = 100_000  # Trials are learnt in blocks, so that large concepts fit in memory.


class Code:
    """Which units are active in which frames, in the two layouts that the kernels read."""

    def __init__(self, active: np.ndarray) -> None:
        self.by_frame = np.ascontiguousarray(active, bool)
        self.by_unit = np.ascontiguousarray(self.by_frame.T * np.uint8(BYTE))

    @cached_property
    def as_numbers(self) -> np.ndarray:
        """`by_frame` as floats. Converting it takes longer than scoring a few lines on it."""
        return np.asfortranarray(self.by_frame, np.float32)


def score_fcm(
    code: Code,
    trials: Trials,
    order: int,
    pairs: Sequence[int],
    thresholds: Sequence[float],
    rng: np.random.Generator,
) -> np.ndarray:
    """Score FCM on a grid of settings, as [trial, pairs, threshold, score]. `pairs` must ascend."""
    scores = score_fcm_at(code, trials, order, list(product(pairs, thresholds)), rng)
    return scores.reshape(len(scores), len(pairs), len(thresholds), len(SCORES))


def score_fcm_at(
    code: Code,
    trials: Trials,
    order: int,
    settings: Sequence[tuple[int, float]],
    rng: np.random.Generator,
) -> np.ndarray:
    """Score FCM at each of the `settings`, as [trial, setting, score].

    A setting is a number of patterns and a threshold, and the settings must be sorted. Each trial
    learns one concept, of which the smaller ones are prefixes. `rng` breaks ties between patterns.
    """
    sizes = np.array([size for size, _ in settings], np.int64)
    thresholds = np.array([threshold for _, threshold in settings], float)
    detections = [
        count_detections(code.by_unit, patterns, counts, trials.tested[block], sizes, thresholds)
        for block, patterns, counts in learn_trials(code, trials, order, settings[-1][0], rng)
    ]
    return scores_of(np.concatenate(detections), trials.tested_a_side[:, None])


def learn_trials(
    code: Code, trials: Trials, order: int, size: int, rng: np.random.Generator
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield each block of trials, with the patterns and counts that FCM learns in it."""
    step = max(PATTERNS_AT_ONCE // size, 1)
    for start in range(0, len(trials.examples), step):
        block = slice(start, start + step)
        yield block, *strongest_patterns(code.by_frame, trials.examples[block], order, size, rng)


def score_svm(code: Code, trials: Trials) -> np.ndarray:
    """Score a linear SVM on the active units, as [trial, score]. It also learns from negatives."""
    sides = code.by_frame[trials.examples], code.by_frame[trials.counterexamples]
    return score_lines(code.as_numbers, probe_lines("svm", *sides), trials)


def score_lines(seen: np.ndarray, lines: Lines, trials: Trials) -> np.ndarray:
    """Score each trial's line on the frames `seen` [frame, unit], as [trial, score]."""
    weights, biases = lines
    return score_answers(weights.astype(np.float32) @ seen.T + biases[:, None] > 0, trials)


def score_answers(answers: np.ndarray, trials: Trials) -> np.ndarray:
    """Score yes-or-no answers for the frames, as [trial, score].

    `answers` is [frame] if all trials share the answers, and [trial, frame] otherwise.
    """
    answers = np.broadcast_to(answers, (len(trials.tested), answers.shape[-1]))
    said = np.take_along_axis(answers[:, None], trials.tested, axis=2) & (trials.tested >= 0)
    return scores_of(said.sum(axis=2), trials.tested_a_side)


def scores_of(detections: np.ndarray, tested_a_side: np.ndarray) -> np.ndarray:
    """Turn hits and false alarms [..., side] into scores [..., score].

    Precision is undefined, and so NaN, when nothing is detected.
    """
    hits, false_alarms = detections[..., 0], detections[..., 1]
    tested = np.maximum(tested_a_side, 1)
    accuracy = 0.5 + (hits - false_alarms) / (2 * tested)
    precision = hits / np.where(hits + false_alarms, hits + false_alarms, np.nan)
    f1 = 2 * hits / (hits + false_alarms + tested)
    return np.stack([accuracy, precision, hits / tested, f1], axis=-1)
