"""Scores read-outs on trials. Results are [trial, ..., SCORES]."""

from collections.abc import Sequence

import numpy as np

from fastmapping.concepts.kernels import count_detections
from fastmapping.concepts.linear import Lines, probe_lines
from fastmapping.concepts.trials import Trials

SCORES = ("accuracy", "precision", "recall", "f1")


class Code:
    """Active units in the two layouts that the kernels read."""

    def __init__(self, active: np.ndarray) -> None:
        self.by_frame = np.ascontiguousarray(active, bool)
        packed = np.packbits(self.by_frame, axis=0, bitorder="little").T
        whole_words = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 4)))
        self.by_unit = np.ascontiguousarray(whole_words).view("<u4")


def score_fcm(
    code: Code,
    trials: Trials,
    order: int,
    pairs: Sequence[int],
    thresholds: Sequence[float],
    rng: np.random.Generator,
) -> np.ndarray:
    """[trial, pairs, threshold, score]. `pairs` must ascend."""
    grid = np.array(pairs, np.int64), np.array(thresholds, float)
    detections = count_detections(
        code.by_frame, code.by_unit, trials.examples, trials.tested, order, *grid, rng
    )
    return scores_of(detections, trials.tested_a_side[:, None, None])


def score_svm(code: Code, trials: Trials) -> np.ndarray:
    """A linear SVM on the same active units. Unlike FCM, it is also shown negatives."""
    sides = code.by_frame[trials.examples], code.by_frame[trials.counterexamples]
    return score_lines(code.by_frame, probe_lines("svm", *sides), trials)


def score_lines(seen: np.ndarray, lines: Lines, trials: Trials) -> np.ndarray:
    weights, biases = lines
    return score_answers(weights.astype(np.float32) @ seen.T + biases[:, None] > 0, trials)


def score_answers(answers: np.ndarray, trials: Trials) -> np.ndarray:
    """Score an answer for each frame: one row for all trials, or one a trial."""
    answers = np.broadcast_to(answers, (len(trials.tested), answers.shape[-1]))
    said = np.take_along_axis(answers[:, None], trials.tested, axis=2) & (trials.tested >= 0)
    return scores_of(said.sum(axis=2), trials.tested_a_side)


def scores_of(detections: np.ndarray, tested_a_side: np.ndarray) -> np.ndarray:
    """From hits and false alarms. Precision and F1 are 0 when nothing is detected."""
    hits, false_alarms = detections[..., 0], detections[..., 1]
    tested = np.maximum(tested_a_side, 1)
    accuracy = 0.5 + (hits - false_alarms) / (2 * tested)
    precision = hits / np.maximum(hits + false_alarms, 1)
    f1 = 2 * hits / (hits + false_alarms + tested)
    return np.stack([accuracy, precision, hits / tested, f1], axis=-1)
