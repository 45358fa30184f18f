"""The instruction paper's Figures 2 and 3: what people were shown, and how they responded."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from fastmapping._io import drawing as look
from fastmapping._io.drawing import Canvas
from fastmapping._io.shades import ink_on
from fastmapping.instructions import stimuli
from fastmapping.instructions.designs.checks import MAX_CIRCLES
from fastmapping.instructions.designs.design import Design
from fastmapping.instructions.designs.files import read_design
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words, words_of
from fastmapping.papers.instructions.figures.people import People, find_people, values_of

# Each circle carries its initial, so that colour never carries meaning alone.
SHADES = dict(
    zip(
        stimuli.COLOURS,
        (look.RED, look.GREEN, look.BLUE, "#F0E442", look.SKY, look.PINK),
        strict=False,
    )
)
INCHES_A_LINE = 0.21
LETTER = 0.36  # the usual width of a letter, in line heights
MOST_CIRCLES, MOST_RESPONSES = 7, 10  # that fit in a line, and under a trial
STAGES = {
    "fep": "Function 1",
    "blicket": "Function 2",
    "kiki": "Function 3",
    "compositions": "Compositions",
}


class Column:
    """Lines of text and circles, written downwards. Lengths are in line heights."""

    def __init__(
        self, axes: Axes, left: float, top: float, indent: float, design: Design | None = None
    ) -> None:
        self.axes, self.left, self.y, self.indent = axes, left, top, indent
        self.shades = design.shades if design else SHADES
        self.most = MAX_CIRCLES if design else MOST_CIRCLES

    def write(self, text: str, symbols: Words = (), note: str = "", **font: Any) -> None:
        self.axes.text(self.left, self.y, text, va="center", parse_math=False, **font)
        if len(symbols) > self.most:
            symbols, note = symbols[: self.most - 2], f"… {note}"
        for place, symbol in enumerate(symbols):
            centre = (self.left + self.indent + 0.9 * place, self.y)
            self.axes.add_patch(Circle(centre, 0.41, color=self.shades[symbol], linewidth=0))
            letter: Any = {"size": look.PRINT_POINTS, "color": ink_on(self.shades[symbol])}
            self.axes.text(*centre, symbol[0], ha="center", va="center_baseline", **letter)
        after = self.left + self.indent + 0.9 * len(symbols)
        self.axes.text(after - 0.2, self.y, note, va="center")
        self.y += 1

    def heading(self, text: str) -> None:
        self.y += 0.5
        self.write(text, fontweight="bold")

    def items(self, label: str, items: Sequence[Item], notes: Sequence[str] = ()) -> None:
        self.write(label, color=look.GREY, style="italic")
        for item, note in zip(items, notes or [""] * len(items), strict=True):
            self.write(" ".join(item.instruction), item.response, note)


def draw_curriculum(
    canvas: Canvas,
    measures: Path | None = None,
    counts: Path | None = None,
    design: Path | None = None,
) -> pd.DataFrame:
    """Figure 2. `counts` and the stimuli file `design` are given for a lab's own participants."""
    people = find_people(measures, counts)
    title = "Experiment 1: accuracy after a few examples"
    if design and not (own := read_design(design)).likeness:
        return _own_curriculum(canvas, title, people, own)
    with canvas.drawing(title, people.source, (1, 1)) as figure:
        axes = figure.add_subplot()
        primitives = Column(axes, 0, 0, 3)
        primitives.heading("Primitives")
        primitives.items("Studied in every stage", stimuli.PRIMITIVES)
        places = ((0, 8, 4), (11.5, 0, 6.5), (11.5, 8, 6.5), (26, 0, 10.5))
        for stage, place in zip(stimuli.CURRICULUM, places, strict=True):
            column = Column(axes, *place)
            column.heading(f"{STAGES[stage.name]}: {people.percent(f'accuracy {stage.name}')}")
            label = "Study, with all of the others" if stage.study == stimuli.STUDY else "Study"
            column.items(label, stimuli.EXAMPLES[stage.name])
            tested = [item for item in stimuli.TEST if item.instruction in stage.queries]
            scores = [people.percent(f"accuracy {' '.join(item.instruction)}") for item in tested]
            column.items("Test", tested, scores)
        _fit_sheet(figure, axes, 45, 15, canvas)
    names = [*STAGES, *(" ".join(item.instruction) for item in stimuli.TEST)]
    return values_of({people.label: people.shares}, [f"accuracy {name}" for name in names])


