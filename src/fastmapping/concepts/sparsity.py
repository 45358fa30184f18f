"""Measures how sparse a code is: how many of its units are active in a frame."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.resampling import measure

SAMPLE_FRAMES = 60


def describe_sparsity(
    encoder: str,
    seed: int,
    encodings: Path,
    labels: Path,
    sampled: str,
    frames_name: str,
    fixed_activity: float,
    resamples: int,
    resampling_seed: int,
    measures: Path,
    activity: Path,
    sample: Path,
) -> None:
    """Write three tables on the sparsity of one code, under the paper's activity rule.

    `measures` gets summary statistics, with bootstrap samples of the column `sampled` of `labels`.
    Their names end in `frames_name`. `activity` gets the number of active units in each frame, and
    the share of frames in which each unit is active. `sample` gets a few frames unit by unit, under
    the adaptive thresholds and under `fixed_activity`. `encoder` and `seed` only label the rows.
    """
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
        measure(f"{name} ({frames_name})", statistic, groups, count, resampling_seed)
        for name, (statistic, count) in statistics.items()
    ]
    network = {"encoder": encoder, "seed": seed}
    write_table(measures, pd.concat(tables).assign(**network))

    spreads = {"frame": per_frame, "unit": per_unit}
    tables = [pd.DataFrame({"of": of, "value": values}) for of, values in spreads.items()]
    write_table(activity, pd.concat(tables).assign(**network))

    rows = np.linspace(0, len(code) - 1, SAMPLE_FRAMES, dtype=int)
    row, unit = np.indices((SAMPLE_FRAMES, code.shape[1])).reshape(2, -1)
    cells = {
        "size": np.abs(code[rows]).round(2),
        "fixed": active_units(code[rows], fixed_activity).astype(int),
        "adaptive": active[rows].astype(int),
    }
    columns = {"row": row, "unit": unit} | {name: cell.ravel() for name, cell in cells.items()}
    write_table(sample, pd.DataFrame(columns).assign(**network))
