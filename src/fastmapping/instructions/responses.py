"""The table of responses that people and learners share, in the paper's words and colours."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.instructions.grammar import Words, words_of
from fastmapping.instructions.stimuli import FREE_FORM, TASK_NAMED, TASKS, Task

# What can be held out: an item of Experiments 1 and 2, each as a task of its own.
ITEMS = {
    experiment: [t.asking(q) for t in TASKS if t.experiment == experiment for q in t.queries]
    for experiment in (1, 2)
}
INVALID = ("INVALID",)  # stands for a learner's answer that is not a row of the pool's symbols


class Response(NamedTuple):
    task: str
    participant: str  # empty where the data does not say
    instruction: Words
    symbols: Words


class Sitting(NamedTuple):
    """Responses that are known to come from one participant, and are scored together."""

    task: Task
    responses: tuple[Words, ...]
    unit: int  # within its experiment: the item, or in Experiment 3 the participant


def responses_to(task: Task, participant: object, given: Iterable[Words]) -> list[Response]:
    return [
        Response(task.name, str(participant), *p) for p in zip(task.queries, given, strict=True)
    ]


def sittings(responses: list[Response]) -> Iterator[Sitting]:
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
    rows = [(task, who, " ".join(words), " ".join(given)) for task, who, words, given in responses]
    write_table(path, pd.DataFrame(rows, columns=list(Response._fields)))


def read_responses(path: Path) -> list[Response]:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return [
        Response(task, participant, words_of(instruction), words_of(symbols))
        for task, participant, instruction, symbols in table.itertuples(index=False)
    ]
