"""Draws a participant's plan: their words, colours and orders. It is drawn once and stored."""

from collections.abc import Sequence
from typing import Literal, TypeVar

import numpy as np
from pydantic import BaseModel

from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import COLOURS, PRIMITIVES, Task

T = TypeVar("T")
Experiment = Literal[1, 2, 3]
CYCLES = 3
PRACTICE_POOL = tuple(sorted(COLOURS[:6]))
# The authors did not release Experiment 2's catch trials, so these are ours. As in the paper, no
# two words in a catch trial share a meaning.
CATCH_TRIALS = (
    Task(2, "catch 1", PRIMITIVES[:2], (PRIMITIVES[0].instruction,), COLOURS[:2]),
    Task(2, "catch 2", PRIMITIVES[:3], (PRIMITIVES[1].instruction,), COLOURS[:6]),
)
TASK_NAMED = stimuli.TASK_NAMED | {trial.name: trial for trial in CATCH_TRIALS}


class Block(BaseModel):
    """One stage or trial, with its items in the order in which they are shown.

    The items are in the paper's words and colours. `shown_as` maps those to the participant's.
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


def draw_plan(experiment: Experiment, rng: np.random.Generator) -> Plan:
    """Draw a new participant's plan for an experiment."""
    if experiment == 1:
        *functions, last = stimuli.CURRICULUM
        assignment = Assignment.draw(1, rng)
        blocks = [_stage(task, assignment, 1, rng) for task in _shuffled(functions, rng)]
        blocks.append(_stage(last, assignment, 2, rng))
    else:
        tasks = (*stimuli.BIAS_TRIALS, *CATCH_TRIALS) if experiment == 2 else (stimuli.FREE_FORM,)
        blocks = [_trial(task, rng) for task in _shuffled(tasks, rng)]
    practice = tuple(_shuffled(PRACTICE_POOL, rng)[:3])
    return Plan(experiment=experiment, practice=practice, blocks=blocks)


def right_answers(experiment: int, study: Sequence[Item]) -> dict[Words, Words]:
    """Return the meaning of each instruction that has a right answer.

    The study items always have one. Of the other instructions, only those of Experiment 1 do.
    """
    return dict(study) | (dict(stimuli.TEST) if experiment == 1 else {})


def _stage(task: Task, assignment: Assignment, catches: int, rng: np.random.Generator) -> Block:
    examples = [item for item in task.study if item not in PRIMITIVES]
    covered = [item.instruction for item in examples]
    return Block(
        task=task.name,
        shown_as=assignment.shown_as,
        pool=task.pool,
        # Without shuffling, the primitive that is only ever shown alone would always come last.
        study=[*_shuffled(PRIMITIVES, rng), *examples],
        cycles=[_shuffled(covered, rng) for _ in range(CYCLES)],
        asked=_shuffled([*task.queries, *_shuffled(covered, rng)[:catches]], rng),
    )


def _trial(task: Task, rng: np.random.Generator) -> Block:
    return Block(
        task=task.name,
        shown_as=Assignment.draw(task.experiment, rng).shown_as,
        pool=task.pool,
        study=_shuffled(task.study, rng),
        asked=_shuffled(task.queries, rng),
    )


def _shuffled(things: Sequence[T], rng: np.random.Generator) -> list[T]:
    return [things[n] for n in rng.permutation(len(things))]
