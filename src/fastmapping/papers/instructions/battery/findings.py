"""Puts a learner's main measures into words, each beside people's."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from fastmapping.instructions.designs.design import Design
from fastmapping.instructions.intervals import Measure

TITLES = {
    1: "Experiment 1: learning instructions from a few examples",
    2: "Experiment 2: guessing where the examples decide nothing",
    3: "Experiment 3: making up a language",
}
BIASES = {
    1: {
        "one-to-one errors": "One-to-one: errors with one colour a word",
        "iconic errors": "Iconic: errors that skip a reversal",
    },
    2: {
        "exclusivity strict": "Exclusivity: a new word gets the new colour",
        "concatenation": "Iconic: meanings are joined in order",
        "conflict one-to-one": "One-to-one: it wins against exclusivity",
    },
    3: {
        "free concatenation": "Iconic: meanings are joined in order",
        "free exclusivity": "Exclusivity: of those, no shared meaning",
        "free all three": "All three biases at once",
    },
}


class Line(NamedTuple):
    """One share of the learner and of people. Either is None where it has no cases."""

    words: str
    learner: Measure | None
    people: Measure | None

    @property
    def verdict(self) -> str:
        """Say where the 95% interval of the difference lies, by Newcombe's method."""
        if not (self.learner and self.people):
            return ""
        for words, upper, lower in (
            ("higher", self.learner, self.people),
            ("lower", self.people, self.learner),
        ):
            margin = math.hypot(upper.value - upper.low, lower.high - lower.value)
            if upper.value - lower.value > margin:
                return f"{words} than people"
        return "no clear difference"


@dataclass(frozen=True)
class Findings:
    """The result of one battery. Both tables have a row for each `Measure`."""

    learner: str
    design: Design
    measures: pd.DataFrame
    people: pd.DataFrame
    notes: list[str]

    def line(self, measure: str, words: str) -> Line:
        return Line(words, _row(self.measures, measure), _row(self.people, measure))

    def lines(self, experiment: int) -> list[Line]:
        """Return an experiment's lines of the summary."""
        names = dict(BIASES[experiment])
        if experiment == 1:
            scores = {"accuracy all": "Correct answers"}
            if self.design.likeness:
                scores["accuracy functions"] = "Correct with one function"
                scores["accuracy compositions"] = "Correct with functions combined"
            else:
                stages = self.design.curriculum
                scores |= {f"accuracy {each.name}": f"Correct in {each.name}" for each in stages}
            if not self.design.unreversed:
                del names["iconic errors"]
            names = scores | names
        return [self.line(*each) for each in names.items()]

    def likelihood(self) -> str:
        """Say how well the learner predicts people, or return "" if it was not scored."""
        rows = {number: _row(self.measures, f"likelihood {number}") for number in TITLES}
        scores = [f"{row.value:,.1f} in Experiment {n}" for n, row in rows.items() if row]
        start = "Log-likelihood of people's responses, in nats (closer to 0 is better)"
        return f"{start}: {', '.join(scores)}." if scores else ""


def as_text(findings: Findings) -> str:
    """Return the summary and the notes, for a terminal."""
    lines = {number: findings.lines(number) for number in TITLES}
    width = max(len(line.words) for each in lines.values() for line in each)
    text = ["", f"The learner is {findings.learner}.", f"  {'':{width}}  Learner  People"]
    for number, title in TITLES.items():
        text.append(title)
        for line in lines[number]:
            shares = f"{percent(line.learner):>7}  {percent(line.people):>6}"
            text.append(f"  {line.words:{width}}  {shares}  {line.verdict}".rstrip())
    if any(None in line for each in lines.values() for line in each):
        text.append("A dash means that there is no data, or no such error to count.")
    return "\n".join([*text, "", *filter(None, [findings.likelihood(), *findings.notes])])


def percent(share: Measure | None) -> str:
    return f"{share.value:.0%}" if share else "-"


def _row(table: pd.DataFrame, measure: str) -> Measure | None:
    return next((Measure(*row) for row in table[table.measure == measure].to_numpy()), None)
