"""The explorer beside its ablations and its controls, and how the codes develop in training."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MultipleLocator

from fastmapping.names import AGENTS, kind_of
from fastmapping.report.figures import style as s
from fastmapping.report.settings import FigureSettings

MEASURES = {
    "mean": "Mean accuracy (%)",
    "level_door": "Level door (%)",
    "active": "Active units, of 256",
    "top_floor": "Mean top floor",
}
DASHES = ("-", "--", ":", "-.")


def draw_variants(
    source: str, networks: Path, shots: int, style: FigureSettings, png: Path, pdf: Path
) -> None:
    table = pd.read_csv(networks)
    encoders = list(dict.fromkeys(table.encoder))
    autoencoders = table[table.encoder.map(kind_of) == "autoencoder"].groupby("encoder").mean()
    control = autoencoders.loc[autoencoders["mean"].idxmax()]
    title = f"Every network, from {shots} examples, one mark a seed"
    with s.drawing(title, source, (9, 1.4 + 0.26 * len(encoders)), style, png, pdf) as figure:
        panels = figure.subplots(1, len(MEASURES), sharey=True)
        for axes, (measure, label) in zip(panels, MEASURES.items(), strict=True):
            for place, encoder in enumerate(encoders):
                values = table[measure][table.encoder == encoder].to_numpy()
                places = place + 0.5 * (np.arange(len(values)) + 0.5) / len(values) - 0.25
                axes.plot(values, places, linestyle="", **_look(encoder))
                if place % 2:
                    axes.axhspan(place - 0.5, place + 0.5, color="#F5F5F5", zorder=-1)
            axes.axvline(50 if "%" in label else 0, color=s.PALE, zorder=0)
            if "%" in label:
                axes.axvline(control[measure], color="grey", linestyle=":", linewidth=1, zorder=0)
                axes.xaxis.set_major_locator(MultipleLocator(10))
            axes.set(xlabel=label, ylim=(len(encoders) - 0.5, -0.5))
        panels[0].set_yticks(range(len(encoders)), encoders)


def draw_progress(
    source: str, traces: Path, shots: int, style: FigureSettings, png: Path, pdf: Path
) -> None:
    table = pd.read_csv(traces)
    kinds = table.encoder.map(kind_of)
    columns = {
        "Agents": table[kinds.isin(AGENTS)],
        "Autoencoders": table[kinds == "autoencoder"],
        "Classifiers": table[kinds == "classifier"],
    }
    measures = {name: label for name, label in MEASURES.items() if name in table}
    title = f"Along training, from {shots} examples, one line a seed"
    with s.drawing(title, source, (9, 7.5), style, png, pdf) as figure:
        grid = figure.subplots(len(measures), len(columns), sharex="col", sharey="row")
        for panels, (heading, rows) in zip(grid.T, columns.items(), strict=True):
            lines = {}
            for n, (encoder, own) in enumerate(rows.groupby("encoder", sort=False)):
                look = _look(str(encoder)) | {"linewidth": 1.1, "markersize": 3.5}
                look["linestyle"] = "-" if heading == "Agents" else DASHES[n % len(DASHES)]
                for _, seed in own.groupby("seed"):
                    for axes, measure in zip(panels, measures, strict=True):
                        (lines[encoder],) = axes.plot(seed.seen / 1e6, seed[measure], **look)
            unit = "Steps" if heading == "Agents" else "Frames shown"
            panels[0].set_title(heading)
            panels[-1].set(xlabel=f"{unit} (millions)", xlim=(0, None))
            below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.28)}
            panels[-1].legend(lines.values(), lines.keys(), handlelength=3.5, **below)
        for row, label in zip(grid, measures.values(), strict=True):
            row[0].set_ylabel(label)
            for axes in row:
                axes.axhline(50 if "%" in label else 0, color=s.PALE, zorder=0)
                axes.grid(axis="y", color="#F0F0F0")


def _look(encoder: str) -> dict[str, Any]:
    """A variant has its kind's mark, hollow."""
    kind = kind_of(encoder)
    return s.ENCODER_STYLE[kind] | ({} if encoder == kind else {"markerfacecolor": "white"})
