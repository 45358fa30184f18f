"""Computes the exact posterior over the family's grammars, given some study items.

The items are taken one at a time. Syntaxes that have parsed every item in the same way share one
list of meanings. So an item is matched once for each distinct parse, and not once for each grammar.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from fastmapping.errors import InputError
from fastmapping.instructions import family
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.family import Function, Meanings, Syntax, Tree
from fastmapping.instructions.grammar import Words

MAX_FUNCTIONS = 4
MAX_ITEMS, MAX_VOCABULARY, MAX_LENGTH = 1000, 40, 16
MAX_STEPS = 2_000_000  # This many steps take about two seconds.
OPEN = None  # This stands at the end of a template that may still get more slots.


class Block(NamedTuple):
    """A set of grammars that fit.

    Each of its syntaxes can be combined with each of its meanings.
    """

    syntaxes: list[Syntax]
    meanings: list[Meanings]


class Reading(NamedTuple):
    """A group of grammars that have the same meanings, and parse the queries in the same way."""

    probability: float
    trees: tuple[Tree | None, ...]
    meanings: Meanings  # A word is left out if no study item depends on it.
    syntax: Syntax  # This is the most probable syntax in the group.


@dataclass(frozen=True)
class Posterior:
    """All grammars that fit the study items. `symbols` is the size of the pool."""

    blocks: list[Block]
    symbols: int

    def __len__(self) -> int:
        return sum(len(block.syntaxes) * len(block.meanings) for block in self.blocks)

    def readings(self, queries: tuple[Words, ...]) -> list[Reading]:
        """Group the grammars by how they read the queries, with each group's probability.

        A word that was not studied is read as a primitive.
        """
        _check_size("queries", queries)
        budget, found = _Budget(), []
        for syntaxes, all_meanings in self.blocks:
            alike = defaultdict(list)
            for syntax in syntaxes:
                budget.spend(sum(map(len, queries)))
                alike[tuple(family.parse(query, syntax) for query in queries)].append(syntax)
            for trees, group in alike.items():
                budget.spend(len(all_meanings) * len(queries))
                prior = math.log(sum(map(family.syntax_prior, group)))
                best = max(group, key=family.syntax_prior)
                found += [(prior + self._log_prior(best, m), trees, m, best) for m in all_meanings]
        top = max(weight for weight, *_ in found)
        total = sum(math.exp(weight - top) for weight, *_ in found)
        return [Reading(math.exp(weight - top) / total, t, m, s) for weight, t, m, s in found]

    def _log_prior(self, syntax: Syntax, meanings: Any) -> float:
        shapes = dict(syntax)
        return sum(
            math.log(family.template_prior(meaning, len(shapes[word])))
            if word in shapes
            else -len(meaning) * math.log(self.symbols)
            for word, meaning in meanings.items()
        )


@lru_cache(maxsize=64)
def induce(study: tuple[Item, ...], symbols: int) -> Posterior:
    """Find every grammar of the family that fits the study items.

    Args:
        study: The study items. A word that is shown alone is a primitive with that meaning.
        symbols: The size of the pool. Any other primitive means exactly one of its symbols.

    Raises:
        InputError: No grammar fits, or the items exceed a limit.
    """
    _check_size("study items", tuple(item.instruction for item in study))
    answers = dict(study)
    if clash := next((item for item in study if item.response != answers[item.instruction]), None):
        other = clash._replace(response=answers[clash.instruction])
        raise InputError(f"the study items fit no grammar: `{clash}` contradicts `{other}`")
    shown = {item.instruction[0]: item.response for item in study if len(item.instruction) == 1}
    shapes = _possible_shapes([item.instruction for item in study])
    blocks, budget = [Block([()], [shown])], _Budget()
    for item, new_words in _easiest_first(study):
        narrowed = []
        for syntaxes, all_meanings in blocks:
            alike = defaultdict(list)
            for syntax in syntaxes:
                for longer in _with_roles(syntax, new_words, shapes):
                    budget.spend(len(item.instruction))
                    if tree := family.parse(item.instruction, longer):
                        alike[tree].append(longer)
            for tree, group in alike.items():
                fitting = [
                    meanings
                    for before in all_meanings
                    for end, meanings in _match(tree, item.response, 0, before, budget)
                    if end == len(item.response)
                ]
                narrowed += [Block(group, fitting)] if fitting else []
        if not (blocks := narrowed):
            raise InputError(
                f"the study items fit no grammar in the family (up to {MAX_FUNCTIONS} postfix or "
                f"infix functions that repeat and reorder their arguments); it ran out at `{item}`"
            )
    return Posterior(blocks, max(symbols, 1))


class _Budget:
    def __init__(self) -> None:
        self.left = MAX_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise InputError(
                f"the study items leave too many grammars open (the limit is {MAX_STEPS:,} steps "
                "of search): add short items, such as primitives alone"
            )


def _check_size(name: str, instructions: tuple[Words, ...]) -> None:
    for found, limit, what in (
        (len(instructions), MAX_ITEMS, name),
        (len({w for words in instructions for w in words}), MAX_VOCABULARY, "different words"),
        (max(map(len, instructions), default=0), MAX_LENGTH, "words in an instruction"),
    ):
        if found > limit:
            raise InputError(f"rule induction takes at most {limit:,} {what}, not {found:,}")


def _possible_shapes(instructions: list[Words]) -> dict[str, tuple[str, ...]]:
    """Return the shapes that each word could have if it were a function.

    No function can start an instruction, and no infix function can end one.
    """
    shapes = {word: family.SHAPES for words in instructions for word in words}
    shapes |= {words[-1]: tuple(s for s in family.SHAPES if len(s) == 1) for words in instructions}
    return shapes | {words[0]: () for words in instructions}


def _easiest_first(study: tuple[Item, ...]) -> Iterator[tuple[Item, Words]]:
    """Yield each item with its new words. The item with the fewest always comes next."""
    waiting, known = list(dict.fromkeys(study)), set[str]()
    while waiting:
        item = min(waiting, key=lambda i: (len(set(i.instruction) - known), len(i.instruction)))
        yield item, tuple(word for word in dict.fromkeys(item.instruction) if word not in known)
        known.update(item.instruction)
        waiting.remove(item)


def _with_roles(
    syntax: Syntax, words: Words, shapes: dict[str, tuple[str, ...]]
) -> Iterator[Syntax]:
    """Yield every way to add these words as primitives, or as functions of any shape and rank."""
    if not words:
        yield syntax
        return
    for rest in _with_roles(syntax, words[1:], shapes):
        yield rest
        for shape in shapes[words[0]] if len(rest) < MAX_FUNCTIONS else ():
            for rank in range(len(rest) + 1):
                yield (*rest[:rank], Function(words[0], shape), *rest[rank:])


def _match(
    tree: Tree, target: Words, at: int, meanings: Any, budget: _Budget, slot: int = 0
) -> Iterator[tuple[int, Any]]:
    """Yield each way in which a tree can produce the part of `target` that starts at `at`.

    Matching starts at the given slot of the tree's template. Each result is the position where the
    part ends, and the meanings, extended by whatever had to be assumed.
    """
    budget.spend(1)
    word, arguments = tree
    if not arguments:
        meaning = meanings.get(word, target[at : at + 1])
        if meaning and target[at : at + len(meaning)] == meaning:
            yield at + len(meaning), meanings if word in meanings else meanings | {word: meaning}
        return
    # The template is looked up again for each slot, because an argument may hold the same function
    # and so extend it.
    template = (0, 1) if word is None else meanings.get(word, (OPEN,))
    if slot == len(template):
        yield at, meanings
    elif template[slot] is not OPEN:
        for end, assumed in _match(arguments[template[slot]], target, at, meanings, budget):
            yield from _match(tree, target, end, assumed, budget, slot + 1)
    else:
        if slot >= family.FEWEST_SLOTS:
            yield at, meanings | {word: template[:slot]}
        for argument in range(len(arguments) if slot < family.MOST_SLOTS else 0):
            longer = meanings | {word: (*template[:slot], argument, OPEN)}
            yield from _match(tree, target, at, longer, budget, slot)
