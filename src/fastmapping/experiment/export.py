"""Writes the export, a table of all responses, and the roster by which a lab pays people."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from fastmapping._io.files import is_stream
from fastmapping._io.outputs import Outputs
from fastmapping.errors import InputError
from fastmapping.experiment.carrying import Key, carried_over, lab_columns
from fastmapping.experiment.exclusions import SITTING, exclusions, is_mark
from fastmapping.experiment.reading import (
    COLUMNS,
    ROW_KEY,
    STIMULI,
    entries_of,
    read_cells,
    sitting,
)
from fastmapping.experiment.sheets import Sheet, check_unicode, has_content
from fastmapping.experiment.store import Store
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.designs.files import as_json

COMMAND = "experiment export"
FLAGS = ("simulated", "correct", "shapes", "finished")
PRIVATE, ORDINARY = 0o600, 0o666


def responses_table(store: Store, trial: bool) -> pd.DataFrame:
    """Return the entries of the study, or of its trial run, as a table.

    `excluded` is left empty, because it depends on all rows that the file will hold. A lab's own
    stimuli stand in each consent row, so that they stay with the responses when files are joined.
    """
    table = _table(store.entries(trial)).assign(excluded="")
    if (design := store.design()) != PAPER:
        table[STIMULI] = table.phase.eq("consent").map({True: as_json(design), False: ""})
    return table


def roster_table(store: Store, trial: bool) -> pd.DataFrame:
    """Return one row for each enrolment in the study, or in its trial run."""
    return _table(store.roster(trial))


@dataclass
class Export:
    """One run of `fastmapping experiment export`.

    Attributes:
        store: The study's database.
        trial: Whether to export the trial run in place of the study.
        messages: Notes for the user, which are collected while the files are prepared.
    """

    store: Store
    trial: bool
    messages: list[str] = field(default_factory=list)

    def write(self, out: Path, roster: Path | None, db: Path) -> None:
        """Write the export to `out`, and the roster if it has a path.

        If either file is refused, neither is written. `db` is only named so that it cannot be
        overwritten.
        """
        outputs = Outputs(COMMAND, [out, roster], inputs=[db], carried=[out, roster])
        files = {out: (self._responses(out), ORDINARY)}
        if roster:
            files[roster] = self._roster(roster), PRIVATE
        for path, (sheet, mode) in files.items():
            if not is_stream(path):
                self.store.remember_export(path)
            with outputs.writing(path):
                sheet.write(path, mode)

    def _responses(self, path: Path) -> Sheet:
        fresh, trial = (responses_table(self.store, each) for each in (self.trial, True))
        with _refusing(path):
            earlier = Sheet()
            if has_content(path):
                cells = read_cells(path, COLUMNS)
                earlier = Sheet.from_file(path, cells, [*fresh.columns, STIMULI])
                _keep_only_marks(earlier, entries_of(path, cells))
            sheet = self._updated(path, earlier, fresh, trial, ROW_KEY)
            _fill_in_exclusions(sheet, path)
        return sheet

    def _roster(self, path: Path) -> Sheet:
        fresh, trial = (roster_table(self.store, each) for each in (self.trial, True))
        with _refusing(path):
            earlier = Sheet()
            if has_content(path):
                cells = read_cells(path, ("recruitment_id", *SITTING))
                earlier = Sheet.from_file(path, cells, fresh.columns)
            return self._updated(path, earlier, fresh, trial, tuple(SITTING))

    def _updated(
        self, path: Path, earlier: Sheet, table: pd.DataFrame, trial_table: pd.DataFrame, key: Key
    ) -> Sheet:
        """Update an earlier file, and drop the rows of withdrawals and of a past trial run."""
        fresh, trial = Sheet.from_database(table), Sheet.from_database(trial_table)
        ours = {*map(sitting, fresh.rows)}
        gone = self.store.withdrawn() | ({*map(sitting, trial.rows)} - ours)
        if not self.trial and any(lab_columns(trial, earlier, key)):
            raise InputError(
                f"{path} holds your notes on the trial run, whose rows are now left out"
            )
        named = {each for each in map(sitting, earlier.rows) if each[1]}
        if others := named - ours - gone:
            if others == named:
                raise InputError(f"{path} holds only other participants")
            if not self.store.knows_every_withdrawal():
                raise InputError(
                    f"{path} has rows of {min(others)[1]}, who is either from another study or "
                    "was forgotten before this database had format 2"
                )
            self.messages.append(f"{path} keeps its {len(others)} enrolments from other studies.")
        if edited := {*lab_columns(fresh, earlier, key)} & ({*fresh.headings} - {"excluded"}):
            self.messages.append(
                f"{path} keeps your changes in: {', '.join(sorted(edited))}. "
                "An export to a new file has the database's values."
            )
        return carried_over(fresh, earlier.without(gone), key)


def _keep_only_marks(sheet: Sheet, entries: pd.DataFrame) -> None:
    """Clear our own reasons from `excluded`, because they may be out of date. Keep the lab's."""
    if sheet.rows:
        for row, is_the_labs in zip(sheet.rows, is_mark(entries), strict=True):
            row["excluded"] = row["excluded"] if is_the_labs else ""


def _fill_in_exclusions(sheet: Sheet, path: Path) -> None:
    """Fill in `excluded` wherever it is empty.

    A row gets the first reason that the lab wrote for its participant. If there is none, it gets
    the reason that the rules give.
    """
    if sheet.rows:
        reasons = exclusions(entries_of(path, sheet.table()))
        marks = {sitting(row): row["excluded"] for row in sheet.rows[::-1] if row["excluded"]}
        for row, reason in zip(sheet.rows, reasons, strict=True):
            row["excluded"] = row["excluded"] or marks.get(sitting(row), reason)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    """Check that a file can be rewritten, and add advice to any error about its content."""
    if ".csv" not in (path.suffix.lower(), path.resolve().suffix) and not is_stream(path):
        raise InputError(f"{path} would hold CSV, so its name must end in .csv")
    try:
        if has_content(path):
            check_unicode(path)
        yield
    except InputError as error:
        raise InputError(
            f"{error}. It is not overwritten: correct it, move it, or export under another name"
        ) from None


def _table(rows: sqlite3.Cursor) -> pd.DataFrame:
    columns = [name for name, *_ in rows.description]
    table = pd.DataFrame(rows.fetchall(), columns=columns, dtype=object)
    # Flags are written as yes and no, because a spreadsheet would translate TRUE and FALSE.
    for flag in table.columns.intersection(FLAGS):
        table[flag] = [{1: "yes", 0: "no"}.get(value, "") for value in table[flag]]
    return table.where(table.notna(), "")
