"""Trains and queries several networks at once, which differ only in their seed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fastmapping._runtime.checkpoint import Checkpoint
from fastmapping._runtime.progress import Progress
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.rnn import architectures
from fastmapping.instructions.rnn.architectures import Architecture
from fastmapping.instructions.rnn.network import END, PAD, Seq2Seq
from fastmapping.instructions.rnn.stacked import set_gradients

LONGEST_RESPONSE = 20  # A response may also be twice as long as the longest one that was studied.
ROWS_AT_ONCE = 512


class Ensemble:
    """One network for each random generator, stacked into a single model.

    Each network draws only from its own generator, so it does not depend on the others.

    Args:
        design: The architecture of every network.
        instructions: All instructions that the networks will see. They fix the vocabulary.
        pool: The symbols that a response may use.
        rngs: One generator for each network.
    """

    def __init__(
        self,
        design: Architecture,
        instructions: Iterable[Words],
        pool: Words,
        rngs: Sequence[np.random.Generator],
    ) -> None:
        # Adam's moments decay into denormal numbers, with which a processor is slow.
        torch.set_flush_denormal(True)
        self.words = sorted({word for instruction in instructions for word in instruction})
        self.pool, self.rngs, self.longest = pool, rngs, LONGEST_RESPONSE
        self.network = Seq2Seq(design, len(self.words) + 1, len(pool) + 1, rngs)

    def train(
        self,
        study: Sequence[Item],
        updates: int,
        batch: int = 1,
        name: str = "",
        checkpoints: Path | None = None,
    ) -> None:
        """Train every network on the study items.

        Args:
            study: The items to learn. If there are none, nothing happens.
            updates: The number of gradient steps.
            batch: The number of items in each step. They are drawn with replacement.
            name: The name in the progress line. With no name, no progress is shown.
            checkpoints: Where to keep checkpoints, so that interrupted training can resume.
        """
        if not study:
            return
        words, targets = self._tokens(*zip(*study, strict=True))
        self.longest = max(self.longest, 2 * targets.shape[1])
        weights = torch.nn.Module()
        for n, each in enumerate(p for layer in self.network.layers for p in layer.parameters):
            weights.register_buffer(str(n), each)
        optimiser = torch.optim.Adam(weights.buffers(), architectures.LEARNING_RATE, fused=True)
        checkpoint = Checkpoint(checkpoints, weights, optimiser) if checkpoints else None
        done = 0
        if checkpoint and (saved := checkpoint.restore()):
            done = saved["done"]
            for rng, state in zip(self.rngs, saved["rngs"], strict=True):
                rng.bit_generator.state = state
        progress = Progress(name, updates, "updates", done)
        for update in range(done + 1, updates + 1):
            rows, forced, noise = self._draw(len(study), batch, words.shape[1] + targets.shape[1])
            guesses = self.network(words[rows], targets[rows], forced, noise)
            loss = -_of_targets(guesses, targets[rows]).sum() / batch
            set_gradients(loss, self.network.layers, architectures.MAX_GRADIENT_NORM)
            optimiser.step()
            if name:
                progress.update(update, loss=loss.item() / len(self.rngs))
            if checkpoint and (checkpoint.due() or update == updates):
                checkpoint.save(
                    {"done": update, "rngs": [r.bit_generator.state for r in self.rngs]}
                )

    @torch.no_grad()
    def respond(self, queries: Sequence[Words]) -> list[list[Words]]:
        """Return each network's response to each query, by greedy decoding."""
        responses: list[list[Words]] = [[] for _ in self.rngs]
        for start in range(0, len(queries), ROWS_AT_ONCE):
            some = queries[start : start + ROWS_AT_ONCE]
            guesses, _ = self._run(some, [self.pool[:1] * (self.longest - 1)] * len(some), False)
            for given, rows in zip(responses, guesses.argmax(-1).tolist(), strict=True):
                ends = ([*row, END].index(END) for row in rows)
                given += [
                    tuple(self.pool[token - 1] for token in row[:end])
                    for row, end in zip(rows, ends, strict=True)
                ]
        return responses

    @torch.no_grad()
    def log_probabilities(
        self, queries: Sequence[Words], responses: Sequence[Words]
    ) -> list[np.ndarray]:
        """Return the log-probability of each token, given all tokens before it.

        The model is a mixture: one network is picked at random, and gives all of the responses.
        """
        by_network = _of_targets(*self._run(queries, responses, True)).double()
        lengths = [len(response) + 1 for response in responses]
        tokens = torch.cat([by_network[:, n, :length] for n, length in enumerate(lengths)], 1)
        prefixes = tokens.cumsum(1).logsumexp(0).numpy() - np.log(len(self.rngs))
        return np.split(np.diff(prefixes, prepend=0), np.cumsum(lengths)[:-1])

    def _run(
        self, queries: Sequence[Words], responses: Sequence[Words], forced: bool
    ) -> tuple[Tensor, Tensor]:
        words, targets = (
            t.expand(len(self.rngs), -1, -1) for t in self._tokens(queries, responses)
        )
        return self.network(words, targets, torch.tensor(forced)), targets

    def _draw(self, items: int, batch: int, steps: int) -> tuple[Tensor, Tensor, Tensor]:
        """Draw one update's items, its choices of teacher forcing and its dropout masks."""
        design = self.network.design
        rows = [rng.integers(items, size=batch) for rng in self.rngs]
        forced = [rng.random(batch) < architectures.TEACHER_FORCING for rng in self.rngs]
        shape = (steps, design.layers + 1, batch, design.width)
        kept = np.stack([rng.random(shape, np.float32) >= design.dropout for rng in self.rngs], 2)
        noise = torch.from_numpy(kept) / (1 - design.dropout)
        return torch.from_numpy(np.array(rows)), torch.from_numpy(np.array(forced)), noise

    def _tokens(
        self, queries: Sequence[Words], responses: Sequence[Words]
    ) -> tuple[Tensor, Tensor]:
        def padded(sequences: Sequence[Words], names: Sequence[str], side: str) -> Tensor:
            number = {name: n for n, name in enumerate(names, 1)}
            rows = [torch.tensor([*map(number.__getitem__, each), END]) for each in sequences]
            return torch.nn.utils.rnn.pad_sequence(rows, True, PAD, side)

        return padded(queries, self.words, "left"), padded(responses, self.pool, "right")


def _of_targets(guesses: Tensor, targets: Tensor) -> Tensor:
    """Return the log-probability of each target token, and 0 for padding."""
    targets = targets[..., : guesses.shape[2]]
    return guesses.gather(-1, targets.clamp(min=END)[..., None])[..., 0] * (targets != PAD)
