"""Measures how well a network does the task that it was trained for."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.concepts.resampling import measure


def measure_climbing(
    encoder: str, seed: int, episodes: Path, resamples: int, resampling_seed: int, measures: Path
) -> None:
    """Write the mean of the episodes' top floors. The table's first column is each one's layout."""
    table = pd.read_csv(episodes)
    floors, layouts = table.top_floor.to_numpy(), table.iloc[:, 0].to_numpy()
    found = measure(
        "top floor", lambda rows: floors[rows].mean(), layouts, resamples, resampling_seed
    )
    write_table(measures, found.assign(encoder=encoder, seed=seed))


def measure_reconstruction(
    encoder: str,
    seed: int,
    errors: Path,
    labels: Path,
    sampled: str,
    resamples: int,
    resampling_seed: int,
    measures: Path,
) -> None:
    """Write the share (%) of the baseline's squared error that the autoencoder removes."""
    error, baseline = pd.read_csv(errors)[["error", "baseline_error"]].to_numpy().T

    def explained(rows: np.ndarray) -> float:
        return 100 * (1 - error[rows].sum() / baseline[rows].sum())

    groups = pd.read_csv(labels)[sampled].to_numpy()
    found = measure("variance explained", explained, groups, resamples, resampling_seed)
    write_table(measures, found.assign(encoder=encoder, seed=seed))
