"""Whether co-activation adds anything: the size of a pattern against the evidence threshold."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.concepts.settings import PAPER_THRESHOLD
from fastmapping.concepts.tuning import ORDERS
from fastmapping.papers.fcm.figures.scores import ACCURACY, draw_points, encoders_in, read_sweeps
from fastmapping.papers.fcm.legend import Legend

COLUMNS = 3
FIRST_POINT, BETWEEN_POINTS = 1.12, 0.09  # the tuned scores stand to the right of the curves


def draw_orders(legend: Legend, sweeps: Path, shots: int, canvas: Canvas) -> pd.DataFrame:
    table = read_sweeps(sweeps).query("concept == 'mean'")
    is_curve = table.sweep.isin([f"tuning {order}" for order in ORDERS])
    table = table[is_curve | (table.sweep == "tuned") & table.setting.isin(ORDERS)]
    encoders = encoders_in(table, legend)
    lines = -(-len(encoders) // COLUMNS)
    title = f"Single units, pairs and triplets from {shots} examples"
    with canvas.drawing(title, legend.source, (9, 0.9 + 2.5 * lines)) as figure:
        grid = figure.subplots(lines, COLUMNS, sharey=True, squeeze=False)
        for spare in grid.flat[len(encoders) :]:
            spare.set_axis_off()
        for axes, encoder in zip(grid.flat, encoders, strict=False):
            rows = table[table.encoder == encoder]
            for n, (order, look) in enumerate(zip(ORDERS, s.SERIES, strict=False)):
                curve = rows[rows.sweep == f"tuning {order}"]
                line = look | {"label": s.words(order), "linewidth": 1.2, "markersize": 3}
                axes.plot(curve.setting.astype(float), curve.accuracy, **line)
                place = np.array([FIRST_POINT + n * BETWEEN_POINTS])
                draw_points(axes, place, rows[rows.setting == order], look)
            axes.axvline(PAPER_THRESHOLD, color=s.GREY, linestyle=":", label="Paper's threshold")
            axes.axhline(50, color=s.PALE, zorder=0)
            axes.axvspan(1.05, 1.37, color="#F5F5F5", zorder=-1)
            ticks = [0, 0.2, 0.5, 1]
            axes.set_xticks([*ticks, FIRST_POINT + BETWEEN_POINTS], [*ticks, "Tuned"])
            axes.set(title=legend.labels[encoder], xlabel="Evidence threshold", xlim=(-0.04, 1.37))
        for axes in grid[:, 0]:
            axes.set_ylabel("Mean accuracy (%)")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return table[[*ACCURACY, "chosen"]]
