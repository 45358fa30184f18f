"""Keeps a run in results/expected/, small enough for git. Its films stay in the report."""

import shutil
from pathlib import Path

import pandas as pd
from PIL import Image

from fastmapping._io.files import atomic
from fastmapping._io.outputs import Outputs
from fastmapping._io.writers import write_table
from fastmapping.config import Config, read_yaml
from fastmapping.errors import InputError
from fastmapping.names import kind_of

KEPT = ("claims.csv", "concepts.csv", "report.html", "config.yaml", "provenance.json")
KEPT_TABLES: tuple[str, ...] = ("tables/times.csv", "tables/*/sweeps.csv")
KEPT_TABLES += ("tables/*/networks.csv", "tables/*/traces.csv", "tables/*/methods.csv")
KEPT_TABLES += ("tables/instructions/measures.csv", "tables/instructions/*.parameters.csv")
# Settings that shape no single network's results.
APART = {"preset", "output", "papers", "seeds", "one_seed", "agent_steps", "variants"}
APART |= {"instructions", "rnn", "experiment", "figures", "device"}


def record_run(run: Path, more_seeds: list[Path], expected: Path) -> None:
    runs = [run, *more_seeds]
    for folder in runs:
        if not (folder / "report.html").exists():
            raise InputError(f"{folder} is not a finished run")
        if folder.resolve() == expected.resolve():
            raise InputError(f"{folder} cannot be recorded into itself")
        if not _trains_alike(folder, run):
            raise InputError(f"{folder} and {run} differ in more than their seeds")
    copies = [path for pattern in (*KEPT, *KEPT_TABLES) for path in run.glob(pattern)]
    sources = {expected / p.relative_to(run): p for p in (*copies, *run.glob("figures/*.png"))}
    has_seeds = "fcm" in read_yaml(run / "config.yaml")["papers"]
    tables = {expected / name: table for name, table in _by_seed(runs).items()} if has_seeds else {}
    outputs = Outputs("record", [*tables, *sources], sources.values())
    for path, table in tables.items():
        with outputs.writing(path):
            write_table(path, table)
    for path, source in sources.items():
        with outputs.writing(path), atomic(path) as scratch:
            (_shrink if source.suffix == ".png" else shutil.copyfile)(source, scratch)


def _shrink(figure: Path, path: Path) -> None:
    with Image.open(figure) as image:
        image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def _by_seed(runs: list[Path]) -> dict[str, pd.DataFrame]:
    concepts = pd.concat(pd.read_csv(folder / "concepts.csv") for folder in runs)
    claims = pd.concat(pd.read_csv(folder / "tables/claims_by_seed.csv") for folder in runs)
    own = pd.read_csv(runs[0] / "concepts.csv")[["source", "encoder"]].drop_duplicates()
    concepts = concepts.merge(own).drop_duplicates(["source", "encoder", "seed", "concept"])
    return {
        "seeds/concepts.csv": concepts,
        "seeds/claims.csv": claims.drop_duplicates(["id", "seed"]),
    }


def _trains_alike(other: Path, run: Path) -> bool:
    """Whether `other` has all of the run's networks, with the same settings. It may have more."""
    ours, theirs = (Config.model_validate(read_yaml(f / "config.yaml")) for f in (run, other))

    def settings(config: Config) -> dict[str, object]:
        return {
            name: (each.agent_steps.trained().get(kind_of(name)), each.model_dump(exclude=APART))
            for name, each in config.networks().items()
        }

    return settings(ours).items() <= settings(theirs).items()
