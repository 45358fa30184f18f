"""What a learner is, how one is found by name, and the check on what it returns."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import MAX_SYMBOLS, Words
from fastmapping.user_code import blaming, find

BUILT_IN = {
    "rules": "fastmapping.instructions.learners.rules:Rules",
    "biased": "fastmapping.instructions.learners.biased:Biased",
    "lstm": "fastmapping.instructions.rnn.learner:Lstm",
    "attention": "fastmapping.instructions.rnn.learner:Attention",
}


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
    name = type(learner).__name__
    with blaming(f"{name}.respond failed"):
        given = list(learner.respond(study, queries, pool, rng))
        if any(isinstance(response, str) for response in given):
            raise InputError(f"{name} must give each response as a list of symbols, not as text")
        responses = [tuple(response) for response in given]
    if len(responses) != len(queries):
        raise InputError(f"{name} gave {len(responses)} responses to {len(queries)} queries")
    for response in responses:
        if len(response) > MAX_SYMBOLS:
            raise InputError(f"{name} gave a response of more than {MAX_SYMBOLS:,} symbols")
        if strange := [symbol for symbol in response if symbol not in pool]:
            raise InputError(f"{name} gave {strange[0]!r}, which is not in the pool {pool}")
    return responses
