"""The learners `meta` and `meta-biased`, which answer with frozen weights and search nothing."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fastmapping._io.tensors import read_tensors
from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.meta import tokens
from fastmapping.instructions.meta.network import Network
from fastmapping.instructions.settings import META_LEARNERS

LONGEST, MOST_TOKENS = 24, 3000  # symbols in a response, and words and symbols in the study items


class Meta:
    """The meta-trained transformer.

    Args:
        weights: A file that the workflow wrote. The default comes with the package.
        sample: Whether it draws each token, or takes the likeliest.
    """

    shipped, samples = "meta", False

    def __init__(self, weights: str | Path | None = None, sample: bool | None = None) -> None:
        if not isinstance(sample, bool | None):
            raise InputError(f"sample must be true or false, not {sample!r}")
        path = META_LEARNERS[self.shipped] if weights is None else Path(str(weights))
        if not path.is_file():
            raise InputError(f"weights must name a file, and there is no file {str(weights)!r}")
        values, header = read_tensors(path)
        if header.get("kind") != "meta":
            raise InputError(f"{path} does not hold the weights of a meta-learner")
        self.network = Network(**header["sizes"]).requires_grad_(False)
        self.network.load_state_dict(values)
        self.sample = self.samples if sample is None else sample

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        """Answer the queries as one simulated participant, as `Learner.respond` describes."""
        if study or len(queries) < 2:
            return self._answer(study, queries, pool, rng)
        # With nothing to study, only its own earlier answers can keep it consistent.
        own: list[Item] = []
        for query in queries:
            own.append(Item(query, *self._answer(own, [query], pool, rng)))
        return [item.response for item in own]

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[np.ndarray]:
        """Score given responses, as `ProbabilisticLearner` describes."""
        given, logs = [*map(Item, queries, responses)], []
        for number, (query, response) in enumerate(given):
            page, summaries = self._read(study or given[:number], [query], (*response, *pool))
            if not set(response) <= set(page.pool):
                raise InputError(f"`meta` can tell only {tokens.SYMBOLS} symbols apart")
            symbols = [*map(page.pool.index, response)]
            every = self._next(page, summaries, [page.query_row(query, symbols)])
            logs.append(every[range(len(every)), [*symbols, tokens.END]])
        return logs

    def _answer(
        self, study: Sequence[Item], queries: Sequence[Words], pool: Words, rng: np.random.Generator
    ) -> list[Words]:
        page, summaries = self._read(study, queries, tuple(rng.permutation(pool).tolist()))
        given: list[list[int]] = [[] for _ in queries]
        going = [*range(len(queries))]
        for length in range(1, LONGEST + 1):
            if not going:
                break
            rows = [page.query_row(queries[n], given[n]) for n in going]
            logs = self._next(page, summaries, rows)[length - 1 :: length]
            chosen = (logs + self.sample * rng.gumbel(size=logs.shape)).argmax(1).tolist()
            for number, symbol in zip(going, chosen, strict=True):
                given[number] += [symbol] * (symbol != tokens.END)
            going = [n for n in going if len(given[n]) == length]
        return [tuple(page.pool[symbol] for symbol in each) for each in given]

    def _read(
        self, study: Sequence[Item], queries: Sequence[Words], pool: Words
    ) -> tuple[tokens.Page, Tensor]:
        row = (page := tokens.Page(study, queries, pool)).study_row()
        if len(row) > MOST_TOKENS:
            raise InputError(f"`meta` reads at most {MOST_TOKENS:,} words and symbols to study")
        return page, self.network.summarise(tokens.stacked([row]), len(page.words))

    def _next(self, page: tokens.Page, summaries: Tensor, rows: list) -> np.ndarray:
        """Return the log-probabilities after each response token, over the pool and the end."""
        logits = self.network(
            summaries, tokens.stacked(rows), torch.zeros(len(rows), dtype=torch.long)
        )
        logits[:, len(page.pool) : tokens.END] = -torch.inf
        return logits.log_softmax(1).numpy()


class MetaBiased(Meta):
    """The same network, trained further on answers with people's errors. It samples."""

    shipped, samples = "meta-biased", True
