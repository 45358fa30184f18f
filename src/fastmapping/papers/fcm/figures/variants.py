"""The explorer beside its ablations and its controls, and how the codes develop in training."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.figures.style import encoder_looks
from fastmapping.papers.fcm.legend import Legend

DASHES = ("-", "--", ":", "-.")


def draw_variants(legend: Legend, networks: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    table, measures = pd.read_csv(networks), _measures(legend)
    encoders = list(dict.fromkeys(table.encoder))
    autoencoders = table[table.encoder.map(legend.kinds) == "autoencoder"].groupby("encoder").mean()
    control = autoencoders.loc[autoencoders["mean"].idxmax()]
    title = f"Every network, from {shots} examples, one mark a seed"
    with canvas.drawing(title, legend.source, (9, 1.4 + 0.26 * len(encoders))) as figure:
        panels = figure.subplots(1, len(measures), sharey=True)
        for axes, (measure, label) in zip(panels, measures.items(), strict=True):
            for place, encoder in enumerate(encoders):
                values = table[measure][table.encoder == encoder].to_numpy()
                places = place + 0.5 * (np.arange(len(values)) + 0.5) / len(values) - 0.25
                axes.plot(values, places, linestyle="", **_look(encoder, legend))
                if place % 2:
                    axes.axhspan(place - 0.5, place + 0.5, color="#F5F5F5", zorder=-1)
            axes.axvline(50 if "%" in label else 0, color=s.PALE, zorder=0)
            if "%" in label:
                axes.axvline(control[measure], color="grey", linestyle=":", linewidth=1, zorder=0)
                axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axes.set(xlabel=label, ylim=(len(encoders) - 0.5, -0.5))
        panels[0].set_yticks(range(len(encoders)), encoders)
    return table


def draw_progress(legend: Legend, traces: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(traces)
    kinds = table.encoder.map(legend.kinds)
    columns = {"Agents": table[kinds.isin(legend.agents)]}
    for kind in kinds[~kinds.isin(legend.agents)].unique():
        columns[legend.labels[kind]] = table[kinds == kind]
    measures = {name: label for name, label in _measures(legend).items() if name in table}
    title = f"Along training, from {shots} examples, one line a seed"
    with canvas.drawing(title, legend.source, (9, 7.5)) as figure:
        grid = figure.subplots(len(measures), len(columns), sharex="col", sharey="row")
        for panels, (heading, rows) in zip(grid.T, columns.items(), strict=True):
            lines = {}
            for n, (encoder, own) in enumerate(rows.groupby("encoder", sort=False)):
                look = _look(str(encoder), legend) | {"linewidth": 1.1, "markersize": 3.5}
                look["linestyle"] = "-" if heading == "Agents" else DASHES[n % len(DASHES)]
                for _, seed in own.groupby("seed"):
                    for axes, measure in zip(panels, measures, strict=True):
                        (lines[encoder],) = axes.plot(seed.seen / 1e6, seed[measure], **look)
            unit = "Steps" if heading == "Agents" else "Frames shown"
            panels[0].set_title(heading)
            panels[-1].set(xlabel=f"{unit}\n(millions)", xlim=(0, None))
            panels[-1].locator_params("x", nbins=3)
            below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.4)}
            panels[-1].legend(lines.values(), lines.keys(), handlelength=3.5, **below)
        for row, label in zip(grid, measures.values(), strict=True):
            row[0].set_ylabel(label)
            for axes in row:
                axes.axhline(50 if "%" in label else 0, color=s.PALE, zorder=0)
                axes.grid(axis="y", color="#F0F0F0")
    return table


def _measures(legend: Legend) -> dict[str, str]:
    featured = legend.concepts[0]
    return {
        "mean": "Mean accuracy (%)",
        featured: f"{s.words(featured)} (%)",
        "active": "Active units, of 256",
        "top_floor": f"Mean {legend.progress}",
    }


def _look(encoder: str, legend: Legend) -> dict[str, Any]:
    """A variant has its kind's mark, hollow."""
    kind = legend.kinds[encoder]
    return encoder_looks(legend)[kind] | ({} if encoder == kind else {"markerfacecolor": "white"})
