"""The figure of `fastmapping compare`."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import SubFigure
from PIL import Image

from fastmapping._io import drawing
from fastmapping.report.differences import Differences

MOST_NUMBERS, MOST_FIGURES, MOST_SETTINGS = 20, 3, 3
WIDTH, INCHES_A_NUMBER = 12, 0.22


def draw_differences(differences: Differences, file: Path) -> None:
    """Draw the numbers that changed most, and below them the first figures that differ."""
    runs = differences.first.folder, differences.second.folder
    pairs = [
        [Image.open(run / name).convert("RGB") for run in runs]
        for name in differences.figures[:MOST_FIGURES]
    ]
    heights = [1.4 + INCHES_A_NUMBER * min(len(differences.numbers), MOST_NUMBERS)]
    heights += [0.3 + WIDTH / 2 * first.height / first.width for first, _ in pairs]
    canvas, size = drawing.Canvas([file], dpi=200), (WIDTH, sum(heights) + 0.4)
    with (
        matplotlib.rc_context({"text.parse_math": False}),  # a $ in a folder's name is only a $
        canvas.drawing(f"{runs[0]} and {runs[1]}", _settings(differences), size) as figure,
    ):
        top, *rows = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat
        _numbers(top, differences)
        for row, pair in zip(rows, pairs, strict=True):
            for axes, picture, run in zip(row.subplots(1, 2), pair, runs, strict=True):
                axes.imshow(picture)
                axes.set_title(str(run))
                axes.set_axis_off()


def _settings(differences: Differences) -> str:
    changes = [f"{key}: {a} → {b}" for key, (a, b) in differences.settings.iterrows()]
    if len(changes) > MOST_SETTINGS or len("; ".join(changes)) > 90:
        return f"settings that differ: {len(changes)}"
    return "; ".join(changes) or "the same settings"


def _numbers(figure: SubFigure, differences: Differences) -> None:
    shown, axes = differences.numbers[:MOST_NUMBERS], figure.subplots()
    if shown.empty:
        axes.text(0.5, 0.5, "No number that both runs have differs.", ha="center")
        axes.set_axis_off()
        return
    places = np.arange(len(shown))
    axes.hlines(places, shown["first"], shown["second"], color=drawing.PALE)
    for column, look in (("first", drawing.SERIES[-1]), ("second", drawing.SERIES[0])):
        run = getattr(differences, column).folder
        axes.plot(shown[column], places, linestyle="", markersize=6, label=str(run), **look)
    axes.set_yticks(places, shown.index)
    axes.set(xlabel="Value, in each number's own unit", ylim=(len(shown) - 0.5, -0.5))
    axes.set_title(f"The {len(shown)} of {len(differences.numbers)} numbers that changed most")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
