"""Writes a study's responses as one tidy table, and the roster by which a lab pays."""

import sqlite3
from pathlib import Path

import pandas as pd

from fastmapping.experiment.exclusions import exclusions
from fastmapping.experiment.store import Store
from fastmapping.files import atomic
from fastmapping.texts import not_a_formula

FLAGS = ("simulated", "correct", "shapes", "finished")


def export_table(store: Store) -> pd.DataFrame:
    table = _table(store.entries())
    return table.assign(excluded=exclusions(table))


def roster_table(store: Store) -> pd.DataFrame:
    return _table(store.roster())


def write_for_spreadsheets(path: Path, table: pd.DataFrame) -> None:
    safe = table.map(lambda cell: not_a_formula(cell) if isinstance(cell, str) else cell)
    with atomic(path) as scratch:
        # Without the byte-order mark, Excel garbles a comment's accents.
        safe.to_csv(scratch, index=False, lineterminator="\n", encoding="utf-8-sig")


def _table(rows: sqlite3.Cursor) -> pd.DataFrame:
    table = pd.DataFrame(rows.fetchall(), columns=[name for name, *_ in rows.description])
    # In words, since a spreadsheet would translate TRUE and FALSE.
    for flag in table.columns.intersection(FLAGS):
        table[flag] = [{1: "yes", 0: "no"}.get(value, "") for value in table[flag]]
    return table
