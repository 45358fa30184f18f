"""Draws a participant's plan: their words, colours and orders. It is drawn once and stored."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

import numpy as np
from pydantic import BaseModel

from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import COLOURS, PRIMITIVES, Task

T = TypeVar("T")
Experiment = Literal[1, 2, 3]
CYCLES = 3
# The authors did not release Experiment 2's catch trials, so these are ours. As in the paper, no
# two words in a catch trial share a meaning.
CATCH_TRIALS = (
    Task(2, "catch 1", PRIMITIVES[:2], (PRIMITIVES[0].instruction,), COLOURS[:2]),
    Task(2, "catch 2", PRIMITIVES[:3], (PRIMITIVES[1].instruction,), COLOURS[:6]),
)


class Block(BaseModel):
    """One stage or trial, with its items in the order in which they are shown.

    The items are in the names that tables use. `shown_as` maps those to the participant's.
    """

    task: str
    shown_as: dict[str, str]
    pool: Words
    study: list[Item]
    cycles: list[list[Words]] = []  # Each cycle lists the study items that are covered in turn.
    asked: list[Words]  # An instruction that is also a study item is a catch trial.


class Plan(BaseModel):
    """Everything that is left to chance for one participant in one experiment."""

    experiment: Experiment
    practice: Words  # These are the circles that the participant copies for practice.
    blocks: list[Block]
    # A plan from a database of format 1 or 2 lacks the next two, and has the paper's stimuli.
    practice_pool: Words = tuple(sorted(COLOURS[:6]))
    answers: list[Item] = list(stimuli.TEST)  # These are the test items of Experiment 1.


def draw_plan(experiment: Experiment, rng: np.random.Generator, design: Design = PAPER) -> Plan:
    """Draw a new participant's plan for an experiment."""
    if experiment == 1:
        *functions, last = design.curriculum
        assignment = Assignment.draw(1, rng, design)
        functions = _shuffled(functions, rng) if "stages" in design.shuffle else functions
        blocks = [_stage(task, assignment, 1, rng) for task in functions]
        blocks.append(_stage(last, assignment, 2, rng))
    else:
        tasks = (*stimuli.BIAS_TRIALS, *CATCH_TRIALS) if experiment == 2 else (stimuli.FREE_FORM,)
        blocks = [_trial(task, design, rng) for task in _shuffled(tasks, rng)]
    pool = tuple(sorted(design.drawn_from(3)[1]))
    return Plan(
        experiment=experiment,
        practice=tuple(_shuffled(pool, rng)[:3]),
        blocks=blocks,
        practice_pool=pool,
        answers=[Item(*each) for each in design.answers.items() if experiment == 1],
    )


def right_answers(
    experiment: int, study: Sequence[Item], tested: Mapping[Words, Words]
) -> dict[Words, Words]:
    """Return the meaning of each instruction that has a right answer.

    The study items always have one. Of the other instructions, only those of Experiment 1 do, and
    `tested` gives them.
    """
    return dict(study) | (dict(tested) if experiment == 1 else {})


def _stage(task: Task, assignment: Assignment, catches: int, rng: np.random.Generator) -> Block:
    primitives = [item for item in task.study if len(item.instruction) == 1]
    examples = [item for item in task.study if item not in primitives]
    covered = [item.instruction for item in examples]
    return Block(
        task=task.name,
        shown_as=assignment.shown_as,
        pool=task.pool,
        # Without shuffling, the primitive that is only ever shown alone would always come last.
        study=[*_shuffled(primitives, rng), *examples],
        cycles=[_shuffled(covered, rng) for _ in range(CYCLES)],
        asked=_shuffled([*task.queries, *_shuffled(covered, rng)[:catches]], rng),
    )


def _trial(task: Task, design: Design, rng: np.random.Generator) -> Block:
    return Block(
        task=task.name,
        shown_as=Assignment.draw(task.experiment, rng, design).shown_as,
        pool=task.pool,
        study=_shuffled(task.study, rng),
        asked=_shuffled(task.queries, rng),
    )


def _shuffled(things: Sequence[T], rng: np.random.Generator) -> list[T]:
    return [things[n] for n in rng.permutation(len(things))]
