"""`rules`: the Bayesian learner of grammars, with no bias beyond its family."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.family import Meanings, Template, Tree, as_grammar, plainest_template
from fastmapping.instructions.grammar import MAX_SYMBOLS, Grammar, Words
from fastmapping.instructions.learners.choices import Chooser, Memory, Paths
from fastmapping.instructions.learners.induction import Reading, induce


class Rules:
    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        """The answers of the grammar that it believes; empty where that has none."""
        reading = _believed(study, queries, pool, rng)
        responses = [_spell(tree, reading.meanings) for tree in reading.trees]
        if any(len(response) > MAX_SYMBOLS for response in responses):
            raise InputError(f"a query's answer has more than {MAX_SYMBOLS:,} symbols")
        return responses

    def believe(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> Grammar:
        """Of the grammars that fit, the one expected to get the most queries right."""
        reading = _believed(study, queries, pool, rng)
        return as_grammar(reading.syntax, reading.meanings)

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[np.ndarray]:
        """Under the whole posterior."""
        readings = induce(study, len(pool)).readings(queries)

        def program(number: int, memory: Memory, chooser: Chooser) -> Iterator[str]:
            reading = recall_reading(readings, memory, chooser)
            for word in primitives_of(reading.trees[number], reading.meanings):
                if word not in reading.meanings and ("word", word) not in memory:
                    memory["word", word] = (chooser.pick(pool),)
                yield from reading.meanings.get(word) or memory["word", word]  # type: ignore[misc]

        with np.errstate(divide="ignore"):
            return [np.log(p[:, 0]) for p in Paths(program, responses, []).token_probabilities({})]


def recall_reading(readings: list[Reading], memory: Memory, chooser: Chooser) -> Reading:
    """One draw from the posterior, kept for all of the queries."""
    if "reading" not in memory:
        memory["reading"] = chooser.pick(range(len(readings)), [r.probability for r in readings])
    return readings[memory["reading"]]


def template_of(tree: Tree, meanings: Any) -> Template:
    return meanings.get(tree.word) or plainest_template(len(tree.arguments))


def primitives_of(tree: Tree | None, meanings: Meanings) -> Iterator[str]:
    """The words whose meanings, in this order, make up the tree's."""
    if tree and tree.arguments:
        for slot in template_of(tree, meanings):
            yield from primitives_of(tree.arguments[slot], meanings)
    elif tree and tree.word:
        yield tree.word


def _spell(tree: Tree | None, meanings: Any) -> Words:
    """A word without a meaning stands for itself. It stops just past the limit."""
    symbols = (s for word in primitives_of(tree, meanings) for s in meanings.get(word, (word,)))
    return tuple(islice(symbols, MAX_SYMBOLS + 1))


def _believed(
    study: tuple[Item, ...], queries: tuple[Words, ...], pool: Words, rng: np.random.Generator
) -> Reading:
    readings = induce(study, len(pool)).readings(queries)
    answers = [
        [(n, _spell(tree, reading.meanings)) for n, tree in enumerate(reading.trees) if tree]
        for reading in readings
    ]
    votes = Counter[tuple[int, Words]]()
    for reading, given in zip(readings, answers, strict=True):
        for each in given:
            votes[each] += reading.probability  # type: ignore[assignment]
    # Rounded, so that a tie goes to the more probable grammar and not to the last digit.
    expected = [round(sum(votes[each] for each in given), 9) for given in answers]
    best = readings[max(range(len(readings)), key=lambda n: (expected[n], readings[n].probability))]
    taken = {*best.meanings, *(word for word, _ in best.syntax)}
    words = dict.fromkeys(w for ws in (*(i.instruction for i in study), *queries) for w in ws)
    guesses = {word: (pool[rng.integers(len(pool))],) for word in words if word not in taken}
    return best._replace(meanings={**best.meanings, **guesses})
