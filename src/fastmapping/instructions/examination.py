"""Runs the battery in small steps, each of which is noted in a journal."""

from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.progress import Progress
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.battery import log_probabilities, take_part
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.journal import Journal, open_journal
from fastmapping.instructions.learners.protocol import Invalid, Learner, ProbabilisticLearner
from fastmapping.instructions.likelihood import held_out_nats, no_nats, token_table
from fastmapping.instructions.responses import Response, Sitting, sittings

FOLDS = 10


@dataclass
class Examination:
    """One learner's way through the battery. If a step fails, it holds what was finished.

    A step that the journal has is replayed, along with the state of the generator after it. So a
    run that was stopped and resumed gives what an unbroken run gives.
    """

    learner: Learner
    name: str
    design: Design
    rng: np.random.Generator
    journal: Journal
    finished: list[list[Response]] = field(default_factory=list)  # by simulated participant
    faults: list[str] = field(default_factory=list)  # the first of each simulated participant
    nats: pd.DataFrame = field(default_factory=no_nats)

    @property
    def responses(self) -> list[Response]:
        return [each for given in self.finished for each in given]

    def simulated_before(self, participants: int) -> int:
        """Count how many of the first participants the journal holds."""
        return sum(f"participant {number}" in self.journal for number in range(participants))

    def simulate(self, participants: int) -> None:
        before = self.simulated_before(participants)
        progress = Progress(self.name, participants, "simulated participants", before)
        for number in range(participants):
            step = self.journal.recall(f"participant {number}", self._next_participant)
            self.rng.bit_generator.state = step["generator"]
            self.faults += step["faults"]
            rows = step["responses"]  # JSON has turned their tuples into lists.
            self.finished.append([Response(*row[:2], *map(tuple, row[2:])) for row in rows])
            if number >= before:
                progress.update(number + 1)

    def score(self, people: list[Response], folds: int = FOLDS) -> None:
        """Work out the log-likelihood of people's responses, if the learner gives one.

        Its lapse is cross-validated in `folds` folds.
        """
        if people and isinstance(self.learner, ProbabilisticLearner):
            self.nats = held_out_nats(self.tokens(self.learner, list(sittings(people))), folds)

    def tokens(self, learner: ProbabilisticLearner, pages: list[Sitting]) -> pd.DataFrame:
        """Score each token of people's pages.

        The learner sees newly drawn colours, which also undoes the authors' relabelling of the
        unused ones.
        """
        progress, done = Progress(self.name, len(pages), "pages of people scored"), count(1)

        def predict(sitting: Sitting) -> Any:
            assignment = Assignment.draw(sitting.task.experiment, self.rng, self.design)
            work = partial(log_probabilities, learner, sitting, assignment)
            logs = self.journal.recall(f"{sitting} {assignment}", work)
            progress.update(next(done))
            return logs

        return token_table(predict, pages)

    def _next_participant(self) -> dict[str, Any]:
        plan, faults = (
            [(task, self.learner) for task in self.design.tasks.values()],
            list[Invalid](),
        )
        responses = take_part(plan, len(self.finished), self.rng, faults, self.design)
        return {
            "responses": responses,
            "faults": [fault.reason for fault in faults[:1]],
            "generator": self.rng.bit_generator.state,
        }


def simulate(
    learner: Learner, participants: int, rng: np.random.Generator, name: str = "learner"
) -> list[Response]:
    """Return the responses of this many simulated participants, who get the paper's design."""
    with open_journal(None) as journal:
        run = Examination(learner, name, PAPER, rng, journal)
        run.simulate(participants)
    return run.responses