def _own_curriculum(canvas: Canvas, title: str, people: People, design: Design) -> pd.DataFrame:
    """Figure 2 for other items than the paper's, with the stages in rows of three."""
    with canvas.drawing(title, people.source, (1, 1)) as figure:
        axes, left, top, right, bottom = figure.add_subplot(), 0.0, 0.0, 30.0, 0.0
        for number, stage in enumerate(design.curriculum):
            if number % 3 == 0:
                left, top = 0, bottom
            tested = [Item(query, design.answers[query]) for query in stage.queries]
            items = [*stage.study, *tested]
            indent = 1.5 + LETTER * max(len(" ".join(item.instruction)) for item in items)
            column = Column(axes, left, top, indent, design)
            heading = f"S{stage.name[1:]}: {people.percent(f'accuracy {stage.name}')}"
            column.heading(heading)
            column.items("Study", stage.study)
            scores = [people.percent(f"accuracy {' '.join(query)}") for query in stage.queries]
            column.items("Test", tested, scores)
            circles = max(len(item.response) for item in items)
            left += max(indent + 0.9 * circles + 3.5, LETTER * len(heading) + 2)
            right, bottom = max(right, left), max(bottom, column.y)
        _fit_sheet(figure, axes, right, bottom, canvas)
    names = [*(stage.name for stage in design.curriculum), *map(" ".join, design.answers)]
    return values_of({people.label: people.shares}, [f"accuracy {name}" for name in names])


def draw_trials(
    canvas: Canvas,
    measures: Path | None = None,
    shown: Path | None = None,
    counts: Path | None = None,
) -> pd.DataFrame:
    """Figure 3. `counts` is given for a lab's own participants."""
    people = find_people(measures, counts)
    tally = pd.read_csv(shown) if shown else pd.DataFrame(columns=["task", "symbols", "people"])
    title = "Experiments 2 and 3: responses where the examples decide nothing"
    with canvas.drawing(title, people.source, (1, 1)) as figure:
        axes, top = figure.add_subplot(), 0.0
        kinds = [(stimuli.CONCATENATION, "concatenation", "Concatenated")]
        if not canvas.for_print:  # the paper shows two trials of a kind, and none with a conflict
            kinds.append((stimuli.CONFLICT, "conflict one-to-one", "One-to-one"))
        width = 11.6 if canvas.for_print else 12.5
        for row in (0, 2) if canvas.for_print else range(3):
            columns = [Column(axes, width * n, top, 5.1) for n in range(2 + len(kinds))]
            for column, pool in zip(columns, (2, 6), strict=False):
                trial = stimuli.EXCLUSIVITY[pool, row]
                column.heading(f"Exclusive: {people.percent(trial.name)}")
                _trial(column, trial, tally)
            for column, (trials, measure, heading) in zip(columns[2:], kinds, strict=True):
                column.heading("" if row else f"{heading} (all 3): {people.percent(measure)}")
                _trial(column, trials[row], tally)
            top = max(column.y for column in columns) + 0.3
        free_form = Column(axes, width * len(columns) + 1.5, 0, 4.8)
        _free_form(free_form, people, tally)
        if canvas.for_print:
            for letter, left in (("A", 0), ("B", free_form.left)):
                axes.text(left, -0.4, letter, fontweight="bold", size=9)
        _fit_sheet(figure, axes, free_form.left + 11, max(top, free_form.y), canvas)
    return tally


def _trial(column: Column, trial: stimuli.Task, tally: pd.DataFrame) -> None:
    column.write("Pool", trial.pool, color=look.GREY, style="italic")
    for item in trial.study:
        column.write(" ".join(item.instruction), item.response)
    given = tally[tally.task == trial.name].sort_values("people", ascending=False, kind="stable")
    query = " ".join(trial.queries[0]) + "?"
    for number, row in enumerate(given[:MOST_RESPONSES].itertuples()):
        column.write("" if number else query, words_of(row.symbols), f"({row.people})")
    if len(rest := given[MOST_RESPONSES:]):
        column.write("", note=f"others ({rest.people.sum()})")
    if given.empty:
        column.write(query)


def _free_form(column: Column, people: People, tally: pd.DataFrame) -> None:
    column.heading("Free form")
    column.write(f"Concatenation: {people.percent('free concatenation')}")
    column.write(f"Of those, exclusive: {people.percent('free exclusivity')}")
    column.write(f"All three biases: {people.percent('free all three')}")
    for name in ("all three", "not one-to-one"):
        if not (page := tally[tally.task == name]).empty:
            column.y += 0.7
            items = [Item(words_of(r.instruction), words_of(r.symbols)) for r in page.itertuples()]
            column.items(f"A participant: {name}", items)
    if tally.empty:
        column.items("Instructions", [Item(query) for query in stimuli.FREE_FORM.queries])


def _fit_sheet(figure: Figure, axes: Axes, width: float, height: float, canvas: Canvas) -> None:
    axes.set(xlim=(-0.3, width), ylim=(height, -0.5), aspect="equal")
    axes.set_axis_off()
    line = look.PAGE / width if canvas.for_print else INCHES_A_LINE
    figure.set_size_inches(width * line, (height + 2) * line)
