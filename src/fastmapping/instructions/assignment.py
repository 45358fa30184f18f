"""The words and colours that one participant gets in place of the paper's."""

from dataclasses import dataclass, replace

import numpy as np

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import COLOURS, WORDS, Task

DRAWN_FROM = {1: (9, 6), 2: (20, 8), 3: (9, 6)}  # words and colours, by experiment


@dataclass(frozen=True)
class Assignment:
    shown_as: dict[str, str]

    @classmethod
    def draw(cls, experiment: int, rng: np.random.Generator) -> "Assignment":
        shown_as: dict[str, str] = {}
        for names, count in zip((WORDS, COLOURS), DRAWN_FROM[experiment], strict=True):
            shown_as |= zip(names, (names[n] for n in rng.permutation(count)), strict=False)
        return cls(shown_as)

    def rename(self, names: Words) -> Words:
        return tuple(self.shown_as[name] for name in names)

    def undo(self, names: Words) -> Words:
        original = {shown: name for name, shown in self.shown_as.items()}
        return tuple(original[name] for name in names)

    def apply(self, task: Task) -> Task:
        return replace(
            task,
            study=tuple(Item(*map(self.rename, item)) for item in task.study),
            queries=tuple(map(self.rename, task.queries)),
            pool=tuple(sorted(self.rename(task.pool))),  # so that a place says nothing
        )
