"""Puts a learner through the paper's three experiments, in the same way as people."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping._runtime.user_code import blaming
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.learners.protocol import (
    Invalid,
    Learner,
    ProbabilisticLearner,
    answers,
)
from fastmapping.instructions.likelihood import held_out_nats, no_nats, token_table
from fastmapping.instructions.responses import INVALID, Response, Sitting, responses_to, sittings
from fastmapping.instructions.stimuli import TASKS, Task


def examine(
    learner: Learner, name: str, participants: int, folds: int, seed: int, people: list[Response]
) -> tuple[list[Response], pd.DataFrame]:
    """Simulate participants with a learner, and score how well it predicts people.

    Args:
        learner: The learner to examine.
        name: Its name in the progress line.
        participants: The number of participants to simulate.
        folds: The number of folds in which the lapse is cross-validated.
        seed: The seed of all random choices.
        people: The responses of people. The list may be empty.

    Returns:
        The simulated responses, and the table that `score_people` gives.
    """
    rng = np.random.default_rng(seed)
    return simulate(learner, participants, rng, name), score_people(learner, people, folds, rng)


def score_people(
    learner: Learner, people: list[Response], folds: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the log-likelihood of people's responses, for each item or participant.

    The table is empty if there are no responses, or if the learner gives no probabilities.
    """
    if people and isinstance(learner, ProbabilisticLearner):
        return held_out_nats(predict_people(learner, sittings(people), rng), folds)
    return no_nats()


def simulate(
    learner: Learner, participants: int, rng: np.random.Generator, name: str = "learner"
) -> list[Response]:
    """Return the responses of this many simulated participants, in one list."""
    progress, responses = Progress(name, participants, "simulated participants"), []
    for participant in range(participants):
        responses += take_part([(task, learner) for task in TASKS], participant, rng)
        progress.update(participant + 1)
    return responses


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


def predict_people(
    learner: ProbabilisticLearner, people: Iterable[Sitting], rng: np.random.Generator
) -> pd.DataFrame:
    """Return the probability that the learner gives to each token of people's responses.

    The learner sees newly drawn colours. That also undoes the authors' relabelling of the unused
    ones.
    """

    def predict(sitting: Sitting) -> Sequence[Any]:
        return log_probabilities(learner, sitting, Assignment.draw(sitting.task.experiment, rng))

    return token_table(predict, people)


def log_probabilities(
    learner: ProbabilisticLearner, sitting: Sitting, assignment: Assignment
) -> list[Any]:
    """Return the learner's scores for the tokens of each response, under one assignment."""
    shown, given = assignment.apply(sitting.task), map(assignment.rename, sitting.responses)
    with blaming(f"{type(learner).__name__}.log_probabilities failed"):
        logs = learner.log_probabilities(shown.study, shown.queries, shown.pool, tuple(given))
        return [np.asarray(each, float).tolist() for each in logs]
