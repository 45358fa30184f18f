"""Joins the tables of single jobs into those that claims and figures read."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.concepts.resampling import measure
from fastmapping.files import write_table
from fastmapping.report.results import Results


def gather_source(
    draw_parts: list[Path],
    measure_parts: list[Path],
    activity_parts: list[Path],
    sample_parts: list[Path],
    shots: int,
    draws: Path,
    measures: Path,
    activity: Path,
    sample: Path,
    sweeps: Path,
) -> None:
    write_table(draws, _joined(draw_parts))
    write_table(measures, _joined(measure_parts))
    write_table(activity, _joined(activity_parts))
    write_table(sample, _joined(sample_parts))
    write_table(sweeps, Results.read(draws, measures, shots).summary())


def gather_concepts(draws: list[Path], shots: int, concepts: Path) -> None:
    """Accuracy at the usual number of shots, for every source, encoder, seed and concept."""
    tables = []
    for path in draws:
        rows = pd.read_csv(path, dtype={"setting": str}).assign(
            source=path.parent.name, shots=shots
        )
        usual = (rows.draw == "estimate") & (rows.sweep == "shots") & (rows.setting == str(shots))
        tables.append(
            rows.loc[usual, ["source", "encoder", "seed", "concept", "shots", "accuracy"]]
        )
    write_table(concepts, pd.concat(tables))


def measure_climbing(episodes: Path, resamples: int, seed: int, measures: Path) -> None:
    table = pd.read_csv(episodes)
    floors, towers = table.top_floor.to_numpy(), table.tower.to_numpy()
    write_table(
        measures, measure("top floor", lambda rows: floors[rows].mean(), towers, resamples, seed)
    )


def measure_reconstruction(
    errors: Path, labels: Path, resamples: int, seed: int, measures: Path
) -> None:
    error, baseline = pd.read_csv(errors)[["error", "baseline_error"]].to_numpy().T

    def explained(rows: np.ndarray) -> float:
        return 100 * (1 - error[rows].sum() / baseline[rows].sum())

    towers = pd.read_csv(labels).tower.to_numpy()
    write_table(measures, measure("variance explained", explained, towers, resamples, seed))


def encoder_and_seed(path: Path) -> tuple[str, int]:
    """From a name such as `rewarded-curious-0.draws.csv`."""
    encoder, seed = re.split(r"-(\d+)\.", path.name)[:2]
    return encoder, int(seed)


def _joined(parts: list[Path]) -> pd.DataFrame:
    tables = []
    for path in parts:
        encoder, seed = encoder_and_seed(path)
        tables.append(pd.read_csv(path, dtype={"setting": str}).assign(encoder=encoder, seed=seed))
    return pd.concat(tables)
