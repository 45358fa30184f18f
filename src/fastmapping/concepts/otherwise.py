"""Reads a code in three other ways than the paper's, so that no lead rests on one read-out."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.concepts.cases import read_cases
from fastmapping.concepts.comparison import PooledReader, accuracy_draws
from fastmapping.concepts.readers import Reader
from fastmapping.concepts.resampling import bootstrap_copies, measure
from fastmapping.concepts.settings import ConceptSettings, checked_readout
from fastmapping.concepts.trials import Cases, draw_trials

FOLDS = 5
TAILS_ECONOMY = 10  # That rule learns one concept at a time, so it gets a tenth of the trials.


class _TailsReader:
    """FCM with the defaults that a user's own data gets."""

    def __init__(self, code: np.ndarray, shots: int) -> None:
        self.reader, self.shots = Reader(code, checked_readout(shots=shots)), shots

    def score(self, cases: Cases, count: int, rng: np.random.Generator) -> np.ndarray:
        return self.reader.score(draw_trials(cases, self.shots, count, "held-out", rng), rng)


def read_otherwise(
    encoder: str,
    seed: int,
    encodings: Path,
    labels: Path,
    cases: Path,
    sampled: str,
    concepts: ConceptSettings,
    measures: Path,
) -> None:
    """Write the mean accuracy (%) of `neighbours`, of FCM with `tails`, and of a full probe.

    Number 0 is the estimate, and the others are bootstrap samples of the column `sampled`.
    """
    code, tasks = np.load(encodings), read_cases(cases)
    groups = pd.read_csv(labels)[sampled].to_numpy()
    copies = [np.ones(len(code), int), *bootstrap_copies(groups, concepts.resamples, concepts.seed)]
    neighbours = PooledReader(code, "neighbours", concepts, code)
    tails = _TailsReader(code, concepts.shots)
    right = np.array([probe_answers(code, task, groups) for task in tasks])

    def probed(rows: np.ndarray) -> float:
        return 100 * np.nanmean(right[:, rows], axis=1).mean()

    tables = [
        accuracy_draws("neighbours", [(neighbours, t) for t in tasks], copies, concepts, 1),
        accuracy_draws("tails", [(tails, t) for t in tasks], copies, concepts, TAILS_ECONOMY),
        measure("full probe", probed, groups, concepts.resamples, concepts.seed),
    ]
    write_table(measures, pd.concat(tables).assign(encoder=encoder, seed=seed))


def probe_answers(code: np.ndarray, task: Cases, groups: np.ndarray) -> np.ndarray:
    """Return 1 for each frame that a logistic probe gets right, 0 if wrong, and NaN if untested.

    The probe for a frame is fitted to the concept's cases in the other folds of the groups.
    """
    from sklearn.linear_model import LogisticRegression  # slow to import
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

    rows = np.concatenate([task.positives, task.negatives])
    present = np.arange(len(rows)) < len(task.positives)
    # One scale for all units, since scaling each would blow up those that are nearly always off.
    scaled = (code[rows] - code.mean(axis=0)) / (np.sqrt(code.var(axis=0).mean()) or 1)
    folds = StratifiedGroupKFold(min(FOLDS, len(set(groups[rows]))))
    probe = LogisticRegression(C=0.1, solver="liblinear")
    right = np.full(len(code), np.nan)
    right[rows] = (
        cross_val_predict(probe, scaled, present, groups=groups[rows], cv=folds) == present
    )
    return right
