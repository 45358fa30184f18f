"""Joins the tables of single jobs into those that claims and figures read."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.concepts.resampling import measure
from fastmapping.names import AGENTS, CONCEPTS, KINDS, kind_of
from fastmapping.papers.fcm.results import Results, interval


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
    write_table(sweeps, Results.read(draws, [measures], shots).summary())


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


def gather_networks(draws: Path, measures: Path, shots: int, networks: Path) -> None:
    """One row for each trained network and seed: accuracy (%), active units and top floor."""
    everything, rows = Results.read(draws, [measures], shots), []
    for seed in everything.seeds:
        results = everything.of_seed(seed)
        for encoder in (e for e in results.seed_counts if kind_of(e) in KINDS):
            row = {"encoder": encoder, "seed": seed, "mean": 100 * results.score(encoder)[0]}
            row["level_door"] = 100 * results.score(encoder, "level_door")[0]
            row["active"] = results.measure(encoder, "mean active (test set)")[0]
            if kind_of(encoder) in AGENTS:
                row["top_floor"] = results.measure(encoder, "top floor")[0]
            rows.append(row)
    order = list(everything.seed_counts)
    rows.sort(key=lambda row: (KINDS.index(kind_of(row["encoder"])), order.index(row["encoder"])))
    write_table(networks, pd.DataFrame(rows))


def gather_methods(parts: list[Path], draws: Path, methods: Path) -> None:
    """Each read-out's accuracy (%) by encoder and condition, with its interval."""
    table, rows = _joined(parts), []
    for (encoder, name), values in table.groupby(["encoder", "measure"], sort=False).value:
        rows.append((encoder, *name.split(", "), values.iloc[0], *interval(values.to_numpy())))
    columns = ["encoder", "method", "condition", "accuracy", "accuracy_low", "accuracy_high"]
    write_table(draws, table)
    write_table(methods, pd.DataFrame(rows, columns=columns))


def gather_traces(parts: list[Path], curves: list[Path], traces: Path) -> None:
    """Accuracy (%) and active units by steps or frames seen."""
    lengths = {encoder_and_seed(path)[0]: pd.read_csv(path).iloc[-1, 0] for path in curves}
    table, concepts = _joined(parts), list(CONCEPTS)
    table[concepts] *= 100
    table["mean"] = table[concepts].mean(axis=1)
    table["seen"] = (table.pop("share_done") * table.encoder.map(lengths)).round().astype(int)
    write_table(traces, table[["encoder", "seed", "seen", "mean", *concepts, "active"]])


def measure_climbing(episodes: Path, resamples: int, seed: int, measures: Path) -> None:
    table = pd.read_csv(episodes)
    floors, towers = table.top_floor.to_numpy(), table.tower.to_numpy()
    write_table(
        measures, measure("top floor", lambda rows: floors[rows].mean(), towers, resamples, seed)
    )


def measure_reconstruction(
    errors: Path, labels: Path, sampled: str, resamples: int, seed: int, measures: Path
) -> None:
    error, baseline = pd.read_csv(errors)[["error", "baseline_error"]].to_numpy().T

    def explained(rows: np.ndarray) -> float:
        return 100 * (1 - error[rows].sum() / baseline[rows].sum())

    groups = pd.read_csv(labels)[sampled].to_numpy()
    write_table(measures, measure("variance explained", explained, groups, resamples, seed))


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
