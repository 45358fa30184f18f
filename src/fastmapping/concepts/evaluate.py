"""Few-shot evaluation of one read-out, trial by trial."""

import numpy as np
import pandas as pd

from fastmapping.concepts.scoring import SCORES, Code, score_fcm, score_svm
from fastmapping.concepts.settings import Protocol, Readout
from fastmapping.concepts.trials import Cases, draw_trials
from fastmapping.errors import InputError
from fastmapping.progress import Progress

CELLS_AT_ONCE = 2_000_000  # trials times rows, which bounds the memory that trials take
MAX_UNITS = {1: 65_536, 2: 16_384, 3: 1_024}  # by order: the search grows as units ** order


def evaluate(
    active: np.ndarray,
    concepts: list[Cases],
    readout: Readout,
    trials: int,
    protocol: Protocol,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """One row for each concept and trial."""
    _check_learnable(active, concepts, readout.order if readout.method == "fcm" else 1)
    code, at_once = Code(active), max(CELLS_AT_ONCE // len(active), 1)
    progress = Progress("evaluate", trials * len(concepts), "trials")
    tables = []
    for number, cases in enumerate(concepts):
        for first in range(0, trials, at_once):
            count, is_svm = min(at_once, trials - first), readout.method == "svm"
            drawn = draw_trials(cases, readout.shots, count, protocol, rng, with_negatives=is_svm)
            if is_svm:
                scores = score_svm(code, drawn)
            else:
                scores = score_fcm(
                    code, drawn, readout.order, [readout.pairs], [readout.threshold], rng
                )
            names = {
                "concept": cases.concept,
                "shots": readout.shots,
                "trial": first + np.arange(count),
            }
            columns = dict(zip(SCORES, scores.reshape(count, -1).T, strict=True))
            tables.append(pd.DataFrame(names | columns))
            progress.update(number * trials + first + count)
    return pd.concat(tables, ignore_index=True)


def _check_learnable(active: np.ndarray, concepts: list[Cases], order: int) -> None:
    if active.shape[1] > MAX_UNITS[order]:
        raise InputError(
            f"order {order} takes at most {MAX_UNITS[order]:,} units, not {active.shape[1]:,}"
        )
    busy = active.sum(axis=1) >= order
    for cases in concepts:
        if len(cases.positives) and not busy[cases.positives].any():
            pattern = ("unit", "pair", "triplet")[order - 1]
            raise InputError(f"no row of {cases.concept!r} has an active {pattern} to learn from")
