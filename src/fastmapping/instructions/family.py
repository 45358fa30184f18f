"""The family of grammars that random episodes come from, and that `rules` and `biased` search.

A word is a primitive, or a postfix or infix function. An argument is one word or any string, and a
function's template lists its arguments in 2 to 8 slots. The first function that fits applies, at
its rightmost occurrence; otherwise the outputs concatenate.
"""

import math
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from fastmapping.instructions.grammar import CONCATENATION, Grammar, Rule, Words

FEWEST_SLOTS, MOST_SLOTS = 2, 8
ONE_MORE_SLOT = 0.4  # the chance of each slot after the fewest
FUNCTION_SHARE = 0.4  # of all words, before any evidence
SHAPES = ("u", "x", *map("".join, product("ux", repeat=2)))  # the kind of each argument

Template: TypeAlias = tuple[int, ...]  # the argument in each slot
Meanings: TypeAlias = Mapping[str, Words | Template]  # of primitives and of functions


class Function(NamedTuple):
    word: str
    shape: str


Syntax: TypeAlias = tuple[Function, ...]  # in the order in which they are tried


class Tree(NamedTuple):
    """A primitive has no arguments, and a concatenation has no word."""

    word: str | None
    arguments: tuple["Tree", ...] = ()


def parse(words: Words, syntax: Syntax) -> Tree | None:
    """None when a function is left without an argument, even in a part that is never spelt."""
    if len(words) == 1:
        return None if any(word == words[0] for word, _ in syntax) else Tree(words[0])
    head, parts = None, (words[:1], words[1:])
    for word, shape in syntax:
        if word in words and (split := _split(words, word, shape)):
            head, parts = word, split  # type: ignore[assignment]
            break
    arguments = []
    for part in parts:
        if (argument := parse(part, syntax)) is None:
            return None
        arguments.append(argument)
    return Tree(head, tuple(arguments))


def _split(words: Words, word: str, shape: str) -> tuple[Words, ...] | None:
    last = len(words) - len(shape)  # the rightmost place that leaves room for the arguments
    rightmost = 1 if shape[0] == "u" else last
    leftmost = 1 if shape[1:] == "x" else last
    for place in range(min(rightmost, last), max(leftmost, 1) - 1, -1):
        if words[place] == word:
            return (words[:place], words[place + 1 :])[: len(shape)]
    return None


def shape_prior(shape: str) -> float:
    """Postfix and infix are as likely, and so are the two kinds of each argument."""
    return 0.5 ** (1 + len(shape))


def syntax_prior(syntax: Syntax) -> float:
    """Relative to a grammar in which the same words are all primitives."""
    odds = FUNCTION_SHARE / (1 - FUNCTION_SHARE)
    return math.prod(odds * shape_prior(shape) for _, shape in syntax) / math.factorial(len(syntax))


def template_prior(template: Template, arguments: int) -> float:
    stop = 1 if len(template) == MOST_SLOTS else 1 - ONE_MORE_SLOT
    return ONE_MORE_SLOT ** (len(template) - FEWEST_SLOTS) * stop / arguments ** len(template)


def plainest_template(arguments: int) -> Template:
    """For a function that no study item explains."""
    return (0, arguments - 1)


def as_grammar(syntax: Syntax, meanings: Meanings) -> Grammar:
    functions = dict(syntax)
    rules = [
        Rule((word,), tuple(map(str, meaning)))
        for word, meaning in meanings.items()
        if word not in functions
    ]
    for word, shape in syntax:
        variables = [f"{kind}{number}" for number, kind in enumerate(shape, 1)]
        template = meanings.get(word, plainest_template(len(shape)))
        slots = tuple(f"[{variables[int(slot)]}]" for slot in template)
        rules.append(Rule((variables[0], word, *variables[1:]), slots))
    return Grammar((*rules, CONCATENATION))
