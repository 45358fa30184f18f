"""People and the instruction learners, side by side."""

from collections.abc import Mapping
from itertools import cycle
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastmapping._io import drawing as look
from fastmapping._io.drawing import Canvas
from fastmapping.claims.measures import read_measures
from fastmapping.experiment.settings import OWN, OWN_SIMULATED
from fastmapping.instructions import stimuli
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.settings import EVEN_ODDS, TRANSFER, VARIANTS
from fastmapping.papers.instructions.figures.people import People, find_people, values_of
from fastmapping.papers.instructions.labels import (
    BIAS_MEASURES,
    beside_people,
    compared_learners,
    label_of,
)
from fastmapping.papers.instructions.verdicts import instruction_claims

STYLES = {
    "people": (look.BLACK, "s"),
    **dict.fromkeys((OWN, OWN_SIMULATED), (look.GREY, "s")),
    "biased": (look.BLUE, "o"),
    TRANSFER: (look.SKY, "D"),
    "rules": (look.GREEN, "^"),
    "meta": (look.PINK, "o"),
    "meta-biased": (look.PINK, "D"),
    "lstm": (look.RED, "v"),
    "attention": (look.ORANGE, "P"),
    "biased-no-exclusivity": (look.ORANGE, "^"),
    "biased-no-one-to-one": (look.GREEN, "v"),
    "biased-no-iconic": (look.PINK, "D"),
    "biased-none": (look.GREY, "X"),
}
PANELS_A_LINE = 5
ABLATIONS = [variant for variant in VARIANTS if variant not in (TRANSFER, EVEN_ODDS)]


def draw_learners(measures: Path, canvas: Canvas) -> pd.DataFrame:
    table, people = read_measures(measures), find_people(measures)
    shares = {people.label: people.shares}
    shares |= {label_of(who): table.loc[who] for who in compared_learners(table)}
    drawn = values_of(shares, ["accuracy all"])
    title, size = "Who learns the instructions", (8, 1.4 + 0.32 * len(drawn))
    with canvas.drawing(title, people.beside_models, size) as figure:
        axes, colours = figure.add_subplot(), [look.GREY] + [look.SKY] * (len(drawn) - 1)
        axes.barh(drawn.who, drawn.value, xerr=_bars(drawn, 1), color=colours)
        axes.set(xlabel="Correct on the ten test items (%)", xlim=(0, 102))
        axes.invert_yaxis()
    return drawn


def draw_items(measures: Path, canvas: Canvas) -> pd.DataFrame:
    items = {f"accuracy {name}": name for name in (" ".join(i.instruction) for i in stimuli.TEST)}
    title = "Experiment 1, item by item"
    return _side_by_side(title, items, "Correct (%)", measures, canvas)


def draw_biases(measures: Path, canvas: Canvas) -> pd.DataFrame:
    return _side_by_side("Bias by bias", BIAS_MEASURES, "Share (%)", measures, canvas)


def draw_ablation(measures: Path, canvas: Canvas) -> pd.DataFrame:
    table, people = read_measures(measures), find_people(measures)
    title = "Switching off each bias"
    with canvas.drawing(title, people.beside_models, (12, 6)) as figure:
        shares, nats = figure.subplots(1, 2, width_ratios=(3, 2))
        drawn = _rows(shares, table, people, ABLATIONS, BIAS_MEASURES, "Share (%)")
        _legend(figure)
        if people.quoted:
            nats.text(0.5, 0.5, "Likelihoods need the authors' data.", ha="center")
            nats.set_axis_off()
        else:
            losses = {f"behind biased {n}": f"Experiment {n}" for n in (1, 2, 3)}
            lost = "Held-out log-likelihood lost (nats)"
            more = _rows(nats, table, None, ABLATIONS[1:], losses, lost, scale=1)
            drawn = pd.concat([drawn, more])
            nats.axvline(0, color=look.BLUE, linewidth=1)
    return drawn


def draw_exclusivity(canvas: Canvas, measures: Path | None = None) -> pd.DataFrame:
    """Figure 4, with a panel beside people's for each learner that `measures` has."""
    people = find_people(measures)
    panels = {people.label: people.shares}
    if measures:
        table = read_measures(measures)
        panels |= {label_of(who): table.loc[who] for who in beside_people(table) if who != TRANSFER}
    source = people.beside_models if len(panels) > 1 else people.source
    lines = ceil(len(panels) / PANELS_A_LINE)
    columns = ceil(len(panels) / lines)
    title, size = "Mutual exclusivity in Experiment 2", (max(2.2 * columns, 6), 3.4 * lines)
    with canvas.drawing(title, source, size, (look.COLUMN, 2.3)) as figure:
        grid = figure.subplots(lines, columns, sharey=True, squeeze=False)
        for spare in grid.flat[len(panels) :]:
            spare.remove()
        for axes, (name, shares) in zip(grid.flat, panels.items(), strict=False):
            for pool, shift, colour, marker in (
                (2, -0.06, look.BLUE, "o"),
                (6, 0.06, look.RED, "s"),
            ):
                cells = shares.reindex([stimuli.EXCLUSIVITY[pool, n].name for n in range(3)])
                line: Any = {"color": colour, "marker": marker, "label": f"Pool of {pool}"}
                axes.errorbar(np.arange(3) + shift, 100 * cells.value, _bars(cells, 100), **line)
            axes.set(xticks=range(3), xlabel="Contradictory examples", ylim=(-4, 104))
            axes.set_title("" if canvas.for_print else name)
        for axes in grid[:, 0]:
            axes.set_ylabel("Responses that keep exclusivity (%)")
        grid[0, 0].legend(loc="lower left")
    return values_of(panels, [trial.name for trial in stimuli.EXCLUSIVITY.values()])


