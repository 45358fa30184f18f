"""Holds the responses of people and of learners in one form, in the names that tables use."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping._io.texts import as_typed, not_a_formula
from fastmapping._io.writers import write_table
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.grammar import Words, words_of
from fastmapping.instructions.stimuli import FREE_FORM, Task


def items_of(design: Design) -> dict[int, list[Task]]:
    """Return the items of Experiments 1 and 2, each as a task of its own."""
    tasks = design.tasks.values()
    return {n: [t.asking(q) for t in tasks if t.experiment == n for q in t.queries] for n in (1, 2)}


ITEMS = items_of(PAPER)  # In Experiments 1 and 2, cross-validation holds these out.
# This stands for a learner's answer that is not a sequence of symbols from the pool.
INVALID = ("INVALID",)


class Response(NamedTuple):
    """One participant's response to one instruction."""

    task: str
    participant: str  # This is empty if the data does not say who responded.
    instruction: Words
    symbols: Words


class Sitting(NamedTuple):
    """Responses that are known to come from one participant, and are scored together.

    That is a single response in Experiments 1 and 2, and the whole page in Experiment 3.
    """

    task: Task
    responses: tuple[Words, ...]
    unit: int  # This numbers the item within its experiment, or in Experiment 3 the participant.


def responses_to(task: Task, participant: object, given: Iterable[Words]) -> list[Response]:
    """Pair each of a task's queries with the symbols that a participant gave for it."""
    return [
        Response(task.name, str(participant), *p) for p in zip(task.queries, given, strict=True)
    ]


def sittings(responses: list[Response], design: Design = PAPER) -> Iterator[Sitting]:
    """Group responses into the sittings in which they are scored."""
    pages: dict[str, dict[Words, Words]] = {}
    items = items_of(design)
    for name, participant, instruction, symbols in responses:
        item = design.tasks[name].asking(instruction)
        if item.experiment in items:
            yield Sitting(item, (symbols,), items[item.experiment].index(item))
        else:
            pages.setdefault(participant, {})[instruction] = symbols
    for unit, page in enumerate(pages.values()):
        yield Sitting(FREE_FORM, tuple(page[query] for query in FREE_FORM.queries), unit)


def write_responses(path: Path, responses: list[Response]) -> None:
    """Write responses as a CSV file, with one row for each."""
    rows = [(task, who, " ".join(words), " ".join(given)) for task, who, words, given in responses]
    write_table(path, pd.DataFrame(rows, columns=list(Response._fields)).map(not_a_formula))


def read_responses(path: Path) -> list[Response]:
    """Read a file that `write_responses` wrote."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False).map(as_typed)
    return [
        Response(task, participant, words_of(instruction), words_of(symbols))
        for task, participant, instruction, symbols in table.itertuples(index=False)
    ]
