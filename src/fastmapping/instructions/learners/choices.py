"""Gets a learner's samples and its exact probabilities from one program of random choices.

A program yields the symbols of the response to one query. It can keep its decisions in a memory,
which it sees again for the next query. It makes two kinds of random choice. A flip of a named coin
has a probability that is a parameter, and a pick among options has fixed weights.

`sample` runs the program with a random generator. `Paths` runs it once for every combination of
choices whose output starts like a given response, and records how each coin fell. The response's
probability can then be computed for any parameters, without running the program again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from fastmapping.errors import InputError
from fastmapping.instructions.grammar import MAX_SYMBOLS, Words

T = TypeVar("T")
END = None
MAX_PATHS = 1_000_000


class Chooser(Protocol):
    """Makes a program's random choices, either by sampling them or by replaying them."""

    def flip(self, coin: str) -> bool: ...

    def pick(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T: ...


Memory: TypeAlias = dict[Any, Any]  # Its values must be hashable.
# A program's first argument is the number of the query.
Program: TypeAlias = Callable[[int, Memory, Chooser], Iterator[str]]
Chances: TypeAlias = Sequence[Mapping[str, Any]]  # For each query, the probability of each coin.


def sample(program: Program, chances: Chances, rng: np.random.Generator) -> list[Words]:
    """Run a program on each query in turn, with these probabilities for its coins."""
    memory: Memory = {}
    spelt = (program(n, memory, _Sampler(its, rng)) for n, its in enumerate(chances))
    return [tuple(islice(symbols, MAX_SYMBOLS)) for symbols in spelt]


class _Sampler(NamedTuple):
    chances: Mapping[str, Any]
    rng: np.random.Generator

    def flip(self, coin: str) -> bool:
        return bool(self.rng.random() < self.chances[coin])

    def pick(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        if weights is None:
            return options[int(self.rng.integers(len(options)))]
        return options[self.rng.choice(len(options), p=np.divide(weights, sum(weights)))]


class _Replayer:
    """Repeats the choices in a script, and then always takes the first option.

    Each option that it passes over is added to `later`, as a script that is still to be run.
    """

    def __init__(self, script: tuple[int, ...], later: list[tuple[int, ...]]) -> None:
        self.script, self.later, self.made = script, later, 0
        self.weight, self.falls = 1.0, list[tuple[str, bool]]()

    def flip(self, coin: str) -> bool:
        self.falls.append((coin, bool(self._next(2))))
        return self.falls[-1][1]

    def pick(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        choice = self._next(len(options))
        self.weight *= 1 / len(options) if weights is None else weights[choice] / sum(weights)
        return options[choice]

    def _next(self, options: int) -> int:
        if self.made == len(self.script):
            self.later += [(*self.script, other) for other in range(1, options)]
            self.script += (0,)
        self.made += 1
        return self.script[self.made - 1]


class _Layer(NamedTuple):
    """All paths through the program for one query."""

    start: np.ndarray  # This numbers the memory from which each path starts.
    weight: np.ndarray  # This is the probability of each path's picks.
    falls: np.ndarray  # [path, side of a coin]: how often the coin fell that way on that path.
    reaches: np.ndarray  # [token, path]: whether the path gives the response up to that token.
    # [memory, path]: which memory a path leaves, if it gives the whole response.
    leaves: sparse.csr_array


class Paths:
    """Every sequence of choices by which a program's output starts like the given responses."""

    def __init__(self, program: Program, responses: Sequence[Words], coins: Sequence[str]) -> None:
        self.coins, self.layers, self.budget = coins, list[_Layer](), MAX_PATHS
        memories: list[frozenset] = [frozenset()]
        for number, response in enumerate(responses):
            memories = self._add_layer(program, number, (*response, END), memories)

    def token_probabilities(self, chances: Chances) -> list[np.ndarray]:
        """Compute the probability of each token, given all tokens before it.

        Args:
            chances: Those of each query. To compute several settings at once, give arrays.

        Returns:
            For each response, an array of shape [token, setting]. The tokens after one with
            probability 0 get NaN.
        """
        belief, probabilities = np.ones((1, 1)), []
        for layer, its in zip(self.layers, chances, strict=True):
            heads = np.array(np.broadcast_arrays(*(its[coin] for coin in self.coins), [0.0]))
            logs = np.log(np.concatenate([heads[:-1], 1 - heads[:-1]]))
            mass = belief[layer.start] * layer.weight[:, None] * np.exp(layer.falls @ logs)
            prefixes = layer.reaches @ mass
            with np.errstate(invalid="ignore"):
                probabilities.append(prefixes[1:] / prefixes[:-1])
                belief = layer.leaves @ mass / prefixes[-1]
        return probabilities

    def _add_layer(
        self, program: Program, number: int, tokens: tuple[str | None, ...], before: list[frozenset]
    ) -> list[frozenset]:
        after: dict[frozenset, int] = {}
        weights: dict[tuple[int, int, int, tuple], float] = defaultdict(float)
        sides = [(coin, side) for side in (True, False) for coin in self.coins]
        for start, frozen in enumerate(before):
            scripts: list[tuple[int, ...]] = [()]
            while scripts:
                self.budget -= 1
                if self.budget < 0:
                    raise InputError(f"these responses can arise in over {MAX_PATHS:,} ways")
                chooser, memory = _Replayer(scripts.pop(), scripts), dict(frozen)
                spelt = chain(program(number, memory, chooser), [END])
                matched, end = 0, -1
                while matched < len(tokens) and next(spelt) == tokens[matched]:
                    matched += 1
                if matched == len(tokens):
                    end = after.setdefault(frozenset(memory.items()), len(after))
                weights[start, matched, end, tuple(sorted(chooser.falls))] += chooser.weight
        starts, matches, ends = np.array([key[:3] for key in weights], int).reshape(-1, 3).T
        counts = [Counter(key[3]) for key in weights]
        falls = np.array([[count[side] for side in sides] for count in counts], float)
        whole = np.flatnonzero(ends >= 0)
        self.layers.append(
            _Layer(
                starts,
                np.array(list(weights.values())),
                falls.reshape(len(weights), len(sides)),
                (matches >= np.arange(len(tokens) + 1)[:, None]).astype(float),
                sparse.csr_array(
                    (np.ones(len(whole)), (ends[whole], whole)), shape=(len(after), len(weights))
                ),
            )
        )
        return list(after)
