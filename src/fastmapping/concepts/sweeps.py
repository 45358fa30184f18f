"""Sweeps the read-out's settings for one encoder, with bootstrap samples and permutations.

A sweep varies one setting and keeps the others at their usual values. Every sweep is repeated for
each draw: the test set itself (the estimate), its bootstrap samples, and permutations of its
labels.
"""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping.concepts.draws import COLUMNS, Draw, LabelledCode, Row, all_draws
from fastmapping.concepts.readers import Reader
from fastmapping.concepts.scoring import score_answers, score_fcm_at, score_svm
from fastmapping.concepts.settings import ConceptSettings, Protocol
from fastmapping.concepts.trials import Trials, draw_trials

# Neighbouring settings differ by less than the noise of a few trials. So the sweeps of pairs and
# threshold, and the bootstrap samples at the usual shots, get this many times the trials.
PRECISION = 10
SVM_ECONOMY = 4  # The SVM is far slower than FCM, so it gets a quarter of the trials.
Result = tuple[str, Any, np.ndarray]  # The sweep, its setting, and the scores [trial, score].


def run_sweeps(
    data: LabelledCode, settings: ConceptSettings, protocol: Protocol, name: str, full: bool
) -> pd.DataFrame:
    """Return the mean scores over trials, with a row for each concept, setting and draw.

    Only the shots are swept unless `full` is set. `name` labels the progress line.
    """
    sweeper = _Sweeper(data, settings, full)
    draws = list(all_draws(data.concepts, data.groups, settings))
    progress, rows = Progress(name, len(draws), "draws"), []
    for draw in draws:
        for index in range(len(data.concepts)):
            plan = _Plan(draw, index, settings, protocol)
            rows += [plan.row(*result) for result in sweeper.run(plan)]
        progress.update(draw.place)
    return pd.DataFrame(rows, columns=COLUMNS)


def run_usual_readout(
    codes: Mapping[str, LabelledCode], index: int, settings: ConceptSettings, protocol: Protocol
) -> dict[str, pd.DataFrame]:
    """Return a few rows of each encoder's full sweeps, for concept number `index` alone.

    They are the estimate and the bootstrap samples at the usual shots, and the estimate for an
    encoder's own answers. All `codes` must be of one test set, so that they can share the trials.
    """
    test_set = next(iter(codes.values()))
    readers = {name: Reader(data.encodings, settings.readout()) for name, data in codes.items()}
    rows: dict[str, list[Row]] = {name: [] for name in codes}
    draws = all_draws(test_set.concepts, test_set.groups, settings)
    progress = Progress(test_set.concepts[index].concept, settings.resamples + 1, "draws")
    with_negatives = next(iter(readers.values())).needs_negatives
    for draw in takewhile(lambda draw: draw.kind != "permutation", draws):
        plan = _Plan(draw, index, settings, protocol)
        tie_rngs = {name: plan.tie_rng() for name in codes}
        for shots, trials in plan.by_shots(with_negatives):
            for name, reader in readers.items():
                # Fewer shots come first in the sweep, and move its random stream on.
                if shots < settings.shots:
                    reader.skip(trials, tie_rngs[name])
                elif shots == settings.shots:
                    rows[name].append(
                        plan.row("shots", shots, reader.score(trials, tie_rngs[name]))
                    )
            if shots == settings.shots and draw.kind != "estimate":
                break
        if draw.kind == "estimate":
            plan.for_parameters()
            trials = plan.for_readouts()
            for name, data in codes.items():
                rows[name] += [plan.row(*each) for each in _own_output(data, plan, trials)]
        progress.update(draw.place)
    return {name: pd.DataFrame(each, columns=COLUMNS) for name, each in rows.items()}


