"""Every setting that the paper varies, for one encoder: estimates, bootstraps and permutations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.resampling import bootstrap_copies
from fastmapping.concepts.scoring import SCORES, Code, score_answers, score_fcm, score_svm
from fastmapping.concepts.settings import ConceptSettings, Protocol
from fastmapping.concepts.trials import Cases, Trials, draw_trials

COLUMNS = ("concept", "sweep", "setting", "draw", "number", *SCORES)
# Neighbouring parameter values differ by less than the noise of a few trials, which would hide real
# effects. So those sweeps, and the resamples of the main table, get this many times the trials.
PRECISION = 10
SVM_ECONOMY = 4  # an SVM trial costs fifty of FCM's, so it gets a quarter as many
Row = tuple[str, Any, np.ndarray]  # sweep, setting, scores by trial


@dataclass(frozen=True)
class LabelledCode:
    """A test set as one encoder sees it."""

    encodings: np.ndarray
    concepts: list[Cases]
    groups: np.ndarray  # for each frame, what was sampled: the frame itself, or its tower
    answers: dict[str, np.ndarray] | None = None  # a classifier's own, by concept


def run_sweeps(
    data: LabelledCode, settings: ConceptSettings, protocol: Protocol, name: str, full: bool
) -> pd.DataFrame:
    """Mean scores over trials. Unless `full`, only the shots are swept."""
    sweeper = _Sweeper(data, settings, protocol, full)
    draws = list(_draws(data, settings))
    progress = Progress(name, len(draws), "draws")
    rows = []
    for done, (draw, number, concepts) in enumerate(draws, start=1):
        count = settings.trials if draw == "estimate" else settings.trials_per_resample
        for index, cases in enumerate(concepts):
            # Seeded without the encoder, so that all encoders meet the same trials.
            seed = [settings.seed, done, index]
            for sweep, setting, scores in sweeper.run(cases, count, seed, draw == "permutation"):
                label = setting if isinstance(setting, str) else f"{setting:g}"
                rows.append((cases.concept, sweep, label, draw, number, *scores.mean(axis=0)))
        progress.update(done)
    return pd.DataFrame(rows, columns=COLUMNS)


def _draws(data: LabelledCode, settings: ConceptSettings) -> Iterator[tuple[str, int, list[Cases]]]:
    yield "estimate", 0, data.concepts
    resamples = bootstrap_copies(data.groups, settings.resamples, settings.seed)
    for number, copies in enumerate(resamples, start=1):
        yield "bootstrap", number, [cases.repeated(copies) for cases in data.concepts]
    rng = np.random.default_rng([settings.seed, 0])
    for number in range(1, settings.permutations + 1):
        yield "permutation", number, [cases.permuted(rng) for cases in data.concepts]


class _Sweeper:
    """Varies one setting at a time around the configured read-out."""

    def __init__(
        self, data: LabelledCode, settings: ConceptSettings, protocol: Protocol, full: bool
    ) -> None:
        self.answers, self.settings, self.protocol, self.full = (
            data.answers,
            settings,
            protocol,
            full,
        )
        self.adaptive = Code(active_units(data.encodings))
        self.fixed = Code(active_units(data.encodings, settings.fixed_activity))
        self.shots = sorted({settings.shots, *settings.sweeps.shots})
        self.pairs = sorted({settings.pairs, *settings.sweeps.pairs})
        self.thresholds = sorted({settings.threshold, *settings.sweeps.threshold})

    def run(self, cases: Cases, count: int, seed: list[int], chance_only: bool) -> Iterator[Row]:
        usual = self.settings
        trial_rng, tie_rng, other_rng = np.random.default_rng(seed).spawn(3)

        def draw(shots: int, count: int) -> Trials:
            return draw_trials(cases, shots, count, self.protocol, trial_rng)

        if chance_only:
            for shots in sorted({1, usual.shots}):
                yield "shots", shots, self._fcm(draw(shots, count), tie_rng)
            return
        for shots in self.shots:
            many = min(PRECISION * count, usual.trials) if shots == usual.shots else count
            scores = self._fcm(draw(shots, many), tie_rng)
            yield "shots", shots, scores
            if shots == usual.shots and self.full:
                yield "readout", "pairs", scores
        if self.full:
            yield from self._parameters(draw(usual.shots, PRECISION * count), tie_rng)
            yield from self._readouts(cases, draw(usual.shots, count), other_rng)

    def _fcm(
        self, trials: Trials, rng: np.random.Generator, order: int = 2, fixed: bool = False
    ) -> np.ndarray:
        code, usual = self.fixed if fixed else self.adaptive, self.settings
        return score_fcm(code, trials, order, [usual.pairs], [usual.threshold], rng)[:, 0, 0]

    def _parameters(self, trials: Trials, rng: np.random.Generator) -> Iterator[Row]:
        grid = score_fcm(self.adaptive, trials, 2, self.pairs, self.thresholds, rng)
        for n, pairs in enumerate(self.pairs):
            yield "pairs", pairs, grid[:, n, self.thresholds.index(self.settings.threshold)]
        for n, threshold in enumerate(self.thresholds):
            yield "threshold", threshold, grid[:, self.pairs.index(self.settings.pairs), n]

    def _readouts(self, cases: Cases, trials: Trials, rng: np.random.Generator) -> Iterator[Row]:
        if self.answers:
            yield "readout", "own output", score_answers(self.answers[cases.concept], trials)
        yield "readout", "single units", self._fcm(trials, rng, order=1)
        yield "readout", "triplets", self._fcm(trials, rng, order=3)
        yield "readout", "fixed threshold", self._fcm(trials, rng, fixed=True)
        fewer = -(-len(trials.examples) // SVM_ECONOMY)
        trials = draw_trials(
            cases, self.settings.shots, fewer, self.protocol, rng, with_negatives=True
        )
        yield "readout", "svm", score_svm(self.adaptive, trials)
