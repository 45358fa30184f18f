"""What a learner is, how one is found by name, and the check on what it returns."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, runtime_checkable

import numpy as np

from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import MAX_SYMBOLS, Words

BUILT_IN = {
    "rules": "fastmapping.instructions.learners.rules:Rules",
    "biased": "fastmapping.instructions.learners.biased:Biased",
    "lstm": "fastmapping.instructions.rnn.learner:Lstm",
    "attention": "fastmapping.instructions.rnn.learner:Attention",
}


@dataclass(frozen=True)
class Invalid:
    """In place of a response that breaks the protocol."""

    reason: str


@runtime_checkable
class Learner(Protocol):
    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> Sequence[Sequence[str]]:
        """One response for each query, made of symbols from the pool."""


@runtime_checkable
class ProbabilisticLearner(Learner, Protocol):
    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> Sequence[Sequence[float] | np.ndarray]:
        """For each response, that of each symbol and then of its end, given all before it."""


def load_learner(name: str) -> Learner:
    """A built-in one, or `module:name` of a class or instance. The working folder is searched."""
    if ":" not in BUILT_IN.get(name, name):
        raise InputError(f"a learner is {', '.join(BUILT_IN)} or module:name, not {name!r}")
    with blaming(f"the learner {name} could not be loaded"):
        found = find(BUILT_IN.get(name, name))
        learner = found() if isinstance(found, type) else found
    if not isinstance(learner, Learner):
        raise InputError(f"{name} has no method respond(study, queries, pool, rng)")
    return learner


def ask(
    learner: Learner,
    study: tuple[Item, ...],
    queries: tuple[Words, ...],
    pool: Words,
    rng: np.random.Generator,
) -> list[Words]:
    """The responses, or an error if any is invalid."""
    responses = []
    for response in answers(learner, study, queries, pool, rng):
        if isinstance(response, Invalid):
            raise InputError(response.reason)
        responses.append(response)
    return responses


def answers(
    learner: Learner,
    study: tuple[Item, ...],
    queries: tuple[Words, ...],
    pool: Words,
    rng: np.random.Generator,
) -> list[Words | Invalid]:
    """For each query, the response or why it is invalid. Only a learner that raises is an error."""
    name = type(learner).__name__
    with blaming(f"{name}.respond failed"):
        given = learner.respond(study, queries, pool, rng)
        if not _is_listed(given):
            fault = f"gave {type(given).__name__}, not a list of responses"
        elif len(given := list(given)) != len(queries):
            fault = f"gave {len(given)} responses to {len(queries)} queries"
        else:
            return [_checked(name, response, pool) for response in given]
    return [Invalid(f"{name} {fault}")] * len(queries)


def _checked(name: str, response: Any, pool: Words) -> Words | Invalid:
    if not _is_listed(response):
        kind = "text" if isinstance(response, str) else type(response).__name__
        return Invalid(f"{name} must give each response as a list of symbols, not as {kind}")
    symbols = tuple(islice(response, MAX_SYMBOLS + 1))
    if len(symbols) > MAX_SYMBOLS:
        return Invalid(f"{name} gave a response of more than {MAX_SYMBOLS:,} symbols")
    if strange := [each for each in symbols if not isinstance(each, str) or each not in pool]:
        return Invalid(f"{name} gave {strange[0]!r:.60}, which is not in the pool {pool}")
    return symbols


def _is_listed(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping | Set)
