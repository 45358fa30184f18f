"""Turns the meta-learner's lessons into the tensors that one update learns from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from fastmapping.instructions import family
from fastmapping.instructions.episodes import Episode
from fastmapping.instructions.meta import tokens
from fastmapping.instructions.meta.lessons import course, functions_of, shape_and_template
from fastmapping.instructions.meta.network import FACTS

IGNORED = -100  # PyTorch's cross-entropy skips such a target
UPDATES_A_COURSE = 32


class Batch(NamedTuple):
    pages: Tensor  # the study items of each episode, as `tokens.stacked` gives them
    queries: Tensor  # and each query with its response
    page_of: Tensor  # [query]
    targets: Tensor  # each response's symbols and its end, one query after another
    query_of: Tensor  # [target]
    facts: Tensor  # [page, word, fact]


@dataclass
class Courses(Dataset[list[Batch]]):
    """Each item holds the batches of one course."""

    seed: int
    size: int  # of a batch
    biases: bool
    nested_from: int  # the update from which courses favour nested queries

    def __getitem__(self, number: int) -> list[Batch]:
        nested = number * UPDATES_A_COURSE >= self.nested_from
        lessons = course(self.seed, number, UPDATES_A_COURSE * self.size, self.biases, nested)
        return [as_batch(lessons[n : n + self.size]) for n in range(0, len(lessons), self.size)]

    def batches(self, first: int, end: int, workers: int) -> Iterator[Batch]:
        """Yield the batches of those updates. The number of workers changes none of them."""
        start, skipped = divmod(first, UPDATES_A_COURSE)
        numbers = range(start, -(-end // UPDATES_A_COURSE))
        loader = DataLoader(
            self, None, sampler=numbers, num_workers=workers, generator=torch.Generator()
        )
        return islice(chain.from_iterable(loader), skipped, skipped + end - first)


def as_batch(episodes: list[Episode]) -> Batch:
    pages = [tokens.Page(each.study, each.queries, each.pool) for each in episodes]
    rows: list[list[tuple[int, ...]]] = []
    page_of, targets, query_of = [], [], []
    for number, (page, episode) in enumerate(zip(pages, episodes, strict=True)):
        for instruction, response in episode.test:
            given = [*map(page.pool.index, response)]
            targets += [*given, tokens.END]
            query_of += [len(rows)] * (len(given) + 1)
            rows.append(page.query_row(instruction, given))
            page_of.append(number)
    words = max(len(page.words) for page in pages)
    facts = [_facts(*each, words) for each in zip(pages, episodes, strict=True)]
    studied = tokens.stacked([page.study_row() for page in pages])
    return Batch(
        studied, tokens.stacked(rows), *map(torch.tensor, (page_of, targets, query_of, facts))
    )


def _facts(page: tokens.Page, episode: Episode, words: int) -> list[list[int]]:
    """Return what the episode's grammar says of each word, as in FACTS."""
    assert episode.grammar
    facts = [[IGNORED] * len(FACTS) for _ in range(words)]
    functions = {rule.pattern[1]: (n, rule) for n, rule in enumerate(functions_of(episode.grammar))}
    symbols = {rule.pattern: rule.template[0] for rule in episode.grammar.rules}
    for word, number in page.words.items():
        if word in functions:
            rank, (shape, slots) = functions[word][0], shape_and_template(functions[word][1])
            unused = [2] * (family.MOST_SLOTS - len(slots))
            facts[number] = [1 + family.SHAPES.index(shape), IGNORED, rank, *slots, *unused]
        else:
            facts[number][:2] = 0, page.pool.index(symbols[word,])
    return facts
