"""Few-shot accuracy: by concept, by shots, by parameter and by read-out."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.concepts.scoring import SCORES
from fastmapping.papers.fcm.figures.scores import ACCURACY, draw_points, encoders_in, read_sweeps
from fastmapping.papers.fcm.figures.style import concept_looks, encoder_looks
from fastmapping.papers.fcm.legend import Legend

OWN_OUTPUT: dict[str, Any] = {"label": "Classifier's own output", "color": s.RED, "linestyle": ":"}
PAPERS_CONDITIONS = ("curious", "autoencoder", "classifier", "random")
READOUTS = {
    "single units": "FCM, single units",
    "pairs": "FCM, pairs",
    "triplets": "FCM, triplets",
    "fixed threshold": "FCM, pairs, fixed activity",
    "svm": "Linear SVM (shown negatives too)",
}
METHODS = {
    "fcm": "FCM",
    "prototype": "Prototype",
    "neighbours": "Neighbours (ours)",
    "svm": "Linear SVM (shown negatives too)",
    "logistic": "Logistic probe (shown negatives too)",
}


def draw_accuracy(legend: Legend, sweeps: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    names = legend.concepts if canvas.for_print else [*legend.concepts, "mean"]
    table = _conditions(sweeps, canvas).query("concept in @names")
    usual = table[(table.sweep == "shots") & (table.setting == str(shots))]
    own, encoders = table[table.setting == "own output"], encoders_in(usual, legend)
    title = f"Accuracy from {shots} examples"
    with canvas.drawing(title, legend.source, (9, 4.2), (s.COLUMN, 2.7)) as figure:
        axes, places = figure.subplots(), np.arange(len(names))
        for offset, encoder in zip(np.linspace(-0.3, 0.3, len(encoders)), encoders, strict=True):
            rows = usual[usual.encoder == encoder].set_index("concept").loc[names]
            draw_points(axes, places + offset, rows, encoder_looks(legend)[encoder])
        answers = own.set_index("concept").accuracy[names]
        axes.hlines(answers, places - 0.4, places + 0.4, **OWN_OUTPUT)
        space = "\n" if canvas.for_print else " "
        _categories(axes, [s.words(name).replace(" ", space) for name in names])
        figure.legend(loc="outside lower center", ncols=2 if canvas.for_print else 4)
    return pd.concat([usual, own])[ACCURACY]


def draw_shots(legend: Legend, sweeps: Path, canvas: Canvas) -> pd.DataFrame:
    concepts = legend.concepts[:1] if canvas.for_print else legend.concepts
    table = _conditions(sweeps, canvas).query("sweep == 'shots' or setting == 'own output'")
    table, lines = table[table.concept.isin(concepts)], -(-len(concepts) // 3)
    subject = f"{s.words(concepts[0])}: accuracy" if canvas.for_print else "Accuracy"
    title = f"{subject} by number of examples"
    with canvas.drawing(title, legend.source, (9, 1 + 2.5 * lines), (s.COLUMN, 2.7)) as figure:
        columns = min(len(concepts), 3)
        grid = figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False)
        for spare in grid.flat[len(concepts) :]:
            spare.set_axis_off()
        for axes, concept in zip(grid.flat, concepts, strict=False):
            rows = table[table.concept == concept]
            for encoder in encoders_in(rows, legend):
                look = encoder_looks(legend)[encoder]
                _curve(axes, rows[rows.encoder == encoder], "shots", "accuracy", look)
            axes.axhline(rows[rows.setting == "own output"].accuracy.item(), **OWN_OUTPUT)
            axes.set(xscale="log", xlabel="Examples", ylabel="Accuracy (%)")
            axes.set_title("" if canvas.for_print else s.words(concept))
            ticks = rows.setting[rows.sweep == "shots"].unique()
            axes.set_xticks(ticks.astype(float), ticks, fontsize=s.PRINT_POINTS)
            axes.minorticks_off()
            axes.label_outer()
        handles = grid[0, 0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=2 if canvas.for_print else 4)
    return table[ACCURACY]


def draw_parameters(legend: Legend, agent: str, sweeps: Path, canvas: Canvas) -> pd.DataFrame:
    table = read_sweeps(sweeps)
    table = table[table.encoder == agent]
    title = f"{legend.labels[agent]}: pattern complexity and threshold"
    with canvas.drawing(title, legend.source, (9, 6.5)) as figure:
        grid = figure.subplots(2, 2)
        panels = (
            ("pairs", "AB", "Pattern complexity (pairs)"),
            ("threshold", "CD", "Evidence threshold"),
        )
        for (left, right), (sweep, letters, label) in zip(grid, panels, strict=True):
            looks = zip(SCORES, (s.BLACK, s.BLUE, s.ORANGE, s.GREY), "o<>x", strict=True)
            for score, colour, marker in looks:
                look = {"label": s.words(score), "color": colour, "marker": marker}
                _curve(left, table[table.concept == legend.concepts[0]], sweep, score, look)
            for concept in legend.concepts:
                look = concept_looks(legend)[concept] | {"label": s.words(concept)}
                _curve(right, table[table.concept == concept], sweep, "accuracy", look)
            left.set(
                title=f"{letters[0]}. {s.words(legend.concepts[0])}",
                xlabel=label,
                ylabel="Score (%)",
            )
            right.set(title=f"{letters[1]}. All concepts", xlabel=label, ylabel="Accuracy (%)")
            right.axhline(50, color=s.PALE, zorder=0)
        for axes in grid[0]:
            axes.locator_params(axis="x", integer=True)
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower left", ncols=2)
        figure.legend(*grid[0, 1].get_legend_handles_labels(), loc="outside lower right", ncols=3)
    shown = table[table.sweep.isin(["pairs", "threshold"]) & (table.concept != "mean")]
    return shown.drop(columns=["p_above_chance", "chosen"], errors="ignore")


def draw_readouts(legend: Legend, sweeps: Path, canvas: Canvas) -> pd.DataFrame:
    table = read_sweeps(sweeps)
    table = table[(table.sweep == "readout") & (table.concept == "mean")]
    encoders = encoders_in(table, legend)
    title = "Read-outs and reward types, mean over concepts"
    with canvas.drawing(title, legend.source, (9, 4.2)) as figure:
        axes = figure.subplots()
        for n, (readout, label) in enumerate(READOUTS.items()):
            rows = table[table.setting == readout].set_index("encoder").loc[encoders]
            draw_points(
                axes,
                np.arange(len(encoders)) + 0.14 * (n - 2),
                rows,
                s.SERIES[n] | {"label": label},
            )
        _categories(axes, [legend.labels[encoder] for encoder in encoders])
        figure.legend(loc="outside lower center", ncols=3)
    return table[table.setting.isin(READOUTS)][ACCURACY]


def draw_methods(legend: Legend, methods: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(methods)
    encoders, conditions = encoders_in(table, legend), table.groupby("condition", sort=False)
    title = f"Read-outs from {shots} examples, mean over concepts"
    with canvas.drawing(title, legend.source, (9, 4.4)) as figure:
        panels = figure.subplots(1, len(conditions), sharey=True)
        for axes, (condition, rows) in zip(panels, conditions, strict=True):
            shown = [method for method in METHODS if method in set(rows.method)]
            for n, method in enumerate(shown):
                places = np.arange(len(encoders)) + 0.17 * (n - (len(shown) - 1) / 2)
                found = rows[rows.method == method].set_index("encoder").loc[encoders]
                draw_points(axes, places, found, s.SERIES[n] | {"label": METHODS[method]})
            _categories(axes, encoders)
            axes.tick_params("x", labelrotation=30)
            axes.set_title(s.words(condition))
            axes.label_outer()
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return table


def _conditions(sweeps: Path, canvas: Canvas) -> pd.DataFrame:
    """The sweeps of every encoder, or for print those of the paper's four conditions."""
    table = read_sweeps(sweeps)
    return table[table.encoder.isin(PAPERS_CONDITIONS)] if canvas.for_print else table


def _categories(axes: Axes, names: list[str]) -> None:
    axes.set_xticks(range(len(names)), names)
    axes.set(ylabel="Accuracy (%), chance at 50", xlim=(-0.5, len(names) - 0.5))
    axes.axhline(50, color=s.PALE, zorder=0)
    for place in range(1, len(names), 2):
        axes.axvspan(place - 0.5, place + 0.5, color="#F5F5F5", zorder=-1)


def _curve(axes: Axes, rows: pd.DataFrame, sweep: str, score: str, look: dict[str, Any]) -> None:
    rows = rows[rows.sweep == sweep]
    settings = rows.setting.astype(float)
    axes.plot(settings, rows[score], linewidth=1.2, **look)
    band = rows[f"{score}_low"], rows[f"{score}_high"]
    axes.fill_between(settings, *band, color=look["color"], alpha=0.15, linewidth=0)
