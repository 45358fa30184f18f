"""Joins the tables of single jobs into those that claims and figures read."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.papers.fcm.legend import Legend
from fastmapping.papers.fcm.results import Results, read_parts, resampled_measure

OTHER_READOUTS = ("tails", "neighbours", "full probe")  # which `read_otherwise` measures


def gather_sweeps(
    parts: list[Path], shots: int, concepts: list[str], sweeps: Path, draws: Path | None = None
) -> None:
    """Write each cell's scores with their intervals, and if asked the draws behind them."""
    table = read_parts(parts)
    write_table(sweeps, Results(table, pd.DataFrame(), shots, concepts).summary())
    if draws:
        write_table(draws, table)


def gather_shots(sweeps: Path, shots: Path) -> None:
    """Write the mean accuracy (%) by the number of examples, with a column for each encoder."""
    rows = pd.read_csv(sweeps).query("sweep == 'shots' and concept == 'mean'")
    rows = rows.assign(shots=rows.setting.astype(int), accuracy=100 * rows.accuracy)
    write_table(
        shots, rows.pivot(index="shots", columns="encoder", values="accuracy").reset_index()
    )


def gather_measures(
    measure_parts: list[Path], activity_parts: list[Path], measures: Path, activity: Path
) -> None:
    write_table(measures, read_parts(measure_parts))
    write_table(activity, read_parts(activity_parts))


def gather_concepts(sources: list[str], draws: list[Path], shots: int, concepts: Path) -> None:
    """Write the accuracy at the usual shots, for every source, encoder, seed and concept."""
    tables = []
    for source, path in zip(sources, draws, strict=True):
        rows = read_parts([path]).assign(source=source, shots=shots)
        usual = (rows.draw == "estimate") & (rows.sweep == "shots") & (rows.setting == str(shots))
        tables.append(rows[usual])
    columns = ["source", "encoder", "seed", "concept", "shots", "accuracy"]
    write_table(concepts, pd.concat(tables)[columns])


def gather_networks(
    draws: Path, measures: Path, shots: int, legend: Legend, networks: Path
) -> None:
    """Write a row for each trained network and seed: accuracy (%), active units and top floor."""
    everything = Results.read(draws, [measures], shots, legend.concepts)
    seeds = {seed: everything.of_seed(seed) for seed in everything.seeds}
    featured, order, rows = legend.concepts[0], list(legend.labels), []
    for encoder, kind in sorted(legend.kinds.items(), key=lambda item: order.index(item[1])):
        for seed, results in seeds.items():
            if encoder not in results.seed_counts:
                continue
            row = {"encoder": encoder, "seed": seed, "mean": 100 * results.score(encoder).value}
            row[featured] = 100 * results.score(encoder, featured).value
            row["active"] = results.measure(encoder, "mean active (test set)").value
            if kind in legend.agents:
                row["top_floor"] = results.measure(encoder, "top floor").value
            rows.append(row)
    write_table(networks, pd.DataFrame(rows))


def gather_readouts(
    draws: Path, measures: Path, shots: int, legend: Legend, readouts: Path
) -> None:
    """Write each encoder's mean accuracy (%) under the usual read-out and three others."""
    results, rows = Results.read(draws, [measures], shots, legend.concepts), []
    for encoder in results.seed_counts:
        others = {name: results.measure(encoder, name) for name in OTHER_READOUTS}
        for readout, statistic in {"usual": 100 * results.score(encoder), **others}.items():
            found = statistic.estimate()
            rows.append((encoder, readout, found.value, *np.clip([found.low, found.high], 0, 100)))
    columns = ["encoder", "readout", "accuracy", "accuracy_low", "accuracy_high"]
    write_table(readouts, pd.DataFrame(rows, columns=columns))


def gather_methods(parts: list[Path], draws: Path, methods: Path) -> None:
    """Write each read-out's accuracy (%) by encoder and condition, with its interval."""
    table, rows = read_parts(parts), []
    for (encoder, name), own in table.groupby(["encoder", "measure"], sort=False):
        found = resampled_measure(own).estimate()
        interval = np.clip([found.low, found.high], 0, 100)
        rows.append((encoder, *name.split(", "), found.value, *interval))
    columns = ["encoder", "method", "condition", "accuracy", "accuracy_low", "accuracy_high"]
    write_table(draws, table)
    write_table(methods, pd.DataFrame(rows, columns=columns))


def gather_traces(
    source: str,
    parts: list[Path],
    curves: list[Path],
    concepts: list[str],
    traces: Path,
    legs: Path | None = None,
) -> None:
    """Write accuracy (%) and active units by steps or frames seen. Each part has its curve."""
    lengths = (pd.read_csv(curve).iloc[-1, 0] for curve in curves)
    pairs = zip(map(pd.read_csv, parts), lengths, strict=True)
    table = pd.concat(part.assign(seen=part.share_done * length) for part, length in pairs)
    table[concepts] *= 100
    table = table.assign(mean=table[concepts].mean(axis=1), seen=table.seen.round().astype(int))
    if legs:
        scored = pd.read_csv(legs)
        table = pd.concat([scored[scored.source == source], table])
    write_table(traces, table[["encoder", "seed", "seen", "mean", *concepts, "active"]])
