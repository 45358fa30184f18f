"""Packs the evidence that a record keeps. docs/formats.md describes its files."""

import lzma
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastmapping._io.writers import as_csv
from fastmapping.concepts.fcm import active_units
from fastmapping.papers.fcm.finished import SCORE_TABLES, FinishedRun
from fastmapping.papers.fcm.settings import CONTROLS
from fastmapping.report.checks import existing

CODES, CODES_VERSION = "active.npz", 1


def packed_scores(run: FinishedRun) -> dict[str, bytes]:
    """The tables of scores. Of the draws they keep each estimate, and whatever a claim reads."""
    with TemporaryDirectory() as scratch:
        run.judge(Path(scratch, "claims.csv"))
    files: dict[str, bytes] = {}
    for source, results in run.results.items():
        is_kept = results.was_read | (results.draws.draw == "estimate")
        tables = {"draws": as_csv(results.draws[is_kept]).encode()}
        paths = {name: run.table(source, name) for name in (*SCORE_TABLES[1:], "sweeps")}
        tables |= {name: path.read_bytes() for name, path in paths.items() if path.exists()}
        files |= {f"tables/{source}/{n}.csv.xz": lzma.compress(data) for n, data in tables.items()}
    return files


def packed_codes(run: FinishedRun) -> dict[str, bytes]:
    """Which units of each trained network are active in each test frame, and the test cases.

    That is all that the paper's read-out needs. Any other gets no codes.
    """
    files = {}
    for source in run.own_sources if run.readout.readout().activity == "paper" else []:
        rows = run.accuracies[run.accuracies.source == source]
        networks = rows[~rows.encoder.isin(CONTROLS)][["encoder", "seed"]].drop_duplicates()
        arrays = {"version": np.array(CODES_VERSION)}
        for encoder, seed in networks.itertuples(index=False):
            active = active_units(
                np.load(existing(run.folder / source / f"{encoder}-{seed}.test.npy"))
            )
            arrays |= {
                f"{encoder}-{seed}": np.packbits(active, axis=0),
                "frames": np.array(len(active)),
            }
            cases = run.cases(source, encoder)
            files[str(cases.relative_to(run.folder))] = cases.read_bytes()
        np.savez_compressed(packed := BytesIO(), allow_pickle=False, **arrays)
        files[f"{source}/{CODES}"] = packed.getvalue()
    return files


def stored_codes(record: Path, source: str) -> dict[tuple[str, int], np.ndarray]:
    """The active units [frame, unit] that a record keeps, by encoder and seed."""
    if not (path := record / source / CODES).exists():
        return {}
    with np.load(path) as arrays:
        networks = (name.rpartition("-") for name in arrays if "-" in name)
        return {
            (encoder, int(seed)): np.unpackbits(arrays[f"{encoder}-{seed}"], 0, arrays["frames"])
            for encoder, _, seed in networks
        }
