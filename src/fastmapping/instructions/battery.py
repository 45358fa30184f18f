"""Puts a learner through the three experiments, as people were."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping._runtime.user_code import blaming
from fastmapping.instructions.assignment import Assignment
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
    """Its responses, and the log-likelihood of people's by unit if it gives probabilities."""
    rng = np.random.default_rng(seed)
    return simulate(learner, participants, rng, name), score_people(learner, people, folds, rng)


def score_people(
    learner: Learner, people: list[Response], folds: int, rng: np.random.Generator
) -> pd.DataFrame:
    if people and isinstance(learner, ProbabilisticLearner):
        return held_out_nats(predict_people(learner, sittings(people), rng), folds)
    return no_nats()


def simulate(
    learner: Learner, participants: int, rng: np.random.Generator, name: str = "learner"
) -> list[Response]:
    return [each for done in simulations(learner, participants, rng, name) for each in done]


def simulations(
    learner: Learner,
    participants: int,
    rng: np.random.Generator,
    name: str,
    faults: list[Invalid] | None = None,
) -> Iterator[list[Response]]:
    """Each participant's responses, as they finish."""
    progress = Progress(name, participants, "simulated participants")
    for participant in range(participants):
        yield take_part([(task, learner) for task in TASKS], participant, rng, faults)
        progress.update(participant + 1)


def take_part(
    plan: Iterable[tuple[Task, Learner]],
    participant: int,
    rng: np.random.Generator,
    faults: list[Invalid] | None = None,
) -> list[Response]:
    """One simulated participant. Words and colours are drawn anew, and so is the queries' order.

    `faults` collects the reason for each invalid answer.
    """
    curriculum, responses = Assignment.draw(1, rng), []
    for task, learner in plan:
        assignment = curriculum if task.experiment == 1 else Assignment.draw(task.experiment, rng)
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
    """Each token's probability. Fresh colours also undo the authors' relabelling of unused ones."""

    def predict(sitting: Sitting) -> Sequence[Any]:
        assignment = Assignment.draw(sitting.task.experiment, rng)
        shown, given = assignment.apply(sitting.task), map(assignment.rename, sitting.responses)
        with blaming(f"{type(learner).__name__}.log_probabilities failed"):
            logs = learner.log_probabilities(shown.study, shown.queries, shown.pool, tuple(given))
            return [np.asarray(each, float) for each in logs]

    return token_table(predict, people)
