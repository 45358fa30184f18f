"""Makes the battery's page, which needs no other file."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib
import numpy as np

from fastmapping._io import drawing as look
from fastmapping._io.drawing import Canvas
from fastmapping._io.shades import ink_on
from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.responses import Response
from fastmapping.papers.instructions.battery.examples import examples, free_form
from fastmapping.papers.instructions.battery.findings import TITLES, Findings, Line, percent
from fastmapping.report.pictures import Picture, embedded
from fastmapping.report.templating import render


def as_page(
    findings: Findings,
    learner: list[Response],
    people: list[Response],
    seed: int,
    arguments: dict[str, Any],
) -> str:
    """Return the HTML of the summary, the figures, and examples of both sides' responses."""
    design = findings.design
    rename = Assignment.as_written(1, design).rename
    items = [
        findings.line(f"accuracy {' '.join(query)}", " ".join(rename(query)))
        for query in design.answers
    ]
    cells = [
        findings.line(trial.name, f"Pool of {pool}, contradictions: {contradictions}")
        for (pool, contradictions), trial in stimuli.EXCLUSIVITY.items()
    ]
    return render(
        "page.html.j2",
        Path(__file__).parent,
        findings=findings,
        titles=TITLES,
        seed=seed,
        arguments=arguments,
        percent=percent,
        ink_on=ink_on,
        figures={
            1: _figure("Accuracy on each test item", "Correct (%)", items),
            2: _figure("Mutual exclusivity", "Responses that keep exclusivity (%)", cells),
        },
        examples={number: examples(number, design, learner, people) for number in (1, 2)},
        pages={
            "Simulated participant": free_form(design, learner),
            "Person": free_form(design, people),
        },
    )


def _figure(title: str, unit: str, lines: Sequence[Line]) -> dict[str, Any]:
    """Draw a row for each line, with a point and an interval for the learner and for people."""
    sides = {"Learner (simulated)": ([line.learner for line in lines], look.BLUE, "o")}
    if any(line.people for line in lines):
        sides["People"] = ([line.people for line in lines], look.BLACK, "s")
    # A lab's word may have a dollar sign, which would begin a formula.
    with TemporaryDirectory() as folder, matplotlib.rc_context({"text.parse_math": False}):
        path, size = Path(folder, "figure.png"), (8, 1.3 + 0.3 * len(lines))
        with Canvas([path]).drawing(title, "with 95% intervals", size) as figure:
            axes = figure.add_subplot()
            for side, (label, (shares, colour, marker)) in enumerate(sides.items()):
                shift = 0.3 * (side - (len(sides) - 1) / 2)
                rows = [(n + shift, *share[1:4]) for n, share in enumerate(shares) if share]
                places, values, lows, highs = np.transpose(rows)
                bars = 100 * np.array([values - lows, highs - values]).clip(min=0)
                axes.errorbar(100 * values, places, None, bars, marker, color=colour, label=label)
            for band in range(0, len(lines), 2):
                axes.axhspan(band - 0.5, band + 0.5, color="#F3F3F3", zorder=0)
            axes.set_yticks(range(len(lines)), [textwrap.shorten(line.words, 60) for line in lines])
            axes.set(xlabel=unit, xlim=(-2, 102), ylim=(len(lines) - 0.5, -0.5))
            figure.legend(loc="outside lower center", ncols=2)
        return embedded(Picture("figure", "png", "", ""), {path.name: path})
