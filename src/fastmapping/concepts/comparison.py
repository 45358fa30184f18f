"""Compares all read-outs on one encoder's code.

The pool is the set of unlabelled frames that a read-out adapts to. It is tried in three conditions:
all frames, frames apart from the tested ones, and frames of which half show the concept. FCM and
the SVM use the paper's activity rule. No read-out takes its cut from the examples, because the
paper's FCM does not.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol, get_args

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping._runtime.progress import Progress
from fastmapping.concepts import linear
from fastmapping.concepts.cases import read_cases
from fastmapping.concepts.linear import NEED_NEGATIVES
from fastmapping.concepts.probes import probe_lines
from fastmapping.concepts.resampling import bootstrap_copies, mean_and_noise
from fastmapping.concepts.scoring import SCORES, Code, score_fcm, score_lines, score_svm
from fastmapping.concepts.settings import (
    ON_ACTIVE_UNITS,
    PAPER_THRESHOLD,
    ConceptSettings,
    Method,
    Readout,
)
from fastmapping.concepts.trials import Cases, draw_trials
from fastmapping.concepts.views import fit_view, pool_of, see_all

CONDITIONS = ("all frames", "outside the pool", "half positive")
PROBE_ECONOMY = 10  # The SVM and logistic regression are slow, so they get a tenth of the trials.


class Scorer(Protocol):
    def score(self, cases: Cases, count: int, rng: np.random.Generator) -> np.ndarray:
        """Draw `count` held-out trials and return their scores as [trial, score]."""


class PooledReader:
    """One read-out on one code, adapted to a given pool of unlabelled frames."""

    def __init__(
        self, encodings: np.ndarray, method: Method, usual: ConceptSettings, background: np.ndarray
    ) -> None:
        self.method, self.usual = method, usual
        view = fit_view(Readout(method=method, activity="paper"), background)
        self.seen = see_all(view, encodings)
        if method in ON_ACTIVE_UNITS:
            self.code = Code(self.seen)
        elif method in linear.NEED_POOL:
            self.pool = view(pool_of(background)).astype(np.float32)
        self.moved: dict[int, np.ndarray] = {}

    def score(self, cases: Cases, count: int, rng: np.random.Generator) -> np.ndarray:
        usual, probing = self.usual, self.method in NEED_NEGATIVES
        trials = draw_trials(cases, usual.shots, count, "held-out", rng, with_negatives=probing)
        if self.method == "fcm":
            threshold = PAPER_THRESHOLD if usual.threshold is None else usual.threshold
            return score_fcm(self.code, trials, 2, [usual.pairs], [threshold], rng)[:, 0, 0]
        if self.method == "svm":
            return score_svm(self.code, trials)
        if probing:
            sides = self.seen[trials.examples], self.seen[trials.counterexamples]
            lines = probe_lines(self.method, *sides)
        else:
            lines = linear.prototype_lines(self._examples(trials.examples), self.pool)
        return score_lines(self.seen, lines, trials)

    def _examples(self, rows: np.ndarray) -> np.ndarray:
        """Return the examples [trial, shot, unit]. Each is moved to its neighbours only once."""
        if self.method != "neighbours":
            return self.seen[rows]
        if new := [row for row in np.unique(rows).tolist() if row not in self.moved]:
            moved = linear.towards_neighbours(self.seen[new], self.pool)
            self.moved |= zip(new, moved, strict=True)
        return np.array([[self.moved[row] for row in trial] for trial in rows.tolist()])


def compare_methods(
    encoder: str,
    seed: int,
    encodings: Path,
    labels: Path,
    cases: Path,
    sampled: str,
    concepts: ConceptSettings,
    measures: Path,
) -> None:
    """Write each read-out's accuracy in each condition to `measures`.

    The accuracy is a percentage, averaged over the concepts. Number 0 is the estimate, and the
    others are bootstrap samples of the column `sampled` of `labels`. The examples are always held
    out of the test. `encoder` and `seed` only label the rows.
    """
    code, tasks = np.load(encodings), read_cases(cases)
    groups = pd.read_csv(labels)[sampled].to_numpy()
    copies = [np.ones(len(code), int), *bootstrap_copies(groups, concepts.resamples, concepts.seed)]
    runs = [
        (condition, method)
        for condition in CONDITIONS
        for method in get_args(Method)
        if condition == CONDITIONS[0] or method not in NEED_NEGATIVES
    ]
    progress, tables = Progress(f"{encoder} seed {seed}", len(runs), "read-outs"), []
    for done, (condition, method) in enumerate(runs, start=1):
        economy, scored = PROBE_ECONOMY if method in NEED_NEGATIVES else 1, []
        for pool, tested in _pools(condition, tasks, groups, concepts.seed):
            reader = PooledReader(code, method, concepts, code[pool])
            scored += [(reader, task) for task in tested]
        tables.append(accuracy_draws(f"{method}, {condition}", scored, copies, concepts, economy))
        progress.update(done)
    write_table(measures, pd.concat(tables).assign(encoder=encoder, seed=seed))


def accuracy_draws(
    name: str,
    scored: Sequence[tuple[Scorer, Cases]],
    copies: list[np.ndarray],
    concepts: ConceptSettings,
    economy: int,
) -> pd.DataFrame:
    """Return the mean accuracy (%) over those concepts in each sample, as the measure `name`."""
    accuracies = [_accuracies(reader, task, copies, concepts, economy) for reader, task in scored]
    values, noise, trials = np.array(accuracies).mean(axis=0).T
    rows = {"measure": name, "number": range(len(values))}
    return pd.DataFrame(rows).assign(value=values, noise=noise, trials=trials)


def _pools(
    condition: str, tasks: list[Cases], groups: np.ndarray, seed: int
) -> Iterator[tuple[np.ndarray, list[Cases]]]:
    """Yield each pool of unlabelled frames, with the concepts that are scored on it."""
    rng = np.random.default_rng([seed, CONDITIONS.index(condition)])
    if condition == "all frames":
        yield np.arange(len(groups)), tasks
    elif condition == "outside the pool":
        # Whole groups go to one side. The examples are outside too, as a user's would be.
        pooled = np.isin(groups, rng.permutation(np.unique(groups))[::2])
        yield np.flatnonzero(pooled), [task.repeated(1 - pooled) for task in tasks]
    else:
        for task in tasks:
            negatives = rng.permutation(task.negatives)[: len(task.positives)]
            yield np.concatenate([task.positives, negatives]), [task]


def _accuracies(
    reader: Scorer,
    task: Cases,
    copies: list[np.ndarray],
    concepts: ConceptSettings,
    economy: int,
) -> list[tuple[np.ndarray, np.ndarray, int]]:
    """Return each sample's accuracy (%), its noise and its number of trials.

    All methods and encoders use the same seeds.
    """
    accuracies = []
    for number, each in enumerate(copies):
        count = -(-(concepts.trials_per_resample if number else concepts.trials) // economy)
        rng = np.random.default_rng([concepts.seed, number, task.positives.sum()])
        scores = reader.score(task.repeated(each), count, rng)
        accuracies.append((*mean_and_noise(100 * scores[:, SCORES.index("accuracy")]), count))
    return accuracies
