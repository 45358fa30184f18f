"""What all figures share: names, Okabe and Ito's colour-blind-safe palette, and saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastmapping._io.files import atomic
from fastmapping.names import CONCEPTS
from fastmapping.report.settings import FigureSettings

BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
BLACK, GREY, PALE = "#000000", "#777777", "#CCCCCC"
# Each series has a marker too, so that colour never carries meaning alone.
SERIES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker}
    for colour, marker in zip((ORANGE, GREEN, RED, SKY, PINK, BLUE), "^osDvP", strict=True)
]
CONCEPT_STYLE = dict(zip(CONCEPTS, SERIES, strict=True))
ENCODER_STYLE: dict[str, dict[str, Any]] = {
    name: {"label": label, "color": colour, "marker": marker}
    for name, label, colour, marker in (
        ("curious", "Curious agent", BLUE, "o"),
        ("explorer", "Explorer (our variant)", ORANGE, "h"),
        ("rewarded", "Rewarded agent", SKY, "^"),
        ("rewarded-curious", "Rewarded and curious", PINK, "v"),
        ("autoencoder", "Autoencoder", GREEN, "s"),
        ("classifier", "Classifier", RED, "D"),
        ("untrained", "Untrained", BLACK, "x"),
        ("mean-colour", "Mean colour", GREY, "P"),
        ("random", "Random bits", GREY, "."),
    )
}
SOURCE_NAMES = {
    "published": "authors' data",
    "tower": "built-in tower",
    "unity": "Unity",
    "own": "your data",
    "own-simulated": "simulated participants",
    "quoted": "values quoted from the paper",
    "models": "our models",
    "models and published": "our models; people from the authors' data",
    "models and quoted": "our models; people quoted from the paper",
}


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def label_of(encoder: str) -> str:
    return ENCODER_STYLE[encoder]["label"]


@contextmanager
def drawing(
    title: str, source: str, size: tuple[float, float], style: FigureSettings, *files: Path
) -> Iterator[Figure]:
    """A figure whose title says where its data came from. It is saved when the block ends."""
    look: Any = {
        "font.size": style.font_size,
        "axes.titlesize": "medium",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "lines.markersize": 4.5,
        "pdf.fonttype": 42,
    }
    with matplotlib.rc_context(look):
        figure = Figure(figsize=size, layout="constrained")
        figure.suptitle(f"{title} ({SOURCE_NAMES[source]})", fontweight="bold")
        yield figure
        for file in files:
            undated = {"CreationDate": None} if file.suffix == ".pdf" else None
            with atomic(file) as scratch:
                figure.savefig(scratch, dpi=style.dpi, metadata=undated)


def show_frame(axes: Axes, frame: np.ndarray, title: str = "") -> None:
    axes.imshow(frame, interpolation="none")
    axes.set(xticks=[], yticks=[], title=title)
    axes.spines[:].set_visible(False)
