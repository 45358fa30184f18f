"""The learning curves of the agents and of the networks that learn from collected frames."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from fastmapping._io.drawing import GREY, Canvas
from fastmapping.papers.fcm.figures.style import encoder_looks
from fastmapping.papers.fcm.legend import Legend

AGENT_PANELS = {
    "top_floor": "{} of an episode",
    "entropy": "Policy entropy (nats)",
    "reward": "Training reward a step",
    "kl": "KL divergence of an update",
}
COLUMNS = 3


def draw_learning(
    legend: Legend,
    encoders: list[str],
    curves: list[Path],
    random_policy: list[Path],
    canvas: Canvas,
) -> pd.DataFrame:
    """`encoders` names the network of each curve. Each with no policy gets its own panel."""
    tables = [pd.read_csv(path) for path in curves]
    passive = [e for e, curve in zip(encoders, tables, strict=True) if "loss" in curve]
    names = [*AGENT_PANELS, *dict.fromkeys(passive)]
    names += ["."] * (-len(names) % COLUMNS)  # which leaves a place empty
    mosaic: Any = [names[first : first + COLUMNS] for first in range(0, len(names), COLUMNS)]
    looks, size = encoder_looks(legend), (9, 0.8 + 2.4 * len(mosaic))
    with canvas.drawing("Learning curves, one line a seed", legend.source, size) as figure:
        panels = figure.subplot_mosaic(mosaic)
        for encoder, curve in zip(encoders, tables, strict=True):
            if encoder not in passive:
                curve["top_floor"] = _smoothed_top_floor(curve)
                for column, title in AGENT_PANELS.items():
                    _line(panels[column], curve.steps, curve[column], looks[encoder])
                    named = title.format(legend.progress.capitalize())
                    panels[column].set(title=named, xlabel="Steps (millions)")
            else:
                _line(panels[encoder], curve.presentations, curve.loss, looks[encoder])
                title = f"{legend.labels[encoder]}'s loss"
                panels[encoder].set(title=title, xlabel="Frames shown (millions)")
        for axes in panels.values():
            axes.locator_params("x", nbins=4)
        panels["top_floor"].sharex(panels["entropy"])  # since no episode may have ended
        panels["reward"].set_yscale("log")
        chance = pd.concat(map(pd.read_csv, random_policy)).top_floor.mean()
        panels["top_floor"].axhline(chance, color=GREY, linestyle=":", label="Random policy")
        handles, labels = panels["top_floor"].get_legend_handles_labels()
        once = dict(zip(labels, handles, strict=True))
        figure.legend(once.values(), once.keys(), loc="outside lower center", ncols=4)
    joined = pd.concat(tables, keys=[path.name.split(".")[0] for path in curves], names=["network"])
    return joined.filter(["steps", *AGENT_PANELS, "presentations", "loss"]).reset_index("network")


def _smoothed_top_floor(curve: pd.DataFrame) -> pd.Series:
    """It is weighted by episodes, of which a short stretch of training may have none."""
    floors = curve.assign(floors=curve.top_floor * curve.episodes).fillna(0)
    sums = floors.rolling(5, min_periods=1).sum()
    return sums.floors / sums.episodes


def _line(axes: Axes, count: pd.Series, values: pd.Series, look: dict[str, Any]) -> None:
    axes.plot(count / 1e6, values, linewidth=1.2, markevery=max(len(values) // 6, 1), **look)
