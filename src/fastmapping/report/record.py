"""Keeps a run in results/expected/, small enough for git.

Its films and its figures for print are kept only inside the report.
"""

import shutil
from collections.abc import Collection
from pathlib import Path

from PIL import Image

from fastmapping._io.files import atomic
from fastmapping._io.outputs import Outputs
from fastmapping._io.writers import write_table
from fastmapping._runtime.current import check_finished, current_results
from fastmapping.errors import InputError
from fastmapping.report.checks import Checks
from fastmapping.report.pictures import with_palette

KEPT = ("claims.csv", "report.html", "config.yaml", "provenance.json", "tables/times.csv")


def record_run(
    run: Path, more_seeds: list[Path], expected: Path, checks: Collection[Checks]
) -> None:
    """Copy a run's report, figures and main tables to `expected`. `checks` are its papers'."""
    for folder in (run, *more_seeds):
        if not (folder / "report.html").exists():
            raise InputError(f"{folder} is not a finished run")
        check_finished(folder)
        if folder.resolve() == expected.resolve():
            raise InputError(f"{folder} cannot be recorded into itself")
    patterns = [
        *KEPT,
        *(pattern for each in checks for pattern in each.files_to_record(run)),
        "figures/*.png",
    ]
    names = {str(path.relative_to(run)) for pattern in patterns for path in run.glob(pattern)}
    names = {name for name in names if not name.endswith("-print.png")}
    sources = {expected / name: run / name for name in sorted(names & current_results(run))}
    tables = {
        expected / name: table
        for each in checks
        for name, table in each.tables_to_record(run, more_seeds).items()
    }
    outputs = Outputs("record", [*tables, *sources], sources.values())
    for path, table in tables.items():
        with outputs.writing(path):
            write_table(path, table)
    for path, source in sources.items():
        with outputs.writing(path), atomic(path) as scratch:
            (_shrink if source.suffix == ".png" else shutil.copyfile)(source, scratch)


def _shrink(figure: Path, path: Path) -> None:
    with Image.open(figure) as image:
        with_palette(image).save(path, optimize=True)
