"""The same networks from PyTorch's own layers, one seed at a time: the peer and the oracle."""

import numpy as np
import torch
from torch import Tensor, nn

from fastmapping.instructions.rnn import architectures
from fastmapping.instructions.rnn.architectures import Architecture


class PlainSeq2Seq(nn.Module):
    """Token 0 ends a sequence, and starts the decoder."""

    def __init__(self, design: Architecture, words: int, symbols: int) -> None:
        super().__init__()
        width, context = design.width, design.width * design.attends
        between = design.dropout * (design.layers > 1)
        self.attends, self.drop = design.attends, nn.Dropout(design.dropout)
        self.embed_word, self.embed_symbol = (
            nn.Embedding(words, width),
            nn.Embedding(symbols, width),
        )
        self.encoder = nn.LSTM(width, width, design.layers, dropout=between)
        self.decoder = nn.LSTM(width + context, width, design.layers, dropout=between)
        self.read_out = nn.Linear(width + context, symbols)
        if design.attends:
            self.key, self.query = nn.Linear(width, width), nn.Linear(width, width, bias=False)
            self.score = nn.Linear(width, 1, bias=False)

    def forward(self, words: Tensor, targets: Tensor, forced: bool) -> Tensor:
        """The loss on one item."""
        memory, state = self.encoder(self.drop(self.embed_word(words)))
        memory, previous, logits = self.drop(memory), torch.zeros(1, dtype=torch.long), []
        keys = self.key(memory) if self.attends else None
        for target in targets:
            context = []
            if keys is not None:
                weights = self.score((keys + self.query(state[0][-1])).tanh()).softmax(0)
                context = [weights.T @ memory]
            embedded = self.drop(self.embed_symbol(previous))
            output, state = self.decoder(torch.cat([embedded, *context], 1), state)
            logits.append(self.read_out(torch.cat([self.drop(output), *context], 1)))
            previous = target[None] if forced else logits[-1].argmax(1)
        return nn.functional.cross_entropy(torch.cat(logits), targets, reduction="sum")


def train_plain(
    network: PlainSeq2Seq,
    items: list[tuple[Tensor, Tensor]],
    updates: int,
    rng: np.random.Generator,
) -> None:
    parameters = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.Adam(parameters, architectures.LEARNING_RATE, fused=True)
    for _ in range(updates):
        words, targets = items[rng.integers(len(items))]
        optimiser.zero_grad()
        network(words, targets, rng.random() < architectures.TEACHER_FORCING).backward()
        nn.utils.clip_grad_norm_(parameters, architectures.MAX_GRADIENT_NORM)
        optimiser.step()
