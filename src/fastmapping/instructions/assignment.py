"""Assigns the random words and colours that a participant sees in place of the paper's."""

from dataclasses import dataclass, replace

import numpy as np

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import COLOURS, WORDS, Task

# For each experiment, these are the numbers of words and of colours to draw from.
DRAWN_FROM = {1: (9, 6), 2: (20, 8), 3: (9, 6)}


@dataclass(frozen=True)
class Assignment:
    """Maps each of the paper's words and colours to the one that a participant sees."""

    shown_as: dict[str, str]

    @classmethod
    def draw(cls, experiment: int, rng: np.random.Generator) -> "Assignment":
        """Draw a random assignment from the words and colours of an experiment."""
        shown_as: dict[str, str] = {}
        for names, count in zip((WORDS, COLOURS), DRAWN_FROM[experiment], strict=True):
            shown_as |= zip(names, (names[n] for n in rng.permutation(count)), strict=False)
        return cls(shown_as)

    def rename(self, names: Words) -> Words:
        """Translate the paper's words or colours into the participant's."""
        return tuple(self.shown_as[name] for name in names)

    def undo(self, names: Words) -> Words:
        """Translate the participant's words or colours back into the paper's."""
        original = {shown: name for name, shown in self.shown_as.items()}
        return tuple(original[name] for name in names)

    def apply(self, task: Task) -> Task:
        """Return the task as the participant sees it."""
        return replace(
            task,
            study=tuple(Item(*map(self.rename, item)) for item in task.study),
            queries=tuple(map(self.rename, task.queries)),
            # The pool is sorted, so that its order gives no hint.
            pool=tuple(sorted(self.rename(task.pool))),
        )
