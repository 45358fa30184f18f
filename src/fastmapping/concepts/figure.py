"""Draws the figure of `fastmapping concepts evaluate`, which shows a user's own data."""

from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd

from fastmapping._io import drawing as s

MOST_CONCEPTS, LONGEST_NAME = 60, 40


def draw_trials(trials: pd.DataFrame, readout: str, figure_file: Path) -> None:
    """Draw each concept's mean scores and the middle 90% of its trials, and save the figure.

    `trials` is the table that `evaluate` returns. `readout` names the read-out in the title.
    """
    concepts = trials.groupby("concept", sort=False)
    shown = concepts.accuracy.mean().nlargest(MOST_CONCEPTS).index
    title = f"{readout}, {trials.shots.iloc[0]} shots: means, and the middle 90% of the trials"
    if len(shown) < len(concepts):
        title += f"\nThe best {len(shown)} of {len(concepts)} concepts"
    size = 9, 1.3 + 0.25 * len(shown)
    with (
        matplotlib.rc_context({"text.parse_math": False}),  # A $ in a name is not mathematics.
        s.Canvas([figure_file]).drawing(title, "your data", size) as figure,
    ):
        panels, places = figure.subplots(1, 3, sharey=True), np.arange(len(shown))
        for axes, score in zip(panels, ("accuracy", "precision", "recall"), strict=True):
            low, high = (100 * concepts[score].quantile(q)[shown] for q in (0.05, 0.95))
            axes.hlines(places, low, high, color=s.SKY, linewidth=3)
            axes.plot(100 * concepts[score].mean()[shown], places, "o", color=s.BLUE)
            axes.set(xlabel=f"{s.words(score)} (%)", xlim=(-3, 103), ylim=(len(shown) - 0.5, -0.5))
        panels[0].axvline(50, color=s.PALE, zorder=0)
        panels[0].set_xlabel("Accuracy (%), chance at 50")
        names = [name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME] + "…" for name in shown]
        panels[0].set_yticks(places, names)
