"""What the figures of few-shot scores share."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fastmapping.concepts.scoring import SCORES
from fastmapping.papers.fcm.legend import Legend

ACCURACY = ["encoder", "sweep", "setting", "concept", "accuracy", "accuracy_low", "accuracy_high"]


def read_sweeps(sweeps: Path) -> pd.DataFrame:
    """The table of sweeps, with its scores in %."""
    table = pd.read_csv(sweeps, dtype={"setting": str})
    table[[name for name in table if name.startswith(SCORES)]] *= 100
    return table


def encoders_in(table: pd.DataFrame, legend: Legend) -> list[str]:
    return [encoder for encoder in legend.labels if encoder in set(table.encoder)]


def draw_points(axes: Axes, places: np.ndarray, rows: pd.DataFrame, look: dict[str, Any]) -> None:
    errors = [rows.accuracy - rows.accuracy_low, rows.accuracy_high - rows.accuracy]
    axes.errorbar(places, rows.accuracy, errors, linestyle="", linewidth=1, **look)
