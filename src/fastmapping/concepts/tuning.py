"""Compares variants of FCM, each at the setting that suits it best.

At one common threshold, a comparison of single units with pairs shows only which of them that
threshold suits. Here the frames are split into two halves. Each variant's setting is chosen on one
half and scored on the other, both ways round. The examples are always held out of the test.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from fastmapping.concepts.draws import COLUMNS, Draw, LabelledCode, all_draws
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.readers import Reader
from fastmapping.concepts.scoring import SCORES, Code, score_fcm
from fastmapping.concepts.settings import PAPER_THRESHOLD, ConceptSettings
from fastmapping.concepts.trials import Trials, draw_trials

ORDERS = {"single units": 1, "pairs": 2, "triplets": 3}
# A fixed activity threshold is tried at the sizes that leave these shares of all units active.
SHARES_ACTIVE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


class _Option(NamedTuple):
    """One setting of one variant."""

    setting: float
    code: Code
    order: int
    threshold: float


def run_tuning(data: LabelledCode, settings: ConceptSettings) -> pd.DataFrame:
    """Return rows as in COLUMNS, with a further column `chosen`.

    The sweep `tuned` has a setting for each variant, with its bootstrap samples. `chosen` is the
    mean of its two chosen settings. The sweeps `tuning <variant>` have only the estimate.
    """
    variants, rows = _variants(data.encodings, settings), []
    rng = np.random.default_rng([settings.seed, 1])
    in_first = np.isin(data.groups, rng.permutation(np.unique(data.groups))[::2])
    draws = all_draws(data.concepts, data.groups, settings)
    chosen: dict[str, np.ndarray] = {}  # for each half, the number of the option that it scores
    for draw in takewhile(lambda draw: draw.kind != "permutation", draws):
        halves = [[*_trials(draw, half, settings, rng)] for half in (in_first, ~in_first)]
        names = [cases.concept for cases in draw.concepts]
        for name, options in variants.items():
            if draw.kind == "estimate":
                scores = np.array([_scores(options, half, settings, rng) for half in halves])
                accuracy = np.nan_to_num(scores[..., SCORES.index("accuracy")]).mean(axis=(2, 3))
                chosen[name] = accuracy.argmax(axis=1)[::-1]
                for option, by_concept in zip(options, np.concatenate(scores, 2), strict=True):
                    pairs, sweep = zip(names, by_concept, strict=True), f"tuning {name}"
                    rows += [(*draw.row(c, sweep, option.setting, s), np.nan) for c, s in pairs]
            taken = [options[number] for number in chosen[name]]
            both = [_scores([o], h, settings, rng)[0] for o, h in zip(taken, halves, strict=True)]
            setting = np.mean([option.setting for option in taken])
            pairs = zip(names, np.concatenate(both, 1), strict=True)
            rows += [(*draw.row(c, "tuned", name, s), setting) for c, s in pairs]
    return pd.DataFrame(rows, columns=[*COLUMNS, "chosen"])


def _variants(encodings: np.ndarray, settings: ConceptSettings) -> dict[str, list[_Option]]:
    """Each order with every threshold, and pairs under a fixed and the usual activity rule."""
    code = Reader(encodings, settings.readout(method="fcm")).code
    usual = PAPER_THRESHOLD if settings.threshold is None else settings.threshold
    thresholds = sorted({usual, *settings.sweeps.threshold})
    cuts = np.quantile(np.abs(encodings), 1 - np.array(SHARES_ACTIVE))
    fixed = zip(SHARES_ACTIVE, (Code(active_units(encodings, cut)) for cut in cuts), strict=True)
    by_order = {name: [_Option(t, code, k, t) for t in thresholds] for name, k in ORDERS.items()}
    return by_order | {
        "fixed activity": [_Option(share, each, 2, usual) for share, each in fixed],
        "usual activity": [_Option(usual, code, 2, usual)],
    }


def _trials(
    draw: Draw, half: np.ndarray, settings: ConceptSettings, rng: np.random.Generator
) -> Iterator[Trials | int]:
    """Yield each concept's trials in that half, or their number if it has too few frames."""
    count = -(-draw.trials(settings) // 2)
    for cases in (each.repeated(half.astype(int)) for each in draw.concepts):
        is_enough = len(cases.positives) > settings.shots and len(cases.negatives)
        yield draw_trials(cases, settings.shots, count, "held-out", rng) if is_enough else count


def _scores(
    options: list[_Option],
    concepts: list[Trials | int],
    settings: ConceptSettings,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return [option, concept, trial, score]. Options with one code share the learnt patterns."""

    def of(trials: Trials | int) -> np.ndarray:
        if isinstance(trials, int):
            return np.full((len(options), trials, len(SCORES)), np.nan)
        grids = []
        for code, order in dict.fromkeys((each.code, each.order) for each in options):
            thresholds = [each.threshold for each in options if each.code is code]
            grids.append(score_fcm(code, trials, order, [settings.pairs], thresholds, rng)[:, 0])
        return np.concatenate(grids, axis=1).swapaxes(0, 1)

    return np.stack([of(trials) for trials in concepts], axis=1)
