"""Writes a study's responses as one tidy table, and the roster by which a lab pays."""

import sqlite3
from pathlib import Path

import pandas as pd

from fastmapping.errors import InputError
from fastmapping.experiment.exclusions import SITTING, exclusions, marks
from fastmapping.experiment.reading import NoResponses, read_export
from fastmapping.experiment.store import Store
from fastmapping.files import atomic
from fastmapping.texts import not_a_formula, read_text

FLAGS = ("simulated", "correct", "shapes", "finished")


def export_table(store: Store) -> pd.DataFrame:
    table = _table(store.entries())
    return table.assign(excluded=exclusions(table))


def roster_table(store: Store) -> pd.DataFrame:
    return _table(store.roster())


def with_earlier_marks(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Keeps the exclusions that a lab wrote into `path`, which must be this study's export."""
    if not path.exists():
        return table
    try:
        earlier = read_export(path)
    except NoResponses:
        return table
    except InputError as error:
        raise InputError(f"{error}. It is not overwritten: choose another --out") from None
    if not earlier.participant.isin(table.participant).any():
        raise InputError(
            f"{path} holds only other participants: delete it, or choose another --out"
        )
    marked = earlier[SITTING].assign(mark=marks(earlier)).dropna().drop_duplicates(SITTING)
    mark = table[SITTING].merge(marked, how="left").mark
    return table.assign(excluded=mark.where(mark.notna(), table.excluded))


def check_is_roster(path: Path) -> None:
    if path.exists() and "recruitment_id" not in read_text(path, 100)[:1000].lower():
        raise InputError(f"{path} is no earlier roster, and is not overwritten")


def write_for_spreadsheets(path: Path, table: pd.DataFrame, mode: int = 0o666) -> None:
    safe = table.map(lambda cell: not_a_formula(cell) if isinstance(cell, str) else cell)
    with atomic(path) as scratch:
        scratch.touch(mode)
        # Without the byte-order mark, Excel garbles a comment's accents.
        safe.to_csv(scratch, index=False, lineterminator="\n", encoding="utf-8-sig")


def _table(rows: sqlite3.Cursor) -> pd.DataFrame:
    table = pd.DataFrame(rows.fetchall(), columns=[name for name, *_ in rows.description])
    # In words, since a spreadsheet would translate TRUE and FALSE.
    for flag in table.columns.intersection(FLAGS):
        table[flag] = [{1: "yes", 0: "no"}.get(value, "") for value in table[flag]]
    return table
