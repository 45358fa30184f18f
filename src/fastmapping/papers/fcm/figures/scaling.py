"""The paper's agent along its training: its code, its climbing, and what its curiosity pays for."""

from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.figures.scores import read_sweeps
from fastmapping.papers.fcm.figures.style import MARKS
from fastmapping.papers.fcm.legend import SOURCE_NAMES, Legend

CONTROLS = ("autoencoder", "contrastive", "random-features", "colour-histogram")
TOWERS = SOURCE_NAMES | {"tower": "usual tower"}
HEALTH = {
    "reward": "Mean reward a step",
    "clipped": "Share of rewards that are clipped",
    "value_loss": "Value loss",
    "entropy": "Policy entropy (nats)",
    "code_spread": "Standard deviation of a unit",
    "top_floor": "{} of an episode",
}
ON_A_LOG_AXIS = ("reward", "value_loss", "code_spread")
AUTHORS: dict[str, Any] = {"marker": "*", "markersize": 11, "color": s.BLACK, "linestyle": ""}
AUTHORS |= {"label": "The authors' agent, in Unity"}


def draw_scaling(
    legend: Legend,
    sources: list[str],
    legs: Path,
    sweeps: list[Path],
    shots: int,
    authors_steps: int,
    canvas: Canvas,
    authors_sweeps: Path | None = None,
    authors_measures: Path | None = None,
) -> pd.DataFrame:
    """`sweeps` has the controls' scores in each of `sources`. The agents trained in the first."""
    table = pd.read_csv(legs).drop(columns="recipe")
    panels = [(source, "mean") for source in sources]
    panels += [(sources[0], "active"), (sources[0], "top_floor")]
    titles = [f"Mean accuracy (%) in the {TOWERS.get(each, each)}" for each in sources]
    titles += ["Active units, of 256", f"{legend.progress.capitalize()} of a training episode"]
    with canvas.drawing("The agent at the end of each leg", legend.source, (9, 7)) as figure:
        grid = figure.subplots(2, 2, sharex=True).ravel()
        for axes, (source, column), title in zip(grid, panels, titles, strict=False):
            _draw_seeds(axes, table[table.source == source], "seen", column)
            axes.set(title=title, xlabel="Steps")
        grid[-1].set_visible(len(panels) == len(grid))
        for axes in grid[1 : len(sources)]:  # an axis of its own would magnify noise around chance
            axes.sharey(grid[0])
        for axes, path in zip(grid, sweeps, strict=False):
            means = _means(path, shots)
            for kind in CONTROLS:
                if len(own := means[means.index.str.startswith(kind)]):  # with its variants
                    axes.axhline(own.max(), color=MARKS[kind][0], ls="--", lw=1, label=kind)
        if authors_sweeps and authors_measures:
            grid[0].plot(authors_steps, _means(authors_sweeps, shots)["curious"], **AUTHORS)
            measures = pd.read_csv(authors_measures).query("number == 0")  # the estimate
            active = measures.query("encoder == 'curious' and measure == 'mean active (test set)'")
            grid[len(sources)].plot(authors_steps, active.value.item(), **AUTHORS)
        grid[len(sources)].set_ylim(bottom=0)
        _legend(figure)
    return table


def draw_health(legend: Legend, curiosity: Path, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(curiosity)
    with canvas.drawing("How the curious agent trains", legend.source, (9, 5.6)) as figure:
        grid = figure.subplots(2, 3, sharex=True)
        for axes, (column, title) in zip(grid.ravel(), HEALTH.items(), strict=True):
            _draw_seeds(axes, table, "steps", column)
            axes.set_title(title.format(legend.progress.capitalize()))
            axes.set_yscale("log" if column in ON_A_LOG_AXIS else "linear")
        for axes in grid[-1]:
            axes.set_xlabel("Steps")
        _legend(figure)
    return table[["encoder", "seed", "steps", *HEALTH]]


def draw_payments(legend: Legend, curiosity: Path, canvas: Canvas) -> pd.DataFrame:
    """A column for each agent, with its seeds pooled."""
    pooled = pd.read_csv(curiosity).groupby(["encoder", "stretch"], sort=False).mean()
    table = pooled.droplevel("stretch").set_index("steps", append=True)
    shares, paid = (table.filter(regex=f"^{what} ") for what in ("share", "paid"))
    kinds = [name.removeprefix("share ") for name in shares.columns]
    shares, paid = shares.set_axis(kinds, axis=1), paid.set_axis(kinds, axis=1)
    rows = {"Mean reward of such a step": paid / shares}
    rows["Share of all reward (%)"] = 100 * paid.div(paid.sum(axis=1), axis=0)
    encoders = table.index.unique("encoder")
    size = (max(2.3 * len(encoders), 6), 5.6)
    with canvas.drawing("What curiosity pays for", legend.source, size) as figure:
        grid = figure.subplots(2, len(encoders), sharex=True, sharey="row", squeeze=False)
        for panels, (label, values) in zip(grid, rows.items(), strict=True):
            for axes, encoder in zip(panels, encoders, strict=True):
                for kind, look in zip(kinds, cycle(s.SERIES), strict=False):
                    line = values.loc[encoder][kind].sort_index()
                    axes.loglog(line.where(line > 0), linewidth=1, markersize=3, label=kind, **look)
            panels[0].set_ylabel(label)
        for (top, bottom), encoder in zip(grid.T, encoders, strict=True):
            top.set_title(encoder)
            bottom.set_xlabel("Steps")
        _legend(figure, columns=5)
    return pd.concat(rows, names=["measure"]).reset_index()


def _means(sweeps: Path, shots: int) -> pd.Series:
    table = read_sweeps(sweeps).query("sweep == 'shots' and concept == 'mean'")
    return table[table.setting == str(shots)].set_index("encoder").accuracy


def _draw_seeds(axes: Axes, table: pd.DataFrame, steps: str, column: str) -> None:
    for (encoder, rows), look in zip(table.groupby("encoder"), cycle(s.SERIES[::-1]), strict=False):
        for _, seed in rows.groupby("seed"):
            axes.semilogx(seed[steps], seed[column], lw=1, markersize=2.5, label=encoder, **look)


def _legend(figure: Figure, columns: int = 4) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=columns)
