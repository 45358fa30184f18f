"""Scores read-outs on trials. Results are [trial, ..., SCORES]."""

from collections.abc import Sequence

import numpy as np

from fastmapping.concepts.kernels import count_detections
from fastmapping.concepts.trials import Trials

SCORES = ("accuracy", "precision", "recall", "f1")


class Code:
    """Active units in the two layouts that the kernels read."""

    def __init__(self, active: np.ndarray) -> None:
        self.by_frame = np.ascontiguousarray(active, bool)
        self.by_unit = np.ascontiguousarray(active.T, np.uint8)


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
    return _scores(detections, trials.tested_a_side[:, None, None])


def score_svm(code: Code, trials: Trials) -> np.ndarray:
    """A linear SVM on the same active units. Unlike FCM, it is also shown negatives."""
    import sklearn.svm  # slow to import, and FCM does without it

    frames = code.by_frame.astype(np.float32)
    taught = np.hstack([trials.examples, trials.counterexamples])
    present = np.arange(taught.shape[1]) < trials.examples.shape[1]
    lines = []
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        for rows in taught:
            svm = sklearn.svm.SVC(kernel="linear", random_state=0).fit(frames[rows], present)
            lines.append((svm.coef_[0], svm.intercept_[0]))
    weights, biases = map(np.array, zip(*lines, strict=True))
    return score_answers(weights.astype(np.float32) @ frames.T + biases[:, None] > 0, trials)


def score_answers(answers: np.ndarray, trials: Trials) -> np.ndarray:
    """Score an answer for each frame: one row for all trials, or one a trial."""
    answers = np.broadcast_to(answers, (len(trials.tested), answers.shape[-1]))
    said = np.take_along_axis(answers[:, None], trials.tested, axis=2) & (trials.tested >= 0)
    return _scores(said.sum(axis=2), trials.tested_a_side)


def _scores(detections: np.ndarray, tested_a_side: np.ndarray) -> np.ndarray:
    """Precision and F1 are 0 when nothing is detected."""
    hits, false_alarms = detections[..., 0], detections[..., 1]
    tested = np.maximum(tested_a_side, 1)
    accuracy = 0.5 + (hits - false_alarms) / (2 * tested)
    precision = hits / np.maximum(hits + false_alarms, 1)
    f1 = 2 * hits / (hits + false_alarms + tested)
    return np.stack([accuracy, precision, hits / tested, f1], axis=-1)
