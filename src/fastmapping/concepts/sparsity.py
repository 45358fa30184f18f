"""How many units a code keeps active, and how the activity thresholds cut it."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.resampling import measure

SAMPLE_FRAMES = 60


def describe_sparsity(
    encodings: Path,
    labels: Path,
    sampled: str,
    frames_name: str,
    fixed_activity: float,
    resamples: int,
    seed: int,
    measures: Path,
    activity: Path,
    sample: Path,
) -> None:
    """Write summary measures, their distributions, and some frames under both thresholds."""
    code = np.load(encodings)
    active, groups = active_units(code), pd.read_csv(labels)[sampled].to_numpy()
    per_frame, per_unit = active.sum(axis=1), active.mean(axis=0)
    # The bootstrap is not valid for extremes, so those get no resamples.
    statistics = {
        "mean active": (lambda rows: per_frame[rows].mean(), resamples),
        "share active": (lambda rows: 100 * per_frame[rows].mean() / code.shape[1], resamples),
        "variance of active": (lambda rows: per_frame[rows].var(), resamples),
        "busiest unit": (lambda rows: 100 * active[rows].mean(axis=0).max(), resamples),
        "fewest active": (lambda _: per_frame.min(), 0),
        "most active": (lambda _: per_frame.max(), 0),
        "ever active": (lambda _: 100 * (per_unit > 0).mean(), 0),
    }
    tables = [
        measure(f"{name} ({frames_name})", statistic, groups, count, seed)
        for name, (statistic, count) in statistics.items()
    ]
    write_table(measures, pd.concat(tables))

    spreads = {"frame": per_frame, "unit": per_unit}
    write_table(
        activity, pd.concat(pd.DataFrame({"of": of, "value": v}) for of, v in spreads.items())
    )

    rows = np.linspace(0, len(code) - 1, SAMPLE_FRAMES, dtype=int)
    row, unit = np.indices((SAMPLE_FRAMES, code.shape[1])).reshape(2, -1)
    cells = {
        "size": np.abs(code[rows]).round(2),
        "fixed": active_units(code[rows], fixed_activity).astype(int),
        "adaptive": active[rows].astype(int),
    }
    write_table(
        sample, pd.DataFrame({"row": row, "unit": unit} | {k: v.ravel() for k, v in cells.items()})
    )
