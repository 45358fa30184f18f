"""Wraps the full-size networks as learners. Each call trains a new network on the study items."""

import numpy as np

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.rnn.ensemble import Ensemble

PASSES, MOST_PRESENTATIONS = 100, 100_000


class Lstm:
    """The `lstm` learner, which has two layers and no attention."""

    architecture = "lstm"

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        instructions = [*(item.instruction for item in study), *queries]
        network = Ensemble(ARCHITECTURES[self.architecture], instructions, pool, [rng])
        network.train(study, min(PASSES * len(study), MOST_PRESENTATIONS), name=self.architecture)
        return network.respond(queries)[0]


class Attention(Lstm):
    """The `attention` learner, which has one layer and additive attention."""

    architecture = "attention"
