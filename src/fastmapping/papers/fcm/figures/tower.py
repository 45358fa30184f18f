"""Pictures of the tower, and of what the networks learnt in it."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from PIL import Image

from fastmapping._io.files import atomic
from fastmapping.names import CONCEPTS
from fastmapping.papers.fcm.gather import encoder_and_seed
from fastmapping.report.figures import style as s
from fastmapping.report.settings import FigureSettings

SHEET_POSITIVES, SHEET_NEGATIVES = 9, 3
FILM_SIDE, FILM_MILLISECONDS = 168, 90


def draw_views(frames: Path, labels: Path, style: FigureSettings, png: Path, pdf: Path) -> None:
    """The test frame with the most objects in view, from floors of each kind."""
    images, table = np.load(frames, mmap_mode="r"), pd.read_csv(labels)
    objects = [*CONCEPTS, "puzzle"]
    busiest = table[objects].sum(axis=1).groupby(table.floor).idxmax().to_numpy()
    shown = busiest[np.linspace(0, len(busiest) - 1, 10).round().astype(int)]
    with s.drawing(
        "Views, with the labels from their pixels", "tower", (9, 5), style, png, pdf
    ) as figure:
        for axes, frame in zip(figure.subplots(2, 5).flat, shown, strict=True):
            s.show_frame(axes, images[frame], f"Floor {table.floor[frame]}")
            names = [
                name.replace("_", "\N{NO-BREAK SPACE}") for name in objects if table[name][frame]
            ]
            axes.set_xlabel(
                ",\n".join(", ".join(names[n : n + 2]) for n in range(0, len(names), 2))
            )


def draw_contact_sheet(
    source: str, frames: Path, cases: Path, style: FigureSettings, png: Path, pdf: Path
) -> None:
    """Positives are evenly spaced by their size on screen, so that none is chosen."""
    images, table = np.load(frames, mmap_mode="r"), pd.read_csv(cases)
    if measured := "share" in table:  # a folder of images has only labels
        table = table.sort_values("share", kind="stable")
    with s.drawing(
        "The test set, concept by concept", source, (12, 6.7), style, png, pdf
    ) as figure:
        widths = [SHEET_POSITIVES + 0.3, SHEET_NEGATIVES]
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=widths, wspace=0.02).flat
        left.suptitle("With the concept" + ", from least visible to most" * measured, size="medium")
        right.suptitle("Matched negatives" if measured else "Without it", size="medium")
        for half, present, count in ((left, 1, SHEET_POSITIVES), (right, 0, SHEET_NEGATIVES)):
            for row, concept in zip(half.subplots(len(CONCEPTS), count), CONCEPTS, strict=True):
                rows = table[(table.concept == concept) & (table.present == present)]
                ordered = rows.frame.to_numpy()
                for axes, n in zip(
                    row, np.linspace(0, len(ordered) - 1, count, dtype=int), strict=True
                ):
                    s.show_frame(axes, images[ordered[n]])
                row[0].set_ylabel(s.words(concept) if present else "")


def draw_reconstructions(
    source: str, pictures: Path, style: FigureSettings, png: Path, pdf: Path
) -> None:
    panels = np.load(pictures)
    with s.drawing("The autoencoder on the test set", source, (9, 3.8), style, png, pdf) as figure:
        grid = figure.subplots(*panels.shape[:2])
        for row, images, name in zip(
            grid, panels, ("Frame", "Its input", "Its output"), strict=True
        ):
            for axes, image in zip(row, images, strict=True):
                s.show_frame(axes, image)
            row[0].set_ylabel(name)


def draw_learning(
    source: str,
    curves: list[Path],
    random_policy: list[Path],
    style: FigureSettings,
    png: Path,
    pdf: Path,
) -> None:
    with s.drawing("Learning curves, one line a seed", source, (9, 5.6), style, png, pdf) as figure:
        panels = figure.subplot_mosaic(
            [["top_floor", "entropy", "reward"], ["kl", "autoencoder", "classifier"]]
        )
        titles = {
            "top_floor": "Top floor of an episode",
            "entropy": "Policy entropy (nats)",
            "reward": "Training reward a step",
            "kl": "KL divergence of an update",
        }
        for path in curves:
            encoder, curve = encoder_and_seed(path)[0], pd.read_csv(path)
            if encoder in panels:
                _line(panels[encoder], curve.presentations, curve.loss, encoder)
                panels[encoder].set(
                    title=f"{s.label_of(encoder)}'s loss", xlabel="Frames shown (millions)"
                )
                continue
            # Weighted by episodes, of which a short stretch of training may have none.
            sums = (
                curve.assign(floors=curve.top_floor * curve.episodes)
                .fillna(0)
                .rolling(5, min_periods=1)
                .sum()
            )
            curve["top_floor"] = sums.floors / sums.episodes
            for column, title in titles.items():
                _line(panels[column], curve.steps, curve[column], encoder)
                panels[column].set(title=title, xlabel="Steps (millions)")
        panels["reward"].set_yscale("log")
        chance = pd.concat(map(pd.read_csv, random_policy)).top_floor.mean()
        panels["top_floor"].axhline(chance, color=s.GREY, linestyle=":", label="Random policy")
        handles, labels = panels["top_floor"].get_legend_handles_labels()
        once = dict(zip(labels, handles, strict=True))
        figure.legend(once.values(), once.keys(), loc="outside lower center", ncols=4)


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


def _line(axes: Axes, count: pd.Series, values: pd.Series, encoder: str) -> None:
    axes.plot(
        count / 1e6,
        values,
        linewidth=1.2,
        markevery=max(len(values) // 6, 1),
        **s.ENCODER_STYLE[encoder],
    )
