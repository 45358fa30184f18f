"""The workflow's jobs for people and for the learners that it does not train.

Each writes responses, and the log-likelihood of people's by unit: that table is empty when their
data is not at hand, or when a learner gives no probabilities.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping._runtime.progress import Progress
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.designs.fresh import with_fresh_words
from fastmapping.instructions.examination import Examination
from fastmapping.instructions.generate import numbered_episode
from fastmapping.instructions.journal import open_journal
from fastmapping.instructions.learners.protocol import ask, load_learner
from fastmapping.instructions.responses import read_responses, sittings, write_responses
from fastmapping.instructions.yardsticks import yardsticks


def run_learner(
    learner: str,
    participants: int,
    folds: int,
    seed: int,
    responses: Path,
    nats: Path,
    people: Path | None = None,
    arguments: dict[str, Any] | None = None,
    fresh: bool = False,
) -> None:
    """With `fresh`, the learner gets made-up words in place of the paper's."""
    model, rng = load_learner(learner, arguments), np.random.default_rng(seed)
    with open_journal(None) as journal:
        design = with_fresh_words(PAPER, rng) if fresh else PAPER
        run = Examination(model, learner, design, rng, journal)
        run.simulate(participants)
        run.score(read_responses(people) if people else [], folds)
    write_responses(responses, run.responses)
    write_table(nats, run.nats)


def score_yardsticks(people: Path, folds: int, nats: Path) -> None:
    write_table(nats, yardsticks(list(sittings(read_responses(people))), folds))


def solve_episodes(learner: str, count: int, seed: int, scores: Path) -> None:
    """Whether the learner gets each query of each random episode right."""
    model, rows, progress = load_learner(learner), [], Progress(learner, count, "episodes")
    rng = np.random.default_rng(seed)
    for number in range(count):
        episode = numbered_episode(seed, number)
        given = ask(model, episode.study, episode.queries, episode.pool, rng)
        assert episode.grammar
        primitives = {rule.pattern[0] for rule in episode.grammar.rules if len(rule.pattern) == 1}
        rows += [
            (number, not primitives.issuperset(item.instruction), each == item.response)
            for each, item in zip(given, episode.test, strict=True)
        ]
        progress.update(number + 1)
    write_table(scores, pd.DataFrame(rows, columns=["episode", "has_function", "right"]))
