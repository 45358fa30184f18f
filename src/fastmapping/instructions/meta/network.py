"""The meta-learner's transformer. docs/learners.md describes it.

The encoder reads the study items once, and leaves a summary of each word. The decoder sees a query
as the summaries of its words, and writes the response.
"""

import torch
from torch import Tensor, nn

from fastmapping.instructions import family
from fastmapping.instructions.meta.tokens import FIELDS, KINDS, PADDING, PLACES, SYMBOLS, WORD

HEADS = {"same item": 3, "same name": 2, "anything": 1}  # what each of the encoder's may attend to
# What the summary of a word is taught to say about it: its shape or that it is a primitive, its
# symbol, its precedence, and for each slot of its template the argument or that there is none.
FACTS = (1 + len(family.SHAPES), SYMBOLS, 3, *[3] * family.MOST_SLOTS)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.before_attention, self.project = nn.LayerNorm(width), nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.GELU(), nn.Linear(3 * width, width)
        )

    def forward(self, states: Tensor, real: Tensor, mask: Tensor) -> Tensor:
        """`states` holds only the tokens at the places `real`, so that padding costs little."""
        rows = _as_rows(self.project(self.before_attention(states)), real, mask)
        parts = rows.unflatten(2, (3, sum(HEADS.values()), -1)).permute(2, 0, 3, 1, 4)
        asks, keys, values = parts.contiguous()
        # On a CPU, PyTorch's fused attention is slower than this for rows so short.
        heard = torch.add(mask, asks @ keys.mT, alpha=keys.shape[-1] ** -0.5).softmax(-1) @ values
        states = states + self.mix(_at(real, heard.transpose(1, 2).flatten(2)))
        return states + self.feed(states)


class Embedding(nn.Module):
    """Sums a vector for a token's kind, and one for each of its places and sizes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(KINDS + 4 * PLACES, width, mode="sum")

    def forward(self, tokens: Tensor) -> Tensor:
        kinds, places = tokens[:, FIELDS.index("kind") :].split([1, 4], dim=1)
        offsets = KINDS + PLACES * torch.arange(4, device=tokens.device)
        return self.table(torch.cat([kinds, places.clamp(max=PLACES - 1) + offsets], dim=1))


class Network(nn.Module):
    def __init__(self, width: int, encoder_layers: int, decoder_layers: int) -> None:
        super().__init__()
        self.sizes = {"width": width, "encoder_layers": encoder_layers}
        self.sizes["decoder_layers"] = decoder_layers
        self.of_study, self.of_query = Embedding(width), Embedding(width)
        self.encoder = nn.ModuleList(Block(width) for _ in range(encoder_layers))
        self.decoder = nn.ModuleList(Block(width) for _ in range(decoder_layers))
        self.summary, self.meaning = nn.LayerNorm(width), nn.Linear(width, width)
        self.facts = nn.Linear(width, sum(FACTS))  # only training reads this
        self.answer = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, SYMBOLS + 1))

    def initialise(self, generator: torch.Generator) -> None:
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.normal_(module.weight, 0, 0.5 * module.in_features**-0.5, generator)
                nn.init.zeros_(module.bias)
            elif isinstance(module, nn.EmbeddingBag):
                nn.init.normal_(module.weight, 0, 0.3, generator)

    def summarise(self, pages: Tensor, words: int) -> Tensor:
        """Return the summaries of each page's first so many words, as [page, word, unit]."""
        items, names = pages[..., 0], pages[..., 1]
        is_real = items != PADDING
        related = [each[:, :, None] == each[:, None] for each in (items, names, is_real)]
        heads = [each for each, n in zip(related, HEADS.values(), strict=True) for _ in range(n)]
        mask, real = _additive(torch.stack(heads, 1)), _places(is_real)
        states = self.of_study(_at(real, pages))
        for block in self.encoder:
            states = block(states, real, mask)
        return self.summary(_as_rows(states, real, mask)[:, :words])

    def forward(self, summaries: Tensor, queries: Tensor, page_of: Tensor) -> Tensor:
        """Return the logits of the next token after each response token, in the rows' order."""
        real, length = _places(queries[..., 0] != PADDING), queries.shape[1]
        is_word = queries[..., FIELDS.index("kind")] == WORD
        mask = _additive((is_word[:, None] | is_word.new_ones(length, length).tril())[:, None])
        tokens, is_word = _at(real, queries), _at(real, is_word)
        words, answers = _places(is_word), _places(~is_word)
        summary_of = page_of[real // length] * summaries.shape[1] + tokens[:, 1] - KINDS
        meanings = _at(summary_of[words], self.meaning(summaries))
        states = self.of_query(tokens).index_add(0, words, meanings)
        for block in self.decoder:
            states = block(states, real, mask)
        return self.answer(states.index_select(0, answers))


def _places(marked: Tensor) -> Tensor:
    """Return the marked places, counted along all rows. A mask would make a GPU wait each time."""
    return marked.flatten().nonzero()[:, 0]


def _at(places: Tensor, rows: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, places)


def _as_rows(states: Tensor, places: Tensor, mask: Tensor) -> Tensor:
    """Undo `_at`, for the rows that have this attention mask."""
    count, length = len(mask), mask.shape[-1]
    padded = states.new_zeros(count * length, states.shape[1])
    return padded.index_copy(0, places, states).unflatten(0, (count, length))


def _additive(allowed: Tensor) -> Tensor:
    return torch.where(allowed, 0.0, -torch.inf)
