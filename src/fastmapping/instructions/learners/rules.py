"""The `rules` learner, which infers a grammar and has no bias beyond its family of grammars."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.family import Meanings, Template, Tree, as_grammar, plainest_template
from fastmapping.instructions.grammar import MAX_SYMBOLS, Grammar, Words
from fastmapping.instructions.learners.choices import Chooser, Memory, Paths
from fastmapping.instructions.learners.induction import Reading, induce


class Belief(NamedTuple):
    """The grammar that `rules` chose, with its responses and its doubts."""

    grammar: Grammar
    responses: list[Words]  # A response is empty if a function lacks an argument.
    support: list[float]  # This is the posterior probability of each response.
    guessed: list[str]  # No study item settles the meanings of these words.


class Rules:
    """A learner that answers every query with the one grammar that it expects to do best."""

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        return self.believe(study, queries, pool, rng).responses

    def believe(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> Belief:
        """Choose, of the grammars that fit, the one expected to get the most queries right."""
        best, support = _most_agreed(induce(study, len(pool)).readings(queries))
        words = dict.fromkeys(chain(*(item.instruction for item in study), *queries))
        guessed = [w for w in words if w not in best.meanings and w not in dict(best.syntax)]
        meanings = {**best.meanings, **{word: (pool[rng.integers(len(pool))],) for word in guessed}}
        responses = [_spell(tree, meanings) for tree in best.trees]
        if any(len(response) > MAX_SYMBOLS for response in responses):
            raise InputError(f"a query's answer has more than {MAX_SYMBOLS:,} symbols")
        guessed += [word for word, _ in best.syntax if word not in meanings]
        return Belief(as_grammar(best.syntax, meanings), responses, support, guessed)

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[np.ndarray]:
        """Score given responses under the whole posterior, and not just the chosen grammar."""
        readings = induce(study, len(pool)).readings(queries)

        def program(number: int, memory: Memory, chooser: Chooser) -> Iterator[str]:
            reading = recall_reading(readings, memory, chooser)
            for word in primitives_of(reading.trees[number], reading.meanings):
                if word not in reading.meanings and ("word", word) not in memory:
                    memory["word", word] = (chooser.pick(pool),)
                yield from reading.meanings.get(word) or memory["word", word]  # type: ignore[misc]

        tokens = Paths(program, responses, []).token_probabilities([{}] * len(queries))
        with np.errstate(divide="ignore"):
            return [np.log(each[:, 0]) for each in tokens]


def recall_reading(readings: list[Reading], memory: Memory, chooser: Chooser) -> Reading:
    """Draw a reading from the posterior once, and return the same one for later queries."""
    if "reading" not in memory:
        memory["reading"] = chooser.pick(range(len(readings)), [r.probability for r in readings])
    return readings[memory["reading"]]


def template_of(tree: Tree, meanings: Any) -> Template:
    """Return the template of a tree's function, or the plainest one if it is not known."""
    return meanings.get(tree.word) or plainest_template(len(tree.arguments))


def primitives_of(tree: Tree | None, meanings: Meanings) -> Iterator[str]:
    """Yield the primitives whose meanings, in this order, make up the tree's meaning."""
    if tree and tree.arguments:
        for slot in template_of(tree, meanings):
            yield from primitives_of(tree.arguments[slot], meanings)
    elif tree and tree.word:
        yield tree.word


def _spell(tree: Tree | None, meanings: Any) -> Words:
    """Return the symbols that a tree means, up to one more than the limit on a response.

    A word that has no meaning stands for itself.
    """
    symbols = (s for word in primitives_of(tree, meanings) for s in meanings.get(word, (word,)))
    return tuple(islice(symbols, MAX_SYMBOLS + 1))


def _most_agreed(readings: list[Reading]) -> tuple[Reading, list[float]]:
    """Return the reading that the posterior agrees with most.

    The second result gives, for each query, the probability of the readings that give the same
    answer.
    """
    answers = [
        [(n, _spell(tree, reading.meanings)) for n, tree in enumerate(reading.trees)]
        for reading in readings
    ]
    votes = defaultdict[tuple[int, Words], float](float)
    for reading, given in zip(readings, answers, strict=True):
        for number, answer in given:
            votes[number, answer] += reading.probability if answer else 0
    support = [[votes[each] for each in given] for given in answers]
    # The sums are rounded, so that the more probable grammar wins a tie, and rounding error does
    # not decide it.
    ranks = [(round(sum(s), 9), r.probability) for s, r in zip(support, readings, strict=True)]
    best = ranks.index(max(ranks))
    return readings[best], support[best]
