"""`fastmapping networks`: the store in which trained networks are kept."""

import os
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping._runtime.store import Entry, Store

app = typer.Typer(help="The trained networks that all runs share.", no_args_is_help=True)

Folder = Annotated[
    Path | None, Option("--store", help="Default: the setting `store`, usually results/store.")
]


@app.command("list")
def list_networks(folder: Folder = None) -> None:
    """List each stored network, with its date, its size and the runs that use it."""
    entries = list(_open(folder).entries())
    _show(entries)
    unused = [entry for entry in entries if not entry.runs]
    print(f"{len(entries)} entries take {_size(entries)}. {len(unused)} are unused.")


@app.command()
def prune(
    folder: Folder = None,
    yes: Annotated[bool, Option("--yes", help="Delete without asking.")] = False,
) -> None:
    """Delete the stored networks that no run's folder holds any more."""
    from fastmapping._runtime.locks import claim_folder

    store = _open(folder)
    with ExitStack() as locks:
        for run in store.runs():  # one that is under way may not have taken its networks yet
            locks.enter_context(claim_folder(run))
        if not (unused := [entry for entry in store.entries() if not entry.runs]):
            print("Every stored network is in use.")
            return
        _show(unused)
        if not yes:
            typer.confirm(f"Delete these {len(unused)} entries ({_size(unused)})?", abort=True)
        for entry in unused:
            store.remove(entry)
    print(f"Deleted {len(unused)} entries ({_size(unused)}).")


def _open(folder: Path | None) -> "Store":
    from fastmapping._runtime.settings import read_yaml
    from fastmapping._runtime.store import USUAL_FOLDER, Store

    settings = Path("config.yaml")
    usual = read_yaml(settings).get("store", USUAL_FOLDER) if settings.is_file() else USUAL_FOLDER
    if not ((folder := Path(folder or usual).expanduser()) / "runs").is_dir():
        raise InputError(f"{folder} is not a store of networks: name one with --store")
    return Store(folder)


def _show(entries: list["Entry"]) -> None:
    for entry in sorted(entries, key=lambda entry: entry.title):
        runs = ", ".join(map(os.path.relpath, entry.runs)) or "unused"
        date = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.folder.stat().st_mtime))
        print(f"{entry.folder.name}  {entry.title:<48}  {date}  {_size([entry]):>10}  {runs}")


def _size(entries: list["Entry"]) -> str:
    return f"{sum(entry.size for entry in entries) / 1e6:,.1f} MB"
