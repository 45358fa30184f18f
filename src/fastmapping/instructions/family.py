"""Defines the family of grammars that `rules` and `biased` search, and random episodes use.

A word is a primitive, a postfix function or an infix function. An argument of a function is either
one word (`u`) or any string (`x`). A function's meaning is a template of 2 to 8 slots, each of
which holds one of its arguments. The first function that fits an instruction applies, at its
rightmost occurrence. If none fits, the meanings of the words are concatenated.
"""

import math
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from fastmapping.instructions.grammar import CONCATENATION, Grammar, Rule, Words

FEWEST_SLOTS, MOST_SLOTS = 2, 8
ONE_MORE_SLOT = 0.4  # This is the prior probability of each further slot after the fewest.
FUNCTION_SHARE = 0.4  # This is the prior probability that a word is a function.
# A function's shape has one letter for each of its arguments.
SHAPES = ("u", "x", *map("".join, product("ux", repeat=2)))

Template: TypeAlias = tuple[int, ...]  # A template gives the number of the argument in each slot.
# A primitive means some symbols, and a function means a template.
Meanings: TypeAlias = Mapping[str, Words | Template]


class Function(NamedTuple):
    """A word that is a function, with the kinds of argument that it takes."""

    word: str
    shape: str


# A syntax lists the functions in the order in which they are tried.
Syntax: TypeAlias = tuple[Function, ...]


class Tree(NamedTuple):
    """The parse of an instruction.

    A primitive has no arguments, and a concatenation has no word.
    """

    word: str | None
    arguments: tuple["Tree", ...] = ()


def parse(words: Words, syntax: Syntax) -> Tree | None:
    """Parse an instruction, or return None if a function lacks an argument.

    That holds even if the function is in a part that no template would put into the response.
    """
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
    """Return a function's arguments at its rightmost fitting place, or None if it fits nowhere."""
    # This is the rightmost place that leaves room for the arguments.
    last = len(words) - len(shape)
    rightmost = 1 if shape[0] == "u" else last
    leftmost = 1 if shape[1:] == "x" else last
    for place in range(min(rightmost, last), max(leftmost, 1) - 1, -1):
        if words[place] == word:
            return (words[:place], words[place + 1 :])[: len(shape)]
    return None


def shape_prior(shape: str) -> float:
    """Return the prior probability of a function's shape.

    Postfix and infix are equally likely, and so are the two kinds of each argument.
    """
    return 0.5 ** (1 + len(shape))


def syntax_prior(syntax: Syntax) -> float:
    """Return a syntax's prior, relative to one in which the same words are all primitives."""
    odds = FUNCTION_SHARE / (1 - FUNCTION_SHARE)
    return math.prod(odds * shape_prior(shape) for _, shape in syntax) / math.factorial(len(syntax))


def template_prior(template: Template, arguments: int) -> float:
    """Return the prior probability of a template, for a function with so many arguments."""
    stop = 1 if len(template) == MOST_SLOTS else 1 - ONE_MORE_SLOT
    return ONE_MORE_SLOT ** (len(template) - FEWEST_SLOTS) * stop / arguments ** len(template)


def plainest_template(arguments: int) -> Template:
    """Return the template that we assume for a function that no study item explains."""
    return (0, arguments - 1)


def as_grammar(syntax: Syntax, meanings: Meanings) -> Grammar:
    """Write a syntax and its meanings as rewrite rules."""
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
