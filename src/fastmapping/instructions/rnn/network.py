"""An LSTM encoder and decoder that computes several independent networks at once.

A tensor of tokens has the shape [network, row, step].
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot

from fastmapping.instructions.rnn.architectures import Architecture
from fastmapping.instructions.rnn.stacked import Dense, normal, uniform

# END also serves as the decoder's first input, because it is never fed in otherwise.
END, PAD = 0, -1
State = list[tuple[Tensor, Tensor]]  # A state holds the output and the cell of each layer.


class Seq2Seq:
    def __init__(
        self, design: Architecture, words: int, symbols: int, rngs: Sequence[np.random.Generator]
    ) -> None:
        """Make one network for each generator, initialised as PyTorch's own layers are.

        `words` and `symbols` are the sizes of the two vocabularies, each with the end token.
        """
        self.design, self.words, self.symbols = design, words, symbols
        self.layers: list[Dense] = []
        width, context = design.width, design.width * design.attends

        def dense(inputs: int, outputs: int, fan_in: int = 0, bias: bool = True) -> Dense:
            self.layers.append(Dense(inputs, outputs, uniform(fan_in or inputs), rngs, bias))
            return self.layers[-1]

        self.embed_word = Dense(words, width, normal, rngs, bias=False)
        self.embed_symbol = Dense(symbols, width, normal, rngs, bias=False)
        self.layers += [self.embed_word, self.embed_symbol]
        self.encoder = [dense(2 * width, 4 * width, width) for _ in range(design.layers)]
        self.decoder = [
            dense(2 * width + context * (n == 0), 4 * width, width) for n in range(design.layers)
        ]
        self.read_out = dense(width + context, symbols)
        if design.attends:
            self.key, self.query = dense(width, width), dense(width, width, bias=False)
            self.score = dense(width, 1, bias=False)

    def __call__(
        self, words: Tensor, targets: Tensor, forced: Tensor, noise: Tensor | None = None
    ) -> Tensor:
        """Encode the instructions, and decode for as many steps as the longest target has.

        Args:
            words: The instructions, padded on the left.
            targets: The right responses, padded on the right.
            forced: Whether each row gets teacher forcing. Other rows are fed their own best
                guesses.
            noise: The dropout masks, of shape [step, layer, network, row, unit]. The encoder's
                steps come before the decoder's, and layer 0 is the embedding.

        Returns:
            Log-probabilities of shape [network, row, step, symbol].
        """
        state, memory, present = self._encode(words, noise)
        keys = self.key(memory.flatten(1, 2)).view_as(memory) if self.design.attends else memory
        previous, steps = torch.full_like(targets[..., 0], END), []
        for step in range(int((targets != PAD).sum(-1).max())):
            kept = None if noise is None else noise[words.shape[-1] + step]
            x = _drop(self.embed_symbol(one_hot(previous, self.symbols).float()), kept, 0)
            context = []
            if self.design.attends:
                context = [self._attend(state[-1][0], keys, memory, present)]
            x = _climb(self.decoder, [x, *context], state, kept)
            steps.append(self.read_out(torch.cat([x, *context], -1)))
            previous = torch.where(forced, targets[..., step].clamp(min=END), steps[-1].argmax(-1))
        return torch.stack(steps, 2).log_softmax(-1)

    def _encode(self, words: Tensor, noise: Tensor | None) -> tuple[State, Tensor, Tensor]:
        present = words != PAD
        first = words.shape[-1] - int(present.sum(-1).max())
        zero = torch.zeros(*words.shape[:2], self.design.width)
        state, outputs = [(zero, zero)] * self.design.layers, []
        for step in range(first, words.shape[-1]):
            kept = None if noise is None else noise[step]
            x = self.embed_word(one_hot(words[..., step].clamp(min=END), self.words).float())
            started = None if present[..., step].all() else present[..., step, None]
            outputs.append(_climb(self.encoder, [_drop(x, kept, 0)], state, kept, started))
        return state, torch.stack(outputs, 2), present[..., first:]

    def _attend(self, state: Tensor, keys: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        """Apply additive attention (Bahdanau et al. 2015) from the decoder's previous state."""
        fit = self.score((keys + self.query(state)[:, :, None]).tanh().flatten(1, 2))
        weights = fit.view_as(present).masked_fill(~present, -torch.inf).softmax(-1)
        return (weights[..., None] * memory).sum(2)


def _climb(
    cells: list[Dense],
    inputs: list[Tensor],
    state: State,
    kept: Tensor | None,
    started: Tensor | None = None,
) -> Tensor:
    """Run one time step through all LSTM layers, update `state`, and return the top output."""
    for n, cell in enumerate(cells):
        output, memory = state[n]
        gates = cell(torch.cat([*inputs, output], -1))
        write, keep, _, show = gates.sigmoid().chunk(4, -1)
        memory = torch.addcmul(keep * memory, write, gates.chunk(4, -1)[2].tanh())
        if started is not None:
            memory = memory * started
        state[n] = (show * memory.tanh(), memory)
        inputs = [_drop(state[n][0], kept, n + 1)]
    return inputs[0]


def _drop(x: Tensor, kept: Tensor | None, layer: int) -> Tensor:
    return x if kept is None else x * kept[layer]
