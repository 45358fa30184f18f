"""Holds the responses of people and of learners in one form, in the paper's words and colours."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.instructions.grammar import Words, words_of
from fastmapping.instructions.stimuli import FREE_FORM, TASK_NAMED, TASKS, Task

# In Experiments 1 and 2, cross-validation holds out items. Here each item is a task of its own.
ITEMS = {
    experiment: [t.asking(q) for t in TASKS if t.experiment == experiment for q in t.queries]
    for experiment in (1, 2)
}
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


def sittings(responses: list[Response]) -> Iterator[Sitting]:
    """Group responses into the sittings in which they are scored."""
    pages: dict[str, dict[Words, Words]] = {}
    for name, participant, instruction, symbols in responses:
        item = TASK_NAMED[name].asking(instruction)
        if item.experiment in ITEMS:
            yield Sitting(item, (symbols,), ITEMS[item.experiment].index(item))
        else:
            pages.setdefault(participant, {})[instruction] = symbols
    for unit, page in enumerate(pages.values()):
        yield Sitting(FREE_FORM, tuple(page[query] for query in FREE_FORM.queries), unit)


def write_responses(path: Path, responses: list[Response]) -> None:
    """Write responses as a CSV file, with one row for each."""
    rows = [(task, who, " ".join(words), " ".join(given)) for task, who, words, given in responses]
    write_table(path, pd.DataFrame(rows, columns=list(Response._fields)))


def read_responses(path: Path) -> list[Response]:
    """Read a file that `write_responses` wrote."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return [
        Response(task, participant, words_of(instruction), words_of(symbols))
        for task, participant, instruction, symbols in table.itertuples(index=False)
    ]
