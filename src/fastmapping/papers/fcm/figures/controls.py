"""The explorer beside the codes that were learnt without acting, or not learnt at all."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.figures.scores import ACCURACY, draw_points, read_sweeps
from fastmapping.papers.fcm.figures.style import MARKS, encoder_looks
from fastmapping.papers.fcm.legend import Legend

SHOWN = ["explorer", "replay-explorer", "replay-random", "contrastive", "autoencoder"]
SHOWN += ["random-features", "colour-histogram"]
READOUTS = {
    "usual": "The paper's FCM",
    "tails": "FCM with tails",
    "neighbours": "Neighbours",
    "full probe": "Full linear probe",
}


def draw_controls(legend: Legend, sweeps: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    table = read_sweeps(sweeps).query("sweep == 'shots'")
    table = table[table.setting == str(shots)]
    names = {name: s.words(name) for name in [*legend.concepts, "mean"]}
    title = f"The explorer and its controls, from {shots} examples"
    return _draw(table, "concept", names, title, legend, canvas)[ACCURACY]


def draw_other_readouts(legend: Legend, readouts: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    title = f"Mean accuracy by read-out; all but the probe get {shots} examples"
    return _draw(pd.read_csv(readouts), "readout", READOUTS, title, legend, canvas)


def _draw(
    table: pd.DataFrame,
    column: str,
    names: dict[str, str],
    title: str,
    legend: Legend,
    canvas: Canvas,
) -> pd.DataFrame:
    """Draw a group of marks for each of `names`, which are values in `column`. Return its rows."""
    users = [name for name in legend.labels if name not in MARKS]
    encoders = [each for each in (*SHOWN, *users) if each in set(table.encoder)]
    with canvas.drawing(title, legend.source, (9, 4.2)) as figure:
        axes, places = figure.subplots(), np.arange(len(names))
        for offset, encoder in zip(np.linspace(-0.3, 0.3, len(encoders)), encoders, strict=True):
            rows = table[table.encoder == encoder].set_index(column).loc[[*names]]
            look = encoder_looks(legend)[encoder]
            draw_points(axes, places + offset, rows, look)
        for place in places[1::2]:
            axes.axvspan(place - 0.5, place + 0.5, color="#F5F5F5", zorder=-1)
        axes.axhline(50, color=s.PALE, zorder=0)
        axes.set_xticks(places, names.values())
        axes.set(xlim=(-0.5, len(names) - 0.5), ylabel="Accuracy (%)")
        figure.legend(loc="outside lower center", ncols=4)
    return table[table.encoder.isin(encoders)]
