"""The `biased` learner, which draws a grammar and applies it with people's three biases.

docs/learners.md describes the model and each of its parameters.
"""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from scipy.special import expit

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.family import Tree
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.learners.choices import END, Chooser, Memory, Paths, sample
from fastmapping.instructions.learners.induction import induce
from fastmapping.instructions.learners.rules import primitives_of, recall_reading, template_of
from fastmapping.instructions.settings import BIASES, FITTED

# A coin is a random choice between yes and no. Its parameter is the log-odds of yes.
COINS = (
    "systematic",  # A participant always concatenates in order, and may have the next two traits.
    "exclusive",  # They give each new word an unused symbol.
    "one_to_one",  # They give each new word exactly one symbol.
    "longer",  # Without that trait, a new meaning gets one more symbol.
    "stay_short",  # When no symbol is unused, exclusivity gives way and the meaning need not grow.
    "unanalysed",  # A participant who is not systematic guesses at a whole string of words.
    "word_by_word",  # By mistake, each word is translated as one symbol.
    "unreversed",  # By mistake, a function keeps its arguments in order.
    "slip",  # By mistake, a token is random, in an instruction that has a function.
    "confused",  # By mistake, one symbol stands for another throughout the answer to it.
)
BIAS_OF = {"systematic": "iconic", "exclusive": "exclusivity", "one_to_one": "one-to-one"}
# The first two lower the log-odds of `exclusive`. The last raises those of the HARDER coins.
SLOPES = ("counter_evidence", "spare_symbols", "difficulty")
HARDER = ("slip", "confused")  # They grow with each symbol of the right answer after the second.
HARDEST = 6  # People gave no longer answer, so nothing says that the growth goes on.


class Biased:
    """A learner that infers a grammar, and applies it with people's biases and errors.

    Args:
        biases: The biases that are switched on, out of "one-to-one", "iconic" and "exclusivity". By
            default, all three are on.
        parameters: Values that replace those of the default parameters, by name. Chances are in
            log-odds. The defaults were fitted to people in all three of the paper's experiments.

    Raises:
        InputError: The name of a bias or of a parameter is unknown.
    """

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
        """Answer the queries as one simulated participant, as `Learner.respond` describes."""
        problem = Problem(study, queries, pool, self.biases)
        return sample(problem.answer, problem.chances(self.parameters), rng)

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[np.ndarray]:
        """Score given responses exactly, as `ProbabilisticLearner` describes."""
        problem = Problem(study, queries, pool, self.biases)
        tokens = problem.paths(responses).token_probabilities(problem.chances(self.parameters))
        with np.errstate(divide="ignore"):
            return [np.log(each[:, 0]) for each in tokens]


class Problem:
    """One page that a participant is shown, with the grammars that fit its study items."""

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
        likeliest = max(self.readings, key=lambda reading: reading.probability)
        spelt = (islice(primitives_of(t, likeliest.meanings), HARDEST) for t in likeliest.trees)
        self.difficulties = [len([*symbols]) - 2 for symbols in spelt]

    def chances(self, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Return the probability of each coin for each query, given the parameters."""
        weakening = parameters["counter_evidence"] * self.contradictions
        weakening = weakening + parameters["spare_symbols"] * math.log(self.spare)
        chances = {coin: expit(parameters[coin]) for coin in COINS}
        chances["exclusive"] = expit(parameters["exclusive"] - weakening)
        return [
            chances | {c: chance(parameters[c] + parameters["difficulty"] * its) for c in HARDER}
            for its in self.difficulties
        ]

    def paths(self, responses: tuple[Words, ...]) -> Paths:
        """Find every way in which a participant could give these responses."""
        return Paths(self.answer, responses, COINS)

    def answer(self, number: int, memory: Memory, chooser: Chooser) -> Iterator[str]:
        """Yield the symbols of the response to one query. This is a `choices.Program`."""
        return _Participant(self, memory, chooser).answer(number)


class _Participant:
    """Makes one participant's random choices.

    Each choice is made only when it is needed. That keeps the number of paths to a response small.
    """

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
        if self.functions.keys() & words:
            return self._with_errors(self._spell(tree))
        return self._spell(tree)

    def _has(self, trait: str) -> bool:
        """Say whether the participant has a trait. It is drawn once, for all of their responses."""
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
        elif meaning := self._lexicon().get(tree.word):
            yield from meaning
        else:
            yield from self._invent(tree.word)

    def _lexicon(self) -> dict[str, Words]:
        studied: Any = self.reading.meanings
        primitives = {word: studied[word] for word in studied if word not in self.functions}
        return primitives | dict(sorted(self.memory.get("invented", ())))

    def _invent(self, word: str, one_symbol: bool = False) -> Iterator[str]:
        """Make up a meaning for a new word, yield its symbols, and remember it."""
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
        # Without the one-to-one bias, this coin is fair. A fitted chance would favour short
        # meanings, and so bring the bias back.
        return self.flip("longer") if "one-to-one" in self.biases else self.pick((True, False))

    def _one_symbol(self, word: str) -> str:
        if word in self.functions:
            return self.pick(self.problem.studied)
        first, *_ = self._lexicon().get(word) or self._invent(word, one_symbol=True)
        return first

    def _guess(self, words: int) -> Iterator[str]:
        """Yield a random response, on average one symbol longer than the instruction."""
        symbols: list[str] = []
        while not symbols or self.pick((True, False), (words, 1)):
            symbols.append(self._from_urn(symbols))
            yield symbols[-1]

    def _from_urn(self, drawn: list[str]) -> str:
        """Draw from Pólya's urn, where each earlier draw weighs as much as the whole pool."""
        return self.pick(self.pool, [drawn.count(each) + 1 / len(self.pool) for each in self.pool])

    def _with_errors(self, symbols: Iterator[str]) -> Iterator[str]:
        """Replace some symbols throughout and some tokens once. Half of all slips bring another."""
        lost, given = False, dict[str | None, str | None]({END: END})
        for intended in chain(symbols, repeat(END)):
            slips = lost or self.flip("slip")
            if not slips and intended not in given:
                given[intended] = self.pick(self.pool) if self.flip("confused") else intended
            token = self.pick((*self.pool, END)) if slips else given[intended]
            if token is END:
                return
            yield token
            lost = slips and self.pick((True, False))


def chance(log_odds: Any) -> Any:
    """Return a probability that is never exactly 0 or 1, since its logarithm will be taken."""
    return expit(np.clip(log_odds, -30, 30))


def _parts(tree: Tree) -> list[Tree]:
    return [tree] if tree.word else [part for each in tree.arguments for part in _parts(each)]
