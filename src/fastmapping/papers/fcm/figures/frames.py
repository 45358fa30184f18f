"""Pictures of the world, of the autoencoder's reconstructions and of the agents at play."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping._io.files import atomic
from fastmapping.papers.fcm.figures.style import show_frame
from fastmapping.papers.fcm.legend import Legend

SHEET_POSITIVES, SHEET_NEGATIVES = 9, 3
FILM_SIDE, FILM_MILLISECONDS = 168, 90


def draw_views(legend: Legend, frames: Path, labels: Path, canvas: Canvas) -> pd.DataFrame:
    """The test frame with the most objects in view, from floors of each kind."""
    images, table = np.load(frames, mmap_mode="r"), pd.read_csv(labels)
    objects = [*legend.concepts, "puzzle"]
    busiest = table[objects].sum(axis=1).groupby(table.floor).idxmax().to_numpy()
    shown = busiest[np.linspace(0, len(busiest) - 1, 10).round().astype(int)]
    with canvas.drawing(
        "Views, with the labels from their pixels", legend.source, (9, 5)
    ) as figure:
        for axes, frame in zip(figure.subplots(2, 5).flat, shown, strict=True):
            show_frame(axes, images[frame], f"Floor {table.floor[frame]}")
            names = [
                name.replace("_", "\N{NO-BREAK SPACE}") for name in objects if table[name][frame]
            ]
            axes.set_xlabel(
                ",\n".join(", ".join(names[n : n + 2]) for n in range(0, len(names), 2))
            )
    return table.loc[shown, ["floor", *objects]].rename_axis("frame").reset_index()


def draw_contact_sheet(legend: Legend, frames: Path, cases: Path, canvas: Canvas) -> None:
    """Positives are evenly spaced by their size on screen, so that none is chosen."""
    images, table = np.load(frames, mmap_mode="r"), pd.read_csv(cases)
    if measured := "share" in table:  # a folder of images has only labels
        table = table.sort_values("share", kind="stable")
    size = 12, 0.7 + len(legend.concepts)
    with canvas.drawing("The test set, concept by concept", legend.source, size) as figure:
        widths = [SHEET_POSITIVES + 0.3, SHEET_NEGATIVES]
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=widths, wspace=0.02).flat
        left.suptitle("With the concept" + ", from least visible to most" * measured, size="medium")
        right.suptitle("Matched negatives" if measured else "Without it", size="medium")
        for half, present, count in ((left, 1, SHEET_POSITIVES), (right, 0, SHEET_NEGATIVES)):
            grid = half.subplots(len(legend.concepts), count, squeeze=False)
            for row, concept in zip(grid, legend.concepts, strict=True):
                rows = table[(table.concept == concept) & (table.present == present)]
                ordered = rows.frame.to_numpy()
                for axes, n in zip(
                    row, np.linspace(0, len(ordered) - 1, count, dtype=int), strict=True
                ):
                    show_frame(axes, images[ordered[n]])
                row[0].set_ylabel(s.words(concept) if present else "")


def draw_reconstructions(legend: Legend, pictures: Path, canvas: Canvas) -> None:
    panels = np.load(pictures)
    with canvas.drawing("The autoencoder on the test set", legend.source, (9, 3.8)) as figure:
        grid = figure.subplots(*panels.shape[:2])
        for row, images, name in zip(
            grid, panels, ("Frame", "Its input", "Its output"), strict=True
        ):
            for axes, image in zip(row, images, strict=True):
                show_frame(axes, image)
            row[0].set_ylabel(name)


def write_film(film: Path, gif: Path) -> None:
    # The default palette would drop the colours of small things, such as orbs.
    pictures = [
        Image.fromarray(frame)
        .quantize(128, Image.Quantize.FASTOCTREE)
        .resize((FILM_SIDE, FILM_SIDE), Image.Resampling.NEAREST)
        for frame in np.load(film)
    ]
    with atomic(gif) as scratch:
        pictures[0].save(
            scratch, save_all=True, append_images=pictures[1:], duration=FILM_MILLISECONDS, loop=0
        )