def draw_networks(
    networks: Path,
    measures: Path,
    presentations: int,
    canvas: Canvas,
) -> pd.DataFrame:
    runs, people = pd.read_csv(networks), find_people(measures)
    bound = next(claim.paper for claim in instruction_claims() if claim.id == "networks-fail")
    title = f"Networks after {presentations:,} presentations"
    with canvas.drawing(title, people.beside_models, (10, 4)) as figure:
        row = figure.subplots(1, len(ARCHITECTURES), sharey=True)
        for axes, name in zip(row, ARCHITECTURES, strict=True):
            for training, items, label, colour, marker in (
                ("paper", "study", "Study items", look.BLUE, "o"),
                ("paper", "test", "Test items", look.RED, "s"),
                ("paper, fresh seeds", "test", "Test items, fresh seeds", look.PINK, "D"),
                ("large set", "held-out", "Held-out items, after a large set", look.GREEN, "*"),
            ):
                chosen = (runs.architecture == name) & (runs.training == training)
                seeds = runs[chosen & (runs["items"] == items)]
                if seeds.empty:
                    continue
                # These stand beside their width, or the first seeds would hide them.
                widths = seeds.width * (1 if training == "paper" else 1.25)
                means = 100 * seeds.accuracy.groupby(widths).mean()
                axes.plot(means, color=colour, marker=marker, markersize=6, label=label)
                axes.plot(widths, 100 * seeds.accuracy, ".", color=colour, alpha=0.35)
            level = 100 * people.shares.value["accuracy compositions"]
            axes.axhline(
                level, color=look.BLACK, linewidth=1, label=f"{people.label}, compositions"
            )
            axes.axhline(bound, color=look.GREY, linestyle=":", label="The paper's best test mean")
            axes.set(xscale="log", title=label_of(name), xlabel="Units a layer", ylim=(-4, 104))
            ticks = sorted(set(runs.width[runs.architecture == name]))
            axes.set_xticks(ticks, map(str, ticks))
            axes.minorticks_off()
        row[0].set_ylabel("Correct (%)")
        _legend(figure)
    return runs


def _side_by_side(
    title: str,
    names: Mapping[str, str],
    unit: str,
    measures: Path,
    canvas: Canvas,
) -> pd.DataFrame:
    table, people = read_measures(measures), find_people(measures)
    with canvas.drawing(title, people.beside_models, (9, 1.5 + 0.9 * len(names))) as figure:
        drawn = _rows(figure.add_subplot(), table, people, beside_people(table), names, unit)
        _legend(figure)
    return drawn


def _rows(
    axes: Axes,
    table: pd.DataFrame,
    people: People | None,
    learners: list[str],
    names: Mapping[str, str],
    unit: str,
    scale: float = 100,
) -> pd.DataFrame:
    """Draw a row for each measure, with a point for each of `learners`. Return the values."""
    series = [("people", people.label, people.shares)] if people else []
    series += [(who, label_of(who), table.loc[who]) for who in learners]
    theirs = cycle((look.GREY, marker) for marker in "X*<>ph")
    for shift, (who, label, shares) in zip(
        np.linspace(-0.33, 0.33, len(series)), series, strict=True
    ):
        (colour, marker), rows = STYLES.get(who) or next(theirs), shares.reindex(list(names))
        line: Any = {"color": colour, "label": label, "elinewidth": 0.8}
        place = np.arange(len(names)) + shift
        axes.errorbar(scale * rows.value, place, None, _bars(rows, scale), marker, **line)
    for band in range(0, len(names), 2):
        axes.axhspan(band - 0.5, band + 0.5, color="#EBEBEB", zorder=0)
    axes.set_yticks(range(len(names)), names.values())
    axes.set(xlabel=unit, ylim=(len(names) - 0.5, -0.5))
    return values_of({label: shares for _, label, shares in series}, list(names), scale)


def _bars(rows: pd.DataFrame, scale: float) -> np.ndarray:
    return scale * np.array([rows.value - rows.low, rows.high - rows.value]).clip(min=0)


def _legend(figure: Figure, columns: int = 3) -> None:
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=columns)
