"""The full-size networks as learners: each call trains a new one on the study items."""

import numpy as np

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.rnn.ensemble import Ensemble

PASSES, MOST_PRESENTATIONS = 100, 100_000


class Lstm:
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
    architecture = "attention"