class _Plan:
    """The trials and random streams of one concept in one draw.

    The seeds leave out the encoder, so all encoders meet the same trials. The trials come from one
    stream, in this order: `by_shots`, `for_parameters`, `for_readouts`.
    """

    def __init__(
        self, draw: Draw, index: int, settings: ConceptSettings, protocol: Protocol
    ) -> None:
        self.draw, self.cases = draw, draw.concepts[index]
        self.settings, self.protocol = settings, protocol
        self.count = draw.trials(settings)
        self._seeds = np.random.SeedSequence([settings.seed, draw.place, index]).spawn(3)
        self._trial_rng = np.random.default_rng(self._seeds[0])

    def tie_rng(self) -> np.random.Generator:
        """Start the stream that breaks ties in the sweeps of shots, pairs and threshold."""
        return np.random.default_rng(self._seeds[1])

    def readout_rng(self) -> np.random.Generator:
        """Start the stream for the comparison of read-outs."""
        return np.random.default_rng(self._seeds[2])

    def by_shots(self, with_negatives: bool) -> Iterator[tuple[int, Trials]]:
        """Draw the trials for each number of shots, in ascending order."""
        usual, is_permuted = self.settings, self.draw.kind == "permutation"
        for shots in sorted({usual.shots, *([1] if is_permuted else usual.sweeps.shots)}):
            is_precise = shots == usual.shots and not is_permuted
            count = min(PRECISION * self.count, usual.trials) if is_precise else self.count
            yield shots, self._trials(shots, count, with_negatives)

    def for_parameters(self) -> Trials:
        return self._trials(self.settings.shots, PRECISION * self.count)

    def for_readouts(self) -> Trials:
        return self._trials(self.settings.shots, self.count)

    def row(self, sweep: str, setting: Any, scores: np.ndarray) -> Row:
        return self.draw.row(self.cases.concept, sweep, setting, scores)

    def _trials(self, shots: int, count: int, with_negatives: bool = False) -> Trials:
        return draw_trials(self.cases, shots, count, self.protocol, self._trial_rng, with_negatives)


class _Sweeper:
    """Scores one encoder on every setting, varying one at a time around the usual read-out."""

    def __init__(self, data: LabelledCode, settings: ConceptSettings, full: bool) -> None:
        self.data, self.settings, self.full = data, settings, full
        self.readers: dict[Any, Reader] = {}

    def run(self, plan: _Plan) -> Iterator[Result]:
        usual, rng = self._reader(), plan.tie_rng()
        full = self.full and plan.draw.kind != "permutation"
        is_pairs = (self.settings.method, self.settings.order) == ("fcm", 2)
        for shots, trials in plan.by_shots(usual.needs_negatives):
            scores = usual.score(trials, rng)
            yield "shots", shots, scores
            if full and is_pairs and shots == self.settings.shots:
                yield "readout", "pairs", scores
        if full:
            yield from self._parameters(plan, rng)
            yield from self._readouts(plan, with_pairs=not is_pairs)

    def _reader(self, **changes: Any) -> Reader:
        """Return the usual read-out with some settings changed. Each is built once."""
        key = tuple(changes.items())
        if key not in self.readers:
            self.readers[key] = Reader(self.data.encodings, self.settings.readout(**changes))
        return self.readers[key]

    def _parameters(self, plan: _Plan, rng: np.random.Generator) -> Iterator[Result]:
        """Sweep FCM's number of patterns and its threshold."""
        usual, fcm, trials = self.settings, self._reader(method="fcm"), plan.for_parameters()
        common = fcm.readout.common_threshold
        all_pairs = sorted({usual.pairs, *usual.sweeps.pairs})
        thresholds = sorted({*usual.sweeps.threshold, *([] if common is None else [common])})
        points = [("threshold", each, (usual.pairs, each)) for each in thresholds]
        if common is None:  # A cut for each concept is slow, so this sweep gets fewer trials.
            for pairs in all_pairs:
                reader = self._reader(method="fcm", pairs=pairs)
                yield "pairs", pairs, reader.score(trials.first(plan.count), rng)
        else:
            points = [*(("pairs", each, (each, common)) for each in all_pairs), *points]
        if settings := sorted({setting for _, _, setting in points}):
            scores = score_fcm_at(fcm.code, trials, usual.order, settings, rng)
            for sweep, value, setting in points:
                yield sweep, value, scores[:, settings.index(setting)]

    def _readouts(self, plan: _Plan, with_pairs: bool) -> Iterator[Result]:
        """Compare the read-outs that the paper names."""
        trials, rng = plan.for_readouts(), plan.readout_rng()
        yield from _own_output(self.data, plan, trials)
        variants: dict[str, dict[str, Any]] = {
            **({"pairs": {"order": 2}} if with_pairs else {}),
            "single units": {"order": 1},
            "triplets": {"order": 3},
            "fixed threshold": {"order": 2, "activity": "fixed"},
        }
        for name, changes in variants.items():
            yield "readout", name, self._reader(method="fcm", **changes).score(trials, rng)
        fewer = -(-plan.count // SVM_ECONOMY)
        trials = draw_trials(
            plan.cases, self.settings.shots, fewer, plan.protocol, rng, with_negatives=True
        )
        yield "readout", "svm", score_svm(self._reader(method="svm").code, trials)


def _own_output(data: LabelledCode, plan: _Plan, trials: Trials) -> Iterator[Result]:
    if data.answers:
        yield "readout", "own output", score_answers(data.answers[plan.cases.concept], trials)
