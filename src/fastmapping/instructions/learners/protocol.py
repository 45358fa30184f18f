"""Defines what a learner is, finds a learner by its name, and checks its responses."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, runtime_checkable

import numpy as np

from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import MAX_SYMBOLS, Words
from fastmapping.instructions.settings import BUILT_IN_LEARNERS, LANGUAGE_MODEL


@dataclass(frozen=True)
class Invalid:
    """Stands in for a response that breaks the protocol, and says what was wrong."""

    reason: str


@runtime_checkable
class Learner(Protocol):
    """Any object with a `respond` method. A learner need not inherit from this class."""

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> Sequence[Sequence[str]]:
        """Answer the queries on one page, as one simulated participant.

        Each call stands alone, so keep no state between calls.

        Args:
            study: The study items, as `(instruction, response)` pairs of tuples of strings.
            queries: The instructions to answer, each a tuple of words.
            pool: The symbols that a response may use.
            rng: The generator to use for every random choice.

        Returns:
            One response for each query, in the same order. A response is a sequence of symbols from
            the pool.
        """


@runtime_checkable
class ProbabilisticLearner(Learner, Protocol):
    """A learner that can also say how probable given responses are."""

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> Sequence[Sequence[float] | np.ndarray]:
        """Score one participant's responses, token by token.

        Args:
            study: The study items, as for `respond`.
            queries: The instructions that were asked.
            pool: The symbols that a response may use.
            responses: The response that was given to each query.

        Returns:
            For each response, the natural logarithm of the probability of each symbol, and then of
            the response's end. Each is conditional on all earlier symbols and responses.
        """


def load_learner(name: str, arguments: Mapping[str, Any] | None = None) -> Learner:
    """Return the learner with this name.

    Args:
        name: A built-in name, `hf:NAME` for a language model, or the `module:name` of a class or
            an instance. The module may be in the working folder.
        arguments: The keyword arguments of the learner's class.

    Raises:
        InputError: The learner cannot be loaded, or has no `respond` method.
    """
    if ":" not in BUILT_IN_LEARNERS.get(name, name):
        raise InputError(
            f"a learner is {', '.join(BUILT_IN_LEARNERS)}, hf:NAME or module:name, not {name!r}"
        )
    with blaming(f"the learner {name} could not be loaded"):
        if name.startswith("hf:"):
            return find(LANGUAGE_MODEL)(name.removeprefix("hf:"), **arguments or {})
        found = find(BUILT_IN_LEARNERS.get(name, name))
        if arguments and not isinstance(found, type):
            raise InputError(f"{name} is not a class, so it takes no arguments")
        learner = found(**arguments or {}) if isinstance(found, type) else found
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
    """Return the learner's responses, or raise an `InputError` if any of them is invalid."""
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
    """Return, for each query, the learner's response or an `Invalid` that says what was wrong.

    This raises an error only if the learner itself raises one.
    """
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
