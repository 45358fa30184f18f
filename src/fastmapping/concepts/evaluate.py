"""Few-shot evaluation of one read-out, trial by trial."""

import numpy as np
import pandas as pd

from fastmapping.concepts import linear
from fastmapping.concepts.fcm import check_width, pattern_name
from fastmapping.concepts.scoring import SCORES, Code, score_fcm, score_lines
from fastmapping.concepts.settings import Protocol, Readout
from fastmapping.concepts.trials import Cases, draw_trials
from fastmapping.concepts.views import fit_view, pool_of, warn_if_all_active
from fastmapping.errors import InputError
from fastmapping.progress import Progress

CELLS_AT_ONCE = 2_000_000  # in any array with a row a trial, which bounds the memory


class Reader:
    """One read-out on one set of encodings. It prepares once what all trials share."""

    def __init__(self, encodings: np.ndarray, readout: Readout, background: np.ndarray) -> None:
        self.readout, self.view = readout, fit_view(readout, background)
        blocks = np.array_split(encodings, min(-(-encodings.size // CELLS_AT_ONCE), len(encodings)))
        self.seen = np.concatenate([_compact(self.view(block)) for block in blocks])
        if readout.method == "fcm":
            check_width(encodings.shape[1], readout.order)
            self.code = Code(self.seen)
        elif readout.method in linear.NEED_POOL:
            self.pool = _compact(self.view(pool_of(background)))
        self.moved: dict[int, np.ndarray] = {}

    def score(
        self, cases: Cases, count: int, protocol: Protocol, rng: np.random.Generator
    ) -> np.ndarray:
        """[trial, score]"""
        readout, probing = self.readout, self.readout.method in linear.NEED_NEGATIVES
        trials = draw_trials(cases, readout.shots, count, protocol, rng, with_negatives=probing)
        if readout.method == "fcm":
            grid = [readout.pairs], [readout.threshold]
            return score_fcm(self.code, trials, readout.order, *grid, rng)[:, 0, 0]
        if probing:
            sides = self.seen[trials.examples], self.seen[trials.counterexamples]
            lines = linear.probe_lines(readout.method, *sides)
        else:
            lines = linear.prototype_lines(self._examples(trials.examples), self.pool)
        return score_lines(self.seen, lines, trials)

    def _examples(self, rows: np.ndarray) -> np.ndarray:
        if self.readout.method != "neighbours":
            return self.seen[rows]
        if new := [row for row in np.unique(rows).tolist() if row not in self.moved]:
            moved = linear.towards_neighbours(self.seen[new], self.pool)
            self.moved |= zip(new, moved, strict=True)
        return np.array([[self.moved[row] for row in trial] for trial in rows.tolist()])


def evaluate(
    encodings: np.ndarray,
    concepts: list[Cases],
    readout: Readout,
    trials: int,
    protocol: Protocol,
    rng: np.random.Generator,
    background: np.ndarray | None = None,
) -> pd.DataFrame:
    """One row for each concept and trial. Without a background, the encodings are their own."""
    background = encodings if background is None else background
    reader = Reader(encodings, readout, background)
    warn_if_all_active(reader.view, background)
    if reader.seen.dtype == bool:
        _check_learnable(reader.seen, concepts, readout.order if readout.method == "fcm" else 1)
    at_once = max(CELLS_AT_ONCE // max(len(encodings), readout.shots * encodings.shape[1]), 1)
    progress = Progress("evaluate", trials * len(concepts), "trials")
    tables = []
    for number, cases in enumerate(concepts):
        for first in range(0, trials, at_once):
            count = min(at_once, trials - first)
            scores = reader.score(cases, count, protocol, rng)
            names = {
                "concept": cases.concept,
                "shots": readout.shots,
                "trial": first + np.arange(count),
            }
            tables.append(pd.DataFrame(names | dict(zip(SCORES, scores.T, strict=True))))
            progress.update(number * trials + first + count)
    return pd.concat(tables, ignore_index=True)


def _compact(seen: np.ndarray) -> np.ndarray:
    return seen if seen.dtype == bool else seen.astype(np.float32)


def _check_learnable(active: np.ndarray, concepts: list[Cases], order: int) -> None:
    busy = active.sum(axis=1) >= order
    for cases in concepts:
        if len(cases.positives) and not busy[cases.positives].any():
            raise InputError(
                f"no row of {cases.concept!r} has an active {pattern_name(order)} to learn from"
            )
