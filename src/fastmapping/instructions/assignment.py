"""Assigns the random words and colours that a participant sees."""

from dataclasses import dataclass, replace

import numpy as np

from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import Task


@dataclass(frozen=True)
class Assignment:
    """Maps each word and colour of the tables to the one that a participant sees."""

    shown_as: dict[str, str]

    @classmethod
    def draw(
        cls, experiment: int, rng: np.random.Generator, design: Design = PAPER
    ) -> "Assignment":
        """Draw a random assignment from the words and colours of an experiment."""
        shown_as: dict[str, str] = {}
        kinds = ("words", "colours"), design.roles(experiment), design.drawn_from(experiment)
        for kind, roles, names in zip(*kinds, strict=True):
            if experiment != 1 or kind in design.shuffle:
                shown_as |= zip(
                    roles, (names[n] for n in rng.permutation(len(names))), strict=False
                )
            else:
                written = cls.as_written(experiment, design).shown_as
                shown_as |= {role: written[role] for role in roles if role in written}
        return cls(shown_as)

    @classmethod
    def as_written(cls, experiment: int, design: Design) -> "Assignment":
        """Return the assignment that shows the words and colours as the design lists them."""
        if experiment == 1 and design.likeness:
            return cls({role: name for name, role in design.likeness.names.items()})
        kinds = zip(design.roles(experiment), design.drawn_from(experiment), strict=True)
        return cls({role: name for kind in kinds for role, name in zip(*kind, strict=False)})

    def rename(self, names: Words) -> Words:
        """Translate the tables' words or colours into the participant's."""
        return tuple(self.shown_as[name] for name in names)

    def undo(self, names: Words) -> Words:
        """Translate the participant's words or colours back into the tables'."""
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
