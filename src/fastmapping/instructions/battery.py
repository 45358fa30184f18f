"""Puts a learner through the paper's three experiments, in the same way as people."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from fastmapping._runtime.user_code import blaming
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.learners.protocol import (
    Invalid,
    Learner,
    ProbabilisticLearner,
    answers,
)
from fastmapping.instructions.responses import INVALID, Response, Sitting, responses_to
from fastmapping.instructions.stimuli import Task


def take_part(
    plan: Iterable[tuple[Task, Learner]],
    participant: int,
    rng: np.random.Generator,
    faults: list[Invalid] | None = None,
    design: Design = PAPER,
) -> list[Response]:
    """Simulate one participant, with newly drawn words, colours and orders of queries.

    Args:
        plan: Each task, with the learner that answers it.
        participant: The participant's number.
        rng: The generator for all random choices.
        faults: If given, the reason for each invalid answer is appended to this list.
        design: The design whose words and colours the learner sees.

    Returns:
        The responses, translated back into the names that tables use.
    """
    curriculum, responses = Assignment.draw(1, rng, design), []
    for task, learner in plan:
        assignment = (
            curriculum if task.experiment == 1 else Assignment.draw(task.experiment, rng, design)
        )
        order = rng.permutation(len(task.queries))
        task = replace(task, queries=tuple(task.queries[n] for n in order))
        shown = assignment.apply(task)
        given = answers(learner, shown.study, shown.queries, shown.pool, rng)
        symbols = (
            INVALID if isinstance(each, Invalid) else assignment.undo(each) for each in given
        )
        responses += responses_to(task, participant, symbols)
        if faults is not None:
            faults += (each for each in given if isinstance(each, Invalid))
    return responses


def log_probabilities(
    learner: ProbabilisticLearner, sitting: Sitting, assignment: Assignment
) -> list[Any]:
    """Return the learner's scores for the tokens of each response, under one assignment."""
    shown, given = assignment.apply(sitting.task), map(assignment.rename, sitting.responses)
    with blaming(f"{type(learner).__name__}.log_probabilities failed"):
        logs = learner.log_probabilities(shown.study, shown.queries, shown.pool, tuple(given))
        return [np.asarray(each, float).tolist() for each in logs]
