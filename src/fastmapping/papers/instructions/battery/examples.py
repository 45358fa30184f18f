"""Picks the responses that the battery's page shows, in the design's own words and colours."""

from collections import Counter
from typing import NamedTuple

from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import Design
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.responses import INVALID, Response
from fastmapping.instructions.stimuli import Task

COMMONEST, PAGES = 3, 2
Circles = Words | None  # An invalid answer is None.
# The page shows one trial of each kind, and both extremes of exclusivity.
TRIALS = {
    "Exclusivity, with two colours": stimuli.EXCLUSIVITY[2, 0],
    "Exclusivity, with six colours and two contradictions": stimuli.EXCLUSIVITY[6, 2],
    "Concatenation": stimuli.CONCATENATION[1],
    "One-to-one against exclusivity, with two colours": stimuli.CONFLICT[1],
}


class Asked(NamedTuple):
    """One instruction, with the commonest responses of each side and their shares."""

    instruction: Words
    answer: Words  # This is empty if no answer is the right one.
    learner: list[tuple[Circles, float]]
    people: list[tuple[Circles, float]]


class Example(NamedTuple):
    """A stage or a trial."""

    title: str
    study: tuple[Item, ...]
    asked: list[Asked]


def examples(
    experiment: int, design: Design, learner: list[Response], people: list[Response]
) -> list[Example]:
    """Return the stages of Experiment 1, or some trials of Experiment 2."""
    names = Assignment.as_written(experiment, design)
    titles = (f"Stage {stage.name}" for stage in design.stages)
    tasks = dict(zip(titles, design.curriculum, strict=True)) if experiment == 1 else TRIALS

    def commonest(responses: list[Response], task: Task, query: Words) -> list:
        given = Counter(
            r.symbols for r in responses if (r.task, r.instruction) == (task.name, query)
        )
        return [(_shown(s, names), n / given.total()) for s, n in given.most_common(COMMONEST)]

    def asked(task: Task, query: Words) -> Asked:
        answer = design.answers[query] if experiment == 1 else ()
        sides = (commonest(each, task, query) for each in (learner, people))
        return Asked(names.rename(query), names.rename(answer), *sides)

    return [
        Example(title, names.apply(task).study, [asked(task, query) for query in task.queries])
        for title, task in tasks.items()
    ]


def free_form(design: Design, responses: list[Response]) -> list[dict[Words, Circles]]:
    """Return the pages of the first participants in Experiment 3."""
    names, page = Assignment.as_written(3, design), stimuli.FREE_FORM
    given = {(r.participant, r.instruction): r.symbols for r in responses if r.task == page.name}
    first = list(dict.fromkeys(who for who, _ in given))[:PAGES]
    return [{names.rename(q): _shown(given[who, q], names) for q in page.queries} for who in first]


def _shown(symbols: Words, names: Assignment) -> Circles:
    return None if symbols == INVALID else names.rename(symbols)
