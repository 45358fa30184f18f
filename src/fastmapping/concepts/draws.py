"""The draws on which an analysis is repeated, and the table of their scores.

A draw is the test set itself (the estimate), one bootstrap sample of it, or one permutation of its
labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastmapping.concepts.resampling import bootstrap_copies, mean_and_noise
from fastmapping.concepts.scoring import SCORES
from fastmapping.concepts.settings import ConceptSettings
from fastmapping.concepts.trials import Cases

NOISES = tuple(f"{score}_noise" for score in SCORES)
COLUMNS = ("concept", "sweep", "setting", "draw", "number", *SCORES, *NOISES, "trials")

Row = tuple[Any, ...]  # as in COLUMNS


@dataclass(frozen=True)
class LabelledCode:
    """A test set as one encoder sees it."""

    encodings: np.ndarray
    concepts: list[Cases]
    groups: np.ndarray  # For each frame, the independently sampled unit that it belongs to.
    answers: dict[str, np.ndarray] | None = None  # A classifier's own answers, by concept.


@dataclass(frozen=True)
class Draw:
    kind: str  # "estimate", "bootstrap" or "permutation"
    number: int  # It counts within its kind.
    place: int  # It counts over all draws, from 1.
    concepts: list[Cases]

    def trials(self, settings: ConceptSettings) -> int:
        return settings.trials if self.kind == "estimate" else settings.trials_per_resample

    def row(self, concept: str, sweep: str, setting: float | str, scores: np.ndarray) -> Row:
        """Average the scores [trial, score] over the trials."""
        label = setting if isinstance(setting, str) else f"{setting:g}"
        means, noise = mean_and_noise(scores)
        return concept, sweep, label, self.kind, self.number, *means, *noise.round(5), len(scores)


def all_draws(
    concepts: list[Cases], groups: np.ndarray, settings: ConceptSettings
) -> Iterator[Draw]:
    """Yield the estimate, then the bootstrap samples, and then the permutations."""
    yield Draw("estimate", 0, 1, concepts)
    resamples = bootstrap_copies(groups, settings.resamples, settings.seed)
    for number, copies in enumerate(resamples, start=1):
        yield Draw("bootstrap", number, 1 + number, [each.repeated(copies) for each in concepts])
    rng = np.random.default_rng([settings.seed, 0])
    for number in range(1, settings.permutations + 1):
        place = 1 + settings.resamples + number
        yield Draw("permutation", number, place, [each.permuted(rng) for each in concepts])
