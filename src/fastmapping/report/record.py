"""Keeps a run in results/expected/, small enough for git."""

import shutil
from pathlib import Path

import pandas as pd
from PIL import Image

from fastmapping.config import read_yaml
from fastmapping.errors import InputError
from fastmapping.files import atomic, write_table

KEPT = ("claims.csv", "concepts.csv", "report.html", "config.yaml", "provenance.json")
KEPT_TABLES: tuple[str, ...] = ("tables/times.csv", "tables/*/sweeps.csv")
KEPT_TABLES += tuple(
    f"tables/instructions/{n}.csv" for n in ("measures", "networks", "*.parameters")
)


def record_run(run: Path, more_seeds: list[Path], expected: Path) -> None:
    runs = [run, *more_seeds]
    for folder in runs:
        if not (folder / "report.html").exists():
            raise InputError(f"{folder} is not a finished run")
        if folder.resolve() == expected.resolve():
            raise InputError(f"{folder} cannot be recorded into itself")
        if _settings(folder) != _settings(run):
            raise InputError(f"{folder} and {run} differ in more than their seeds")
    if "fcm" in read_yaml(run / "config.yaml")["papers"]:
        _record_seeds(runs, expected)
    for path in (
        path for pattern in (*KEPT, *KEPT_TABLES, "figures/*.gif") for path in run.glob(pattern)
    ):
        with atomic(expected / path.relative_to(run)) as scratch:
            shutil.copyfile(path, scratch)
    for path in run.glob("figures/*.png"):
        with Image.open(path) as image, atomic(expected / path.relative_to(run)) as scratch:
            image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(
                scratch, optimize=True
            )


def _record_seeds(runs: list[Path], expected: Path) -> None:
    concepts = pd.concat(pd.read_csv(folder / "concepts.csv") for folder in runs)
    claims = pd.concat(pd.read_csv(folder / "tables/claims_by_seed.csv") for folder in runs)
    write_table(
        expected / "seeds/concepts.csv",
        concepts.drop_duplicates(["source", "encoder", "seed", "concept"]),
    )
    write_table(expected / "seeds/claims.csv", claims.drop_duplicates(["id", "seed"]))


def _settings(run: Path) -> dict[str, object]:
    return read_yaml(run / "config.yaml") | {"seeds": None, "output": None, "papers": None}
