"""Defines a design: the words, colours, grammar and stages that make up a study's stimuli.

Each participant sees the words and colours in other roles, so tables need one fixed set of names.
Those are the paper's wherever the paper has the same item, which lets us compare responses item by
item. That is always so in Experiments 2 and 3, which have no grammar. In Experiment 1 it is so if
the design is the paper's in other words. Otherwise tables use the design's own names.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from fastmapping.instructions import stimuli
from fastmapping.instructions.designs.likeness import Likeness, find_likeness
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Grammar, Words
from fastmapping.instructions.stimuli import Task

Shuffled = Literal["words", "colours", "stages"]
# Experiment 3 needs this many of the paper's words and colours.
FEWEST_WORDS, FEWEST_COLOURS = 7, 6
NOT_COMPARED = (
    "Experiment 1 is not compared with the paper's participants, because its items or its pool "
    "differ from the paper's in more than their names."
)


class Stage(NamedTuple):
    """The instructions that one stage of Experiment 1 shows, and those that it asks."""

    name: str
    study: tuple[Words, ...]
    test: tuple[Words, ...]


@dataclass(frozen=True)
class Design:
    """The content of a stimuli file. docs/stimuli.md describes each field."""

    words: Words
    more_words: Words
    colours: Words
    more_colours: Words
    shades: dict[str, str]  # This gives each colour as #rrggbb.
    grammar: Grammar
    stages: tuple[Stage, ...]
    shuffle: frozenset[Shuffled]

    @cached_property
    def as_written(self) -> tuple[Task, ...]:
        """The stages of Experiment 1 with their answers, in the design's own names."""
        return tuple(
            Task(
                1, name, tuple(Item(each, self.answer(each)) for each in study), test, self.colours
            )
            for name, study, test in self.stages
        )

    @cached_property
    def likeness(self) -> Likeness | None:
        """The renaming that gives the paper's Experiment 1, or None if there is none."""
        return find_likeness(self.as_written, self.answer)

    @cached_property
    def curriculum(self) -> tuple[Task, ...]:
        """The stages of Experiment 1, in the names that tables use."""
        # With its prefix, no stage can be mistaken for one of the paper's tasks or measures.
        names = self.likeness.stages if self.likeness else {}
        return tuple(
            Task(
                1,
                names.get(task.name, f"stage {task.name}"),
                tuple(Item(*map(self.in_tables, item)) for item in task.study),
                tuple(map(self.in_tables, task.queries)),
                self.roles(1)[1],
            )
            for task in self.as_written
        )

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """The tasks of all three experiments, in order, by their names in tables."""
        tasks = (*self.curriculum, *stimuli.BIAS_TRIALS, stimuli.FREE_FORM)
        return {task.name: task for task in tasks}

    @cached_property
    def answers(self) -> dict[Words, Words]:
        """The meaning of each test item of Experiment 1, in the names that tables use."""
        tested = (query for stage in self.stages for query in stage.test)
        return {self.in_tables(query): self.in_tables(self.answer(query)) for query in tested}

    @cached_property
    def unreversed(self) -> dict[Words, Words]:
        """For each test item that swaps two arguments, their meanings in the input's order."""
        found = {}
        for query in (query for stage in self.stages for query in stage.test):
            rule = next(rule for rule in self.grammar.rules if rule.match(query) is not None)
            arguments = rule.match(query) or {}
            if len(arguments) == 2 and rule.template == tuple(arguments)[::-1]:
                first, second = map(self.answer, arguments.values())
                found[self.in_tables(query)] = self.in_tables(first + second)
        return found

    def answer(self, instruction: Words) -> Words:
        """Return the colours that an instruction means, in the design's own names."""
        meaning = self.grammar.interpret(instruction)
        assert meaning is not None, instruction
        return meaning

    def in_tables(self, names: Words) -> Words:
        """Translate the design's own words or colours of Experiment 1 into those of tables."""
        return tuple(self.likeness.names[name] for name in names) if self.likeness else names

    def roles(self, experiment: int) -> tuple[Words, Words]:
        """Return the words and the colours in which tables give an experiment."""
        if experiment != 1:
            return stimuli.WORDS, stimuli.COLOURS
        return (stimuli.WORDS, stimuli.COLOURS[:6]) if self.likeness else (self.words, self.colours)

    def drawn_from(self, experiment: int) -> tuple[Words, Words]:
        """Return the words and the colours that participants may see in an experiment."""
        words, colours = self.words + self.more_words, self.colours + self.more_colours
        if experiment == 3:
            words = words[: max(len(self.words), FEWEST_WORDS)]
            colours = colours[: max(len(self.colours), FEWEST_COLOURS)]
        return (self.words, self.colours) if experiment == 1 else (words, colours)

    def describe(self) -> str:
        if self == PAPER:
            return "the paper's"
        if self.likeness:
            return "your own, with the paper's items"
        stages, items = len(self.stages), sum(len(stage.test) for stage in self.stages)
        return (
            f"your own, with other items than the paper's (stages: {stages}, test items: {items})"
        )


_SHADES = ("#d7191c", "#1a8f3c", "#1f3fd0", "#f5df20", "#3fd3d8", "#9b3fc0", "#ff9420", "#6b4423")
PAPER = Design(
    words=stimuli.WORDS[:9],
    more_words=stimuli.WORDS[9:],
    colours=stimuli.COLOURS[:6],
    more_colours=stimuli.COLOURS[6:],
    shades=dict(zip(stimuli.COLOURS, _SHADES, strict=True)),
    grammar=stimuli.GRAMMAR,
    stages=tuple(
        Stage(task.name, tuple(item.instruction for item in task.study), task.queries)
        for task in stimuli.CURRICULUM
    ),
    shuffle=frozenset(get_args(Shuffled)),
)
