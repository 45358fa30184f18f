"""Keeps a run in results/expected/, small enough for git.

Its films and its figures for print are kept only inside the report. A brief record has no report,
and only those figures that a paper asks for.
"""

from collections.abc import Collection, Mapping
from io import BytesIO
from pathlib import Path

from PIL import Image

from fastmapping._io.files import atomic
from fastmapping._io.outputs import Outputs
from fastmapping._runtime.current import check_finished, current_results
from fastmapping._runtime.settings import read_yaml
from fastmapping.errors import InputError
from fastmapping.report.checks import LEFT_OUT, NETWORKS, Checks
from fastmapping.report.manifest import MANIFEST, damage_in, listed_in, write_manifest
from fastmapping.report.pictures import with_palette

KEPT = ("claims.csv", "config.yaml", "provenance.json", "tables/times.csv")
PICTURES = ("report.html", "figures/*.png")


def record_run(
    run: Path, more_seeds: list[Path], expected: Path, checks: Collection[Checks], brief: bool
) -> None:
    """Keep a run's report, figures, main tables and evidence. `checks` are its papers'."""
    for folder in (run, *more_seeds):
        if not (folder / "report.html").exists():
            raise InputError(f"{folder} is not a finished run")
        check_finished(folder)
        if folder.resolve() == expected.resolve():
            raise InputError(f"{folder} cannot be recorded into itself")
    if damage := damage_in(run):
        raise InputError(f"{damage[0]}, so run the workflow again before you record it")
    patterns = [*KEPT, *(name for each in checks for name in each.files_to_record(run))]
    names = _results(run, patterns if brief else [*patterns, *PICTURES])
    files = {name: _content(run / name) for name in names}
    if brief:
        files[LEFT_OUT] = "".join(
            f"{n}\n" for n in _results(run, PICTURES) if n not in names
        ).encode()
    settings = read_yaml(run / "config.yaml")
    for each in checks:
        files |= each.made_for_record(run, settings, more_seeds)
    _replace(expected, files)


def record_networks(run: Path, expected: Path, checks: Collection[Checks]) -> None:
    """Keep the run's headline networks beside its record `expected`."""
    settings = read_yaml(run / "config.yaml")
    files = {name: data for each in checks for name, data in each.networks(run, settings).items()}
    if not files:
        raise InputError(f"{run} has no networks to keep")
    _replace(expected.parent / NETWORKS, files)


def _results(run: Path, patterns: Collection[str]) -> list[str]:
    found = {str(path.relative_to(run)) for pattern in patterns for path in run.glob(pattern)}
    return sorted(name for name in found & current_results(run) if not name.endswith("-print.png"))


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files and their manifest, and delete the unedited rest of an earlier record."""
    paths = {folder / name: data for name, data in sorted(files.items())}
    outputs = Outputs("record", [*paths, folder / MANIFEST])
    earlier = {folder / name for name in listed_in(folder)} & {*folder.rglob("*")}
    for path, data in paths.items():
        with outputs.writing(path), atomic(path) as scratch:
            scratch.write_bytes(data)
    with outputs.writing(folder / MANIFEST) as manifest:
        write_manifest([*paths], manifest)
    for path in filter(outputs.is_untouched, earlier - paths.keys()):
        path.unlink()


def _content(path: Path) -> bytes:
    if path.suffix != ".png":
        return path.read_bytes()
    with Image.open(path) as image:
        with_palette(image).save(shrunk := BytesIO(), "PNG", optimize=True)
    return shrunk.getvalue()
