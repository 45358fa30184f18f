"""`biased`: a sample from the posterior over grammars, carried out with people's three biases.

docs/learners.md tells the model in words.
"""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.family import Tree
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.learners.choices import END, Chooser, Memory, Paths, sample
from fastmapping.instructions.learners.induction import induce
from fastmapping.instructions.learners.rules import recall_reading, template_of
from fastmapping.instructions.settings import BIASES

FITTED = Path(__file__).with_name("fitted.json")
# Each coin's parameter is its log-odds.
COINS = (
    "systematic",  # a participant always concatenates in order, and may have the next two traits
    "exclusive",  # they give each new word an unused symbol
    "one_to_one",  # they give each new word just one symbol
    "longer",  # without one-to-one, a new meaning gets another symbol
    "stay_short",  # with no symbol unused, exclusivity gives way and not one-to-one
    "unanalysed",  # without iconic concatenation, a string of words gets a guess
    "word_by_word",  # error: each word gives one symbol
    "unreversed",  # error: a function keeps its arguments in order
    "slip",  # error: a token is random, where a function applies
)
BIAS_OF = {"systematic": "iconic", "exclusive": "exclusivity", "one_to_one": "one-to-one"}
SLOPES = ("counter_evidence", "spare_symbols")  # by which the log-odds of `exclusive` fall


class Biased:
    """`parameters` are by default those fitted to all three of the paper's experiments."""

    def __init__(
        self, biases: Collection[str] = BIASES, parameters: Mapping[str, Any] | None = None
    ) -> None:
        if unknown := set(biases) - set(BIASES):
            raise InputError(f"the biases are {', '.join(BIASES)}, not {', '.join(unknown)}")
        self.biases = biases
        self.parameters = json.loads(FITTED.read_bytes())
        if unknown := set(parameters or ()) - set(self.parameters):
            raise InputError(
                f"the parameters are {', '.join(self.parameters)}, not {', '.join(unknown)}"
            )
        self.parameters |= parameters or {}

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        problem = Problem(study, queries, pool, self.biases)
        return sample(problem.answer, len(queries), problem.chances(self.parameters), rng)

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[np.ndarray]:
        problem = Problem(study, queries, pool, self.biases)
        tokens = problem.paths(responses).token_probabilities(problem.chances(self.parameters))
        with np.errstate(divide="ignore"):
            return [np.log(each[:, 0]) for each in tokens]


