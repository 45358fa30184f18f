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
    "mean-colour": (GREY, "P"),
    "random": (GREY, "."),
}
# For added objectives. These colours are from Paul Tol's colour-blind-safe "muted" scheme.
SPARE_COLOURS = ("#332288", "#999933", "#882255", "#44AA99", "#AA4499", "#117733")
SPARE_MARKS = [*zip(SPARE_COLOURS, "*X<>p8", strict=True)]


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
