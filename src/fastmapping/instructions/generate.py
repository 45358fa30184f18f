"""Draws random grammars from the family, and random episodes from those grammars."""

import numpy as np

from fastmapping.instructions import family
from fastmapping.instructions.episodes import Episode, Item
from fastmapping.instructions.grammar import VARIABLE, Grammar, Words
from fastmapping.instructions.stimuli import COLOURS, WORDS

PRIMITIVES, FUNCTIONS = 4, 3
STUDY_ITEMS, TEST_ITEMS = 14, 10
LONGEST = 8  # This limits both the words of an instruction and the symbols of its meaning.
POOL = COLOURS[:6]


def random_grammar(rng: np.random.Generator) -> Grammar:
    """Draw a grammar with four primitives, and three functions from the family's prior."""
    words, colours = rng.permutation(WORDS).tolist(), rng.permutation(POOL).tolist()
    meanings: dict[str, Words | family.Template] = {
        words.pop(): (colour,) for colour in colours[:PRIMITIVES]
    }
    syntax = []
    for word in words[:FUNCTIONS]:
        shape = str(rng.choice(family.SHAPES, p=[family.shape_prior(s) for s in family.SHAPES]))
        extra = rng.geometric(1 - family.ONE_MORE_SLOT) - 1
        slots = min(family.FEWEST_SLOTS + extra, family.MOST_SLOTS)
        meanings[word] = tuple(rng.integers(len(shape), size=slots).tolist())
        syntax.append(family.Function(word, shape))
    return family.as_grammar(tuple(syntax), meanings)


def random_episode(rng: np.random.Generator, grammar: Grammar | None = None) -> Episode:
    """Draw a grammar, unless one is given, and its distinct study items and queries.

    The split is random, so the study items may not determine the answers to the queries.
    """
    grammar = grammar or random_grammar(rng)
    found: dict[Words, Words] = {}
    while len(found) < STUDY_ITEMS + TEST_ITEMS:
        instruction = _random_instruction(grammar, rng)
        if instruction and (meaning := grammar.interpret(instruction, LONGEST)):
            found[instruction] = meaning
    items = [Item(*pair) for pair in found.items()]
    # The items are shuffled, because short ones tend to be found first.
    items = [items[n] for n in rng.permutation(len(items))]
    return Episode(tuple(items[:STUDY_ITEMS]), tuple(items[STUDY_ITEMS:]), POOL, grammar)


def numbered_episode(seed: int, number: int) -> Episode:
    """Return one episode of a seed's series. It does not depend on the others."""
    return random_episode(np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number])))


def _random_instruction(grammar: Grammar, rng: np.random.Generator) -> Words | None:
    """Grow a random instruction, or return None if it gets too long.

    Each x is replaced by the pattern of any rule, and each u by any primitive.
    """
    patterns = [rule.pattern for rule in grammar.rules]
    primitives = [pattern for pattern in patterns if len(pattern) == 1]
    words: list[str] = []
    waiting = ["x"]
    while waiting:
        if len(words) + len(waiting) > LONGEST:
            return None
        part = waiting.pop(0)
        if VARIABLE.fullmatch(part):
            choices = patterns if part.startswith("x") else primitives
            waiting[:0] = choices[rng.integers(len(choices))]
        else:
            words.append(part)
    return tuple(words)