class Problem:
    """What one participant is shown."""

    def __init__(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        biases: Collection[str],
    ) -> None:
        self.queries, self.pool, self.biases = queries, pool, biases
        self.readings = induce(study, len(pool)).readings(queries)
        self.studied = tuple(s for s in pool if any(s in item.response for item in study))
        alone = {item for item in study if len(item.instruction) == 1}
        self.contradictions = len(alone) - len({item.response for item in alone})
        new_words = set(chain(*queries)).difference(*(item.instruction for item in study))
        self.spare = max((len(pool) - len(self.studied)) / max(len(new_words), 1), 1)

    def chances(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        weakening = parameters["counter_evidence"] * self.contradictions
        weakening = weakening + parameters["spare_symbols"] * math.log(self.spare)
        chances = {coin: expit(parameters[coin]) for coin in COINS}
        return chances | {"exclusive": expit(parameters["exclusive"] - weakening)}

    def paths(self, responses: tuple[Words, ...]) -> Paths:
        return Paths(self.answer, responses, COINS)

    def answer(self, number: int, memory: Memory, chooser: Chooser) -> Iterator[str]:
        return _Participant(self, memory, chooser).answer(number)


class _Participant:
    """Decides nothing before it is needed, which keeps the paths to a response few."""

    def __init__(self, problem: Problem, memory: Memory, chooser: Chooser) -> None:
        self.problem, self.memory, self.pool = problem, memory, problem.pool
        self.flip, self.pick, self.biases = chooser.flip, chooser.pick, problem.biases
        self.reading = recall_reading(problem.readings, memory, chooser)
        self.functions = dict(self.reading.syntax)

    def answer(self, number: int) -> Iterator[str]:
        words, tree = self.problem.queries[number], self.reading.trees[number]
        if len(words) > 1 and "one-to-one" in self.biases and self.flip("word_by_word"):
            return map(self._one_symbol, words)
        is_string = tree is not None and tree.word is None
        if tree is None or (is_string and not self._has("systematic") and self.flip("unanalysed")):
            return self._guess(len(words))
        symbols = self._spell(tree)
        return self._with_slips(symbols) if self.functions.keys() & words else symbols

    def _has(self, trait: str) -> bool:
        """A trait holds for all of a participant's responses."""
        if BIAS_OF[trait] not in self.biases:
            return False
        for coin in dict.fromkeys(("systematic", trait)):
            if coin not in self.memory:
                self.memory[coin] = self.flip(coin)
            if not self.memory[coin]:
                return False
        return True

    def _spell(self, tree: Tree) -> Iterator[str]:
        if tree.word is None:
            parts = _parts(tree)
            while parts:
                place = 0 if "iconic" in self.biases else self.pick(range(len(parts)))
                yield from self._spell(parts.pop(place))
        elif tree.arguments:
            template = template_of(tree, self.reading.meanings)
            if template[0] and "iconic" in self.biases and self.flip("unreversed"):
                template = tuple(1 - slot for slot in template)
            for slot in template:
                yield from self._spell(tree.arguments[slot])
        else:
            yield from self._lexicon().get(tree.word) or self._invent(tree.word)

    def _lexicon(self) -> dict[str, Words]:
        studied: Any = self.reading.meanings
        primitives = {word: studied[word] for word in studied if word not in self.functions}
        return primitives | dict(sorted(self.memory.get("invented", ())))

    def _invent(self, word: str, one_symbol: bool = False) -> Iterator[str]:
        known = list(self._lexicon().values())
        unused = [symbol for symbol in self.pool if not any(symbol in each for each in known)]
        if "exclusivity" not in self.biases:
            meaning = [self.pick(self.pool)]
        elif unused and self._has("exclusive"):
            meaning = [self.pick(unused)]
        else:
            meaning = [self._from_urn([each[0] for each in known])]
        yield meaning[0]
        if not one_symbol and not unused and self._has("exclusive"):
            stays_short = "one-to-one" in self.biases and self.flip("stay_short")
            if not stays_short:
                meaning.append(self._from_urn(meaning))
                yield meaning[-1]
        while not one_symbol and not self._has("one_to_one") and self._goes_on():
            meaning.append(self._from_urn(meaning))
            yield meaning[-1]
        invented = self.memory.get("invented", frozenset())
        self.memory["invented"] = invented | {(word, tuple(meaning))}

    def _goes_on(self) -> bool:
        # A fitted length would bring the bias back in, so without it this coin is fair.
        return self.flip("longer") if "one-to-one" in self.biases else self.pick((True, False))

    def _one_symbol(self, word: str) -> str:
        if word in self.functions:
            return self.pick(self.problem.studied)
        first, *_ = self._lexicon().get(word) or self._invent(word, one_symbol=True)
        return first

    def _guess(self, words: int) -> Iterator[str]:
        """On average one symbol more than the instruction has words."""
        symbols: list[str] = []
        while not symbols or self.pick((True, False), (words, 1)):
            symbols.append(self._from_urn(symbols))
            yield symbols[-1]

    def _from_urn(self, drawn: list[str]) -> str:
        """Pólya's urn: each earlier draw weighs as much as the whole pool."""
        return self.pick(self.pool, [drawn.count(each) + 1 / len(self.pool) for each in self.pool])

    def _with_slips(self, symbols: Iterator[str]) -> Iterator[str]:
        """After a slip, it is as likely to find its way back as to stay lost."""
        lost = False
        for intended in chain(symbols, repeat(END)):
            slips = lost or self.flip("slip")
            token = self.pick((*self.pool, END)) if slips else intended
            if token is END:
                return
            yield token
            lost = slips and self.pick((True, False))


def _parts(tree: Tree) -> list[Tree]:
    return [tree] if tree.word else [part for each in tree.arguments for part in _parts(each)]
