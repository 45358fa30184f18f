"""Scores codes and read-outs on the same trials, and gives each accuracy an interval."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from fastmapping._runtime.progress import Progress
from fastmapping.concepts.encodings import Encodings
from fastmapping.concepts.learning import cut_for, cut_of, learn, rows_for, uses_pool
from fastmapping.concepts.linear import NEED_NEGATIVES
from fastmapping.concepts.settings import Readout
from fastmapping.concepts.views import fit_view, pool_of, see_all
from fastmapping.errors import InputError

PANEL = 1000  # The most rows on each side of a test. More would hardly narrow the interval.
SCORES = ("accuracy", "auroc", "recall", "false_alarms")


@dataclass(frozen=True)
class Panel:
    """The rows that one concept is learnt from and tested on."""

    concept: str
    positives: np.ndarray
    negatives: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([self.positives, self.negatives])

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.positives), len(self.negatives)


@dataclass(frozen=True)
class Design:
    """How every code and read-out is tested."""

    trials: int
    seed: int
    false_alarms: float | None = None

    def panels(self, labels: Mapping[str, np.ndarray], rows: int, shots: int) -> list[Panel]:
        """Choose each concept's rows. It is an error if `shots` examples leave too few to test."""
        panels = []
        for concept, marked in labels.items():
            rng = np.random.default_rng(self.seed)
            lacks = np.ones(rows, bool)
            lacks[marked] = False
            sides = marked, lacks.nonzero()[0]
            panel = Panel(concept, *(rng.choice(s, min(len(s), PANEL), False) for s in sides))
            if not len(marked):
                raise InputError(f"the concept {concept!r} never appears in the inputs")
            if not lacks.any():
                raise InputError(f"every input shows {concept!r}: add some that do not")
            for word, size in zip(("with", "without"), panel.sizes, strict=True):
                if size <= shots:
                    raise InputError(
                        f"{shots} shots need {shots + 1} inputs {word} {concept!r}, so that one is "
                        f"left to test, and you have {size}: add some, or lower --shots"
                    )
            least = 0 if self.false_alarms is None else shots + 2 * rows_for(self.false_alarms)
            if panel.sizes[1] < least:
                raise InputError(
                    f"setting and testing that cut takes {least:,} inputs without {concept!r}, and "
                    f"there are {panel.sizes[1]:,} to draw from"
                )
            panels.append(panel)
        return panels


@dataclass(frozen=True)
class Trial:
    """What a read-out made of a panel, after one draw of examples."""

    examples: np.ndarray  # row numbers
    evidence: np.ndarray  # for the panel's rows; NaN for those that it learnt from
    cut: float


@dataclass(frozen=True)
class Result:
    """One concept's mean scores over the trials, and the parts of its accuracy's variance."""

    scores: np.ndarray  # as in SCORES
    rows: np.ndarray
    influence: np.ndarray  # What each of the rows adds to the accuracy, by being tested.
    variance: float  # What the draws of examples add.


