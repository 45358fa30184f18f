"""The colour and marker of each encoder and concept, and how a frame is shown."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fastmapping._io.drawing import BLACK, BLUE, GREEN, GREY, ORANGE, PINK, RED, SERIES, SKY
from fastmapping.papers.fcm.legend import Legend

Looks = dict[str, dict[str, Any]]  # matplotlib's keyword arguments, by name

MARKS = {
    "curious": (BLUE, "o"),
    "explorer": (ORANGE, "h"),
    "rewarded": (SKY, "^"),
    "rewarded-curious": (PINK, "v"),
    "autoencoder": (GREEN, "s"),
    "classifier": (RED, "D"),
    "untrained": (BLACK, "x"),
    "replay-explorer": ("#882255", "<"),
    "replay-random": ("#AA4499", ">"),
    "contrastive": ("#332288", "*"),
    "random-features": (BLACK, "+"),
    "mean-colour": (GREY, "P"),
    "colour-histogram": ("#999933", "X"),
    "random": (GREY, "."),
}
# For added objectives. Every colour in digits is from Paul Tol's colour-blind-safe "muted" scheme.
SPARE_COLOURS = ("#117733", "#CC6677", "#DDCC77", "#88CCEE", "#332288", "#882255")
SPARE_MARKS = [*zip(SPARE_COLOURS, "8dH123", strict=True)]


def encoder_looks(legend: Legend) -> Looks:
    """The label, colour and marker of each objective and control, in the legend's order."""
    spare, looks = cycle(SPARE_MARKS), {}
    for name, label in legend.labels.items():
        colour, marker = MARKS.get(name) or next(spare)
        looks[name] = {"label": label, "color": colour, "marker": marker}
    return looks


def concept_looks(legend: Legend) -> Looks:
    return dict(zip(legend.concepts, cycle(SERIES), strict=False))


def show_frame(axes: Axes, frame: np.ndarray, title: str = "") -> None:
    axes.imshow(frame, interpolation="none")
    axes.set(xticks=[], yticks=[], title=title)
    axes.spines[:].set_visible(False)
