"""The structure of the codes: t-SNE, sparsity, and what the activity thresholds keep."""

from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.figures.style import encoder_looks
from fastmapping.papers.fcm.legend import Legend

COMMON_ACTIONS = 5


def draw_tsne(legend: Legend, agent: str, points: Path, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(points)
    panels = []  # the authors released no actions, and Unity gives no labels
    if "action" in table:
        common = table.action.value_counts().index[:COMMON_ACTIONS]
        panels.append(({name: table.action == name for name in common}, "By action", 1))
    if legend.concepts[0] in table:
        marks = {s.words(concept): table[concept] == 1 for concept in legend.concepts}
        panels.append((marks, "By object" if panels else "By object (no actions were released)", 2))
    title = f"{legend.labels[agent]}: t-SNE of {len(table):,} frames"
    size, printed = (4 + 2.5 * len(panels), 5.4), (s.COLUMN if len(panels) == 1 else s.PAGE, 3.8)
    with canvas.drawing(title, legend.source, size, printed) as figure:
        for axes, panel in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
        ):
            _scatter(axes, table, *panel)
    return table


def draw_sparsity(legend: Legend, activity: Path, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(activity)
    with canvas.drawing("Sparsity on the test set", legend.source, (9, 4)) as figure:
        by_frame, by_unit = figure.subplots(1, 2)
        for encoder, rows in table.groupby("encoder", sort=False):
            look = encoder_looks(legend)[encoder]
            counts = np.sort(rows.value[rows.of == "frame"])
            rates = np.sort(100 * rows.value[rows.of == "unit"])[::-1]
            label = f"{look['label']} (mean {counts.mean():.1f})"
            by_frame.plot(
                counts, np.linspace(0, 100, len(counts)), **look | {"label": label}, markevery=0.2
            )
            by_unit.plot(np.linspace(0, 100, len(rates)), rates, **look, markevery=0.2)
        by_frame.set(
            xlabel="Active units in a frame, of 256", ylabel="Frames with at most that many (%)"
        )
        by_unit.set(
            xlabel="Units, busiest first (%)", ylabel="Frames in which the unit is active (%)"
        )
        figure.legend(*by_frame.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    counts = table.round(2).groupby(["encoder", "of", "value"])
    return counts.size().rename("count").reset_index()


def draw_thresholds(
    legend: Legend, samples: list[Path], fixed_activity: float, canvas: Canvas
) -> pd.DataFrame:
    table = pd.concat(map(pd.read_csv, samples))
    encoders = list(table.encoder.unique())
    columns = {
        "size": "Size of activation (black from 2)",
        "fixed": f"Active: above {fixed_activity:g}",
        "adaptive": "Active: above the unit's mean",
    }
    with canvas.drawing("Activity thresholds", legend.source, (9, 5)) as figure:
        grid = figure.subplots(len(encoders), len(columns), sharex=True, sharey=True)
        for row, encoder in zip(grid, encoders, strict=True):
            for axes, (column, heading) in zip(row, columns.items(), strict=True):
                cells = table[table.encoder == encoder].pivot(
                    index="row", columns="unit", values=column
                )
                top = 2 if column == "size" else 1
                axes.imshow(
                    cells, cmap="Greys", vmin=0, vmax=top, aspect="auto", interpolation="none"
                )
                axes.set(xlabel="Unit", ylabel=f"{legend.labels[encoder]}\nFrame")
                axes.set_title(heading if encoder == encoders[0] else "")
                axes.label_outer()
    active = table.groupby(["encoder", "row"], sort=False)[["fixed", "adaptive"]].sum()
    return active.add_prefix("active_").reset_index()


def _scatter(
    axes: Axes, table: pd.DataFrame, marks: dict[str, pd.Series], title: str, columns: int
) -> None:
    scale = axes.figure.bbox.height / axes.figure.dpi / 5.4
    axes.scatter(table.x, table.y, s=3 * scale, color=s.PALE, label="Other", rasterized=True)
    for (label, chosen), look in zip(marks.items(), cycle(s.SERIES), strict=False):
        axes.scatter(
            table.x[chosen],
            table.y[chosen],
            s=9 * scale,
            label=label,
            linewidths=0,
            rasterized=True,
            **look,
        )
    axes.set(xticks=[], yticks=[], title=title)
    axes.spines[:].set_visible(False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=columns, markerscale=2)
