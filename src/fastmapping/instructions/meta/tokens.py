"""Turns a page of study items and queries into rows of tokens.

No token says which word it is, only which other tokens are the same word. Symbols are numbered by
their first appearance. The network's answers therefore cannot depend on any name.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words

SYMBOLS, PLACES = 6, 10  # later places in an item count as the last
END = SYMBOLS  # the class that ends a response
# A token's kind is a symbol's number, or one of these. Each word also gets one SUMMARY token.
START, WORD, SUMMARY = SYMBOLS, SYMBOLS + 1, SYMBOLS + 2
KINDS = SUMMARY + 1
# A row holds these for each token. Tokens with one `name` are the same word or symbol.
FIELDS = ("item", "name", "kind", "place", "places_after", "words", "symbols")
PADDING = -1


class Page:
    """The study items and the words of the queries, with their numbers."""

    def __init__(self, study: Sequence[Item], queries: Sequence[Words], pool: Words) -> None:
        studied = dict.fromkeys(symbol for item in study for symbol in item.response)
        if len(studied) > SYMBOLS:
            raise InputError(f"`meta` can tell {SYMBOLS} symbols apart, not {len(studied)}")
        self.study, self.pool = study, [*dict.fromkeys((*studied, *pool))][:SYMBOLS]
        words = dict.fromkeys(chain(*(item.instruction for item in study), *queries))
        self.words = {word: number for number, word in enumerate(words)}

    def study_row(self) -> list[tuple[int, ...]]:
        """Return the summaries, in the words' order, and then the tokens of the study items."""
        row: list[tuple[int, ...]] = [
            (len(self.study) + n, KINDS + n, SUMMARY, 0, 0, 0, 0) for n in self.words.values()
        ]
        for number, (instruction, response) in enumerate(self.study):
            sizes = len(instruction), len(response)
            for n, word in enumerate(instruction):
                row.append((number, KINDS + self.words[word], WORD, n, sizes[0] - n - 1, *sizes))
            for n, symbol in enumerate(map(self.pool.index, response)):
                row.append((number, symbol, symbol, n, sizes[1] - n - 1, *sizes))
        return row

    def query_row(self, query: Words, given: Sequence[int]) -> list[tuple[int, ...]]:
        """Return a query's words, and then what comes before each further token of its response."""
        size = len(query)
        words: list[tuple[int, ...]] = [
            (0, KINDS + self.words[w], WORD, n, size - n - 1, size, 0) for n, w in enumerate(query)
        ]
        return words + [(0, k, k, n, 0, size, 0) for n, k in enumerate((START, *given))]


def stacked(rows: Sequence[Sequence[tuple[int, ...]]]) -> Tensor:
    """Return the rows as [row, token, field], padded to a multiple of eight, which is faster."""
    table = np.full((len(rows), -(-max(map(len, rows)) // 8) * 8, len(FIELDS)), PADDING)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return torch.from_numpy(table)