class Scorer:
    """One read-out on one code, which is also its unlabelled background."""

    def __init__(self, values: np.ndarray, readout: Readout, design: Design) -> None:
        self.values, self.readout, self.design = values, readout, design
        self.view = fit_view(readout, values)
        self.pool = see_all(self.view, pool_of(values) if uses_pool(readout) else values[:1])

    def trials(self, panel: Panel, shots: int) -> Iterator[Trial]:
        """Yield the trials. Every code and read-out gets the same examples."""
        rows, (with_it, without), rate = panel.rows, panel.sizes, self.design.false_alarms
        seen = see_all(self.view, self.values[rows])
        draws, ties = np.random.default_rng([self.design.seed, shots]).spawn(2)
        for _ in range(self.design.trials):
            examples = draws.choice(with_it, shots, replace=False)
            others, rest = np.split(with_it + draws.permutation(without), [shots])
            others = others if self.readout.method in NEED_NEGATIVES else others[:0]
            ordinary = rest[: 0 if rate is None else len(rest) // 2]  # the cut is set on these
            concept = learn(self.readout, seen[examples], seen[others], self.pool, ties)
            evidence = concept.evidence(seen)
            cut = cut_for(rate, evidence[ordinary]) if rate else cut_of(self.readout, concept)
            evidence[np.concatenate([examples, others, ordinary])] = np.nan
            yield Trial(rows[examples], evidence, cut)

    def result(self, panel: Panel, shots: int) -> Result:
        sizes, scores = panel.sizes, []
        shows = np.arange(sum(sizes)) < sizes[0]
        right, tested = np.zeros((2, len(shows)))
        for trial in self.trials(panel, shots):
            is_tested = ~np.isnan(trial.evidence)
            sides = trial.evidence[shows & is_tested], trial.evidence[~shows & is_tested]
            recall, alarms = ((side > trial.cut).mean() for side in sides)
            scores.append([(recall + 1 - alarms) / 2, _auroc(*sides), recall, alarms])
            right += is_tested & ((trial.evidence > trial.cut) == shows)
            tested += is_tested
        means = np.mean(scores, axis=0)
        usual = np.where(shows, means[2], 1 - means[3])
        share = np.divide(right, tested, out=usual.copy(), where=tested > 0)
        # Hoeffding's bound for examples that come from a finite sample, and the trials' own noise.
        spread = np.var(scores, axis=0, ddof=1)[0] * (shots / min(sizes) + 1 / len(scores))
        # A test in which every answer is right still leaves doubt: add one wrong answer a side.
        least = sum(1 / (2 * size) ** 2 for size in sizes)
        influence = (share - usual) / (2 * np.where(shows, *sizes))
        return Result(means, panel.rows, influence, spread + least)


def mean_of(results: Sequence[Result], trials: int) -> dict[str, float]:
    """Return the mean scores over some concepts, and a 95% interval for the accuracy.

    The interval covers the sampling of the tested rows and of the examples. A row that is tested
    for several concepts counts once, with the sum of its influences.
    """
    rows = np.concatenate([each.rows for each in results])
    influence = np.concatenate([each.influence for each in results])
    by_row = np.bincount(np.unique(rows, return_inverse=True)[1], influence)
    tested, taught = (by_row**2).sum(), sum(each.variance for each in results)
    # An odd row both teaches and tests badly. Taken as independent, the two covered only 90%.
    error = np.sqrt(tested + taught + np.sqrt(tested * taught)) / len(results)
    accuracy, *others = np.mean([each.scores for each in results], axis=0)
    reach = stats.t.ppf(0.975, trials - 1) * error
    ends = {"accuracy_low": max(accuracy - reach, 0), "accuracy_high": min(accuracy + reach, 1)}
    return {"accuracy": accuracy, **ends, **dict(zip(SCORES[1:], others, strict=True))}


def score_all(
    codes: Sequence[Encodings],
    readouts: Sequence[Readout],
    shots: Sequence[int],
    panels: Sequence[Panel],
    design: Design,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the scores of each setting by concept, and its means. `code` numbers the codes."""
    by_concept: list[dict[str, object]] = []
    means = []
    progress = Progress("score", len(codes) * len(readouts) * len(shots) * len(panels), "cells")
    for number, code in enumerate(codes):
        for readout in readouts:
            scorer = Scorer(code.values, readout, design)
            for count in shots:
                setting = {"code": number, **_setting(code, readout, count, design)}
                results = []
                for panel in panels:
                    results.append(scorer.result(panel, count))
                    sizes = dict(zip(("positives", "negatives"), panel.sizes, strict=True))
                    scores = mean_of(results[-1:], design.trials)
                    by_concept.append(setting | {"concept": panel.concept} | scores | sizes)
                    progress.update(len(by_concept))
                means.append(setting | mean_of(results, design.trials))
    return pd.DataFrame(by_concept), pd.DataFrame(means)


def _setting(code: Encodings, readout: Readout, shots: int, design: Design) -> dict[str, object]:
    is_fcm = readout.method == "fcm"
    threshold = None if design.false_alarms else readout.common_threshold
    return {
        "model": code.origin["model"],
        "layer": code.origin["layer"] or "output",
        "pooling": code.origin["pooling"],
        "units": code.values.shape[1],
        "method": readout.method,
        "activity": readout.rule,
        "pairs": readout.pairs if is_fcm else "",
        "order": readout.order if is_fcm else "",
        "threshold": "" if threshold is None else threshold,
        "accepted_false_alarms": design.false_alarms or "",
        "shots": shots,
        "trials": design.trials,
        "seed": design.seed,
    }


def _auroc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """scikit-learn's function would spend most of the scoring time on checking its input."""
    ranked = np.sort(negatives)
    beaten = ranked.searchsorted(positives, "left") + ranked.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * len(ranked)))
