"""Extraction and detection on real examples. Units stand on a circle, and a line is a pair."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fastmapping._io import drawing as s
from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.figures.style import show_frame
from fastmapping.papers.fcm.legend import Legend

MOST_EXAMPLES = 5
MOST_LINES = 800  # all the pairs of a dense code would be a solid disc


def draw_extraction(
    legend: Legend,
    agent: str,
    example: Path,
    canvas: Canvas,
    frames: Path | None = None,
) -> pd.DataFrame:
    worked = json.loads(example.read_bytes())
    units, shown = worked["units"], worked["examples"][:MOST_EXAMPLES]
    title = f"{legend.labels[agent]}: extracting “{s.words(worked['concept']).lower()}”"
    heights = [2.1 + 1.7 * bool(frames), 3.2]
    with canvas.drawing(title, legend.source, (9, sum(heights))) as figure:
        upper, lower = figure.subfigures(2, squeeze=False, height_ratios=heights).flat
        grid = upper.subplots(1 + bool(frames), len(shown), squeeze=False)
        for column, each in zip(grid.T, shown, strict=True):
            if frames:
                show_frame(column[0], np.load(frames, mmap_mode="r")[each["frame"]])
            _graph(column[-1], units, Counter(combinations(each["active"], 2)))
            column[0].set_title(f"Frame {each['frame']}: {len(each['active'])} active")

        summed, strongest, weights = lower.subplots(1, 3)
        pairs = Counter(
            pair for each in worked["examples"] for pair in combinations(each["active"], 2)
        )
        _graph(summed, units, pairs)
        summed.set_title(f"Pairs summed over {len(worked['examples'])} examples")
        _graph(strongest, units, Counter())
        _concept(strongest, worked, [True] * len(worked["pairs"]))
        strongest.set_title(f"The strongest {len(worked['pairs'])} are the concept")
        weights.barh([f"{a} & {b}" for a, b in worked["pairs"]], worked["weights"], color=s.RED)
        weights.set(title="Their weights sum to 1", xlabel="Weight", ylabel="Units")
        weights.invert_yaxis()
    return pd.DataFrame(worked["pairs"], columns=["unit", "other"]).assign(weight=worked["weights"])


def draw_detection(
    legend: Legend,
    agent: str,
    example: Path,
    canvas: Canvas,
    frames: Path | None = None,
) -> pd.DataFrame:
    worked = json.loads(example.read_bytes())
    name, threshold = s.words(worked["concept"]).lower(), worked["threshold"]
    with canvas.drawing(
        f"{legend.labels[agent]}: detecting concepts", legend.source, (9, 5.6)
    ) as figure:
        grid = figure.subplots(2, 3 + bool(frames), width_ratios=[1] * (2 + bool(frames)) + [1.1])
        for row, test, truth in zip(grid, worked["tests"], ("with", "without"), strict=True):
            *_, active, matched, evidence = row
            if frames:
                show_frame(row[0], np.load(frames, mmap_mode="r")[test["frame"]])
            _graph(active, worked["units"], Counter(combinations(test["active"], 2)))
            active.set_title(f"{len(test['active'])} active units")
            row[0].set_title(f"A new frame {truth}\na {name}\n{row[0].get_title()}".strip())
            _graph(matched, worked["units"], Counter())
            _concept(matched, worked, test["matches"])
            matched.set_title(
                f"{sum(test['matches'])} of the {name}'s\n{len(test['matches'])} pairs are active"
            )
            values = [test["evidence"][concept] for concept in legend.concepts]
            colours = [s.RED if value >= threshold else s.PALE for value in values]
            names = [s.words(c) + " (in view)" * (c in test["shows"]) for c in legend.concepts]
            bars = evidence.barh(names, values, color=colours)
            evidence.bar_label(bars, fmt="%.3f", padding=3, bbox={"color": "white", "pad": 1})
            evidence.axvline(threshold, color=s.BLACK, linestyle=":", zorder=0)
            evidence.set(
                xlim=(0, 1.2), xticks=[0, 0.5, 1], title=f"Evidence: present from {threshold:g}"
            )
            evidence.invert_yaxis()
    rows = [(t["frame"], c, t["evidence"][c]) for t in worked["tests"] for c in legend.concepts]
    return pd.DataFrame(rows, columns=["frame", "concept", "evidence"])


def _circle(units: int) -> np.ndarray:
    angles = 2 * np.pi * np.arange(units) / units
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _graph(axes: Axes, units: int, pairs: Counter[Any]) -> None:
    circle = _circle(units)
    axes.plot(*circle.T, ".", markersize=1.5, color=s.PALE)
    if pairs:
        ends, counts = np.array(list(pairs)), np.array(list(pairs.values()))
        drawn = np.random.default_rng(0).permutation(len(ends))[:MOST_LINES]
        alpha = min(0.6, 100 / len(drawn))
        lines = LineCollection(
            list(circle[ends[drawn]]), color=s.BLUE, alpha=alpha, linewidths=0.45 * counts[drawn]
        )
        axes.add_collection(lines).set_rasterized(True)
        axes.plot(*circle[np.unique(ends)].T, ".", markersize=4, color=s.BLUE)
    axes.set(xlim=(-1.06, 1.06), ylim=(-1.06, 1.06), aspect="equal")
    axes.set_axis_off()


def _concept(axes: Axes, worked: dict[str, Any], matches: list[bool]) -> None:
    for pair, match in zip(worked["pairs"], matches, strict=True):
        look: Any = {"color": s.RED, "zorder": 3} if match else {"color": s.GREY, "linestyle": ":"}
        axes.plot(*_circle(worked["units"])[pair].T, marker="o", markersize=3, **look)
