"""Finds out whether a design is the paper's Experiment 1 under other names."""

from collections.abc import Callable, Sequence
from itertools import chain, permutations, product
from typing import NamedTuple

from fastmapping.instructions import stimuli
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import Task

Content = tuple[frozenset[Item], frozenset[Item]]  # a stage's study items, and its test items


class Likeness(NamedTuple):
    """The paper's name for each word and colour in a design's items, and for each stage."""

    names: dict[str, str]
    stages: dict[str, str]


def find_likeness(stages: Sequence[Task], answer: Callable[[Words], Words]) -> Likeness | None:
    """Return the renaming that gives the paper's items and answers, or None if there is none.

    The order of the items does not count. Nor does that of the first three stages, which was
    random in the paper.
    """
    papers = {_content(stage, stimuli.answer): stage.name for stage in stimuli.CURRICULUM}
    contents, last = [_content(stage, answer) for stage in stages], stimuli.CURRICULUM[-1]
    primitives, functions = _vocabulary(stages[-1])
    ours, our_functions = _vocabulary(last)
    sizes = len(stages), len(primitives), len(functions), len(stages[-1].pool)
    if sizes != (len(papers), len(ours), len(our_functions), len(last.pool)):
        return None
    for order, function_order in product(permutations(ours), permutations(our_functions)):
        names = dict(zip(functions, function_order, strict=True))
        for item, papers_item in zip(primitives, order, strict=True):
            names |= zip(chain(*item), chain(*papers_item), strict=False)
        found = [papers.get(_renamed(content, names), "") for content in contents]
        if sorted(found) == sorted(papers.values()) and found[-1] == last.name:
            # The colours that no word means take the paper's unused names.
            spare = [colour for colour in stages[-1].pool if colour not in names]
            names |= zip(spare, last.pool[len(ours) :], strict=True)
            return Likeness(names, dict(zip((s.name for s in stages), found, strict=True)))
    return None


def _vocabulary(stage: Task) -> tuple[list[Item], list[str]]:
    """Return the study items that have one word, and the stage's other words."""
    alone = [item for item in stage.study if len(item.instruction) == 1]
    words = {word for item in stage.study for word in item.instruction}
    return alone, sorted(words - {item.instruction[0] for item in alone})


def _content(stage: Task, answer: Callable[[Words], Words]) -> Content:
    return frozenset(stage.study), frozenset(Item(query, answer(query)) for query in stage.queries)


def _renamed(content: Content, names: dict[str, str]) -> Content:
    study, test = (
        frozenset(Item(*(tuple(names.get(n, "") for n in side) for side in item)) for item in items)
        for items in content
    )
    return study, test
