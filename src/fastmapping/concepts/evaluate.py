"""Evaluates one read-out on a user's encodings, one few-shot trial at a time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping.concepts import linear
from fastmapping.concepts.fcm import pattern_name
from fastmapping.concepts.learning import cut_of, learn, uses_pool
from fastmapping.concepts.scoring import SCORES, scores_of
from fastmapping.concepts.settings import Protocol, Readout
from fastmapping.concepts.trials import Cases, check_enough, draw_trial
from fastmapping.concepts.views import check_same_scale, fit_view, pool_of, see_all
from fastmapping.errors import InputError


def evaluate(
    encodings: np.ndarray,
    positives: Mapping[str, np.ndarray],
    readout: Readout,
    trials: int,
    protocol: Protocol,
    seed: int,
    background: np.ndarray | None = None,
    negatives: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """Return a table of scores, with a row for each concept and trial.

    `positives` holds the numbers of the rows that show each concept. Unless `negatives` lists them
    too, all other rows are a concept's negatives. The encodings are their own unlabelled background
    unless `background` is given.
    """
    if background is None:
        background = encodings
    else:
        check_same_scale(encodings, background)
    view = fit_view(readout, background)
    seen = see_all(view, encodings)
    pool = see_all(view, pool_of(background)) if uses_pool(readout) else seen[:0]
    if seen.dtype == bool:
        _check_learnable(seen, positives, readout.order if readout.method == "fcm" else 1)
    order, is_probe = _by_content(seen), readout.method in linear.NEED_NEGATIVES
    progress, tables = Progress("evaluate", trials * len(positives), "trials"), []
    for number, (name, rows) in enumerate(positives.items()):
        shows = np.isin(order, rows)
        lacks = np.isin(order, negatives[name]) if negatives else ~shows
        cases = Cases(name, order[shows], order[lacks])
        check_enough(cases, readout.shots, protocol, is_probe)
        # Each concept gets the same seed, so its name and place do not affect its scores.
        trial_rng, tie_rng = np.random.default_rng(seed).spawn(2)
        detections = np.empty((trials, 2), int)
        for trial in range(trials):
            examples, others, tested = draw_trial(
                cases, readout.shots, protocol, trial_rng, is_probe
            )
            concept = learn(readout, seen[examples], seen[others], pool, tie_rng)
            present = concept.evidence(seen, tested.ravel()) > cut_of(readout, concept)
            detections[trial] = present.reshape(2, -1).sum(axis=1)
            progress.update(number * trials + trial + 1)
        scores = scores_of(detections, np.array(tested.shape[1]))
        names = {"concept": name, "shots": readout.shots, "trial": range(trials)}
        tables.append(pd.DataFrame(names | dict(zip(SCORES, scores.T, strict=True))))
    return pd.concat(tables, ignore_index=True)


def _by_content(seen: np.ndarray) -> np.ndarray:
    """Return an order of the rows that does not depend on their order in the file."""
    mixture = np.random.default_rng(0).random(seen.shape[1])
    return np.argsort(np.einsum("ru,u->r", seen, mixture))


def _check_learnable(active: np.ndarray, positives: Mapping[str, np.ndarray], order: int) -> None:
    busy = active.sum(axis=1) >= order
    for name, rows in positives.items():
        if len(rows) and not busy[rows].any():
            raise InputError(
                f"no row of {name!r} has an active {pattern_name(order)} to learn from"
            )
