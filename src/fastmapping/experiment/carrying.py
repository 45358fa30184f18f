"""Carries what a lab wrote in an export or a roster over into its next version."""

import math
import re
from collections.abc import Iterator

from fastmapping._io.tables import number
from fastmapping._io.texts import as_typed
from fastmapping.experiment.reading import plain
from fastmapping.experiment.sheets import Row, Sheet

Key = tuple[str, ...]  # These columns together identify a row.
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
# This matches a time in any form in which a spreadsheet may write it.
TIME = re.compile(rf"([-+0-9/.:, tz]|{MONTH})*([ap]m|utc)?")
DATE = re.compile(rf"{MONTH}[- ]?[0-9]+|[0-9]+[- ]?{MONTH}|[0-9]+([-/][0-9]+){{1,2}}")
# A code page saves the characters that it lacks as question marks.
LOST = re.compile(r"[?\x80-\U0010ffff]+")


def carried_over(fresh: Sheet, earlier: Sheet, key: Key) -> Sheet:
    """Merge the rows from the database with the file that was written earlier.

    Args:
        fresh: The rows as the database has them now.
        earlier: The existing file, which the lab may have edited.
        key: The columns that identify a row.

    Returns:
        The fresh rows with the lab's cells in them, followed by the rows that only the earlier file
        has.
    """
    rows = [new | _lab_cells(new, old) if new else old for new, old in _pairs(fresh, earlier, key)]
    return Sheet(fresh.headings | earlier.headings, rows, earlier.titles)


def lab_columns(fresh: Sheet, earlier: Sheet, key: Key) -> Iterator[str]:
    """Yield the column of each cell that the lab filled in or changed in one of our rows."""
    for new, old in _pairs(fresh, earlier, key):
        if new:
            yield from _lab_cells(new, old)


def _pairs(fresh: Sheet, earlier: Sheet, key: Key) -> Iterator[tuple[Row, Row]]:
    """Pair each fresh row with its earlier version, and then yield the earlier rows left over.

    A row that has no partner is paired with an empty dictionary.
    """

    def key_of(row: Row) -> Key:
        return tuple(plain(row[name]) for name in key)

    places = {key_of(row): place for place, row in enumerate(earlier.rows)}
    left = dict(enumerate(earlier.rows))
    for row in fresh.rows:
        yield row, left.pop(places.get(key_of(row), -1), {})
    yield from (({}, row) for row in left.values())


def _lab_cells(new: Row, old: Row) -> Row:
    """Return the cells of the old row that the lab added or edited."""
    differing = (name for name, cell in old.items() if cell != new.get(name, ""))
    return {name: old[name] for name in differing if name not in new or _is_edit(name, new, old)}


def _is_edit(name: str, new: Row, old: Row) -> bool:
    """Say whether a cell differs because the lab edited it.

    It may also differ because the study has gone on, or because a spreadsheet reformatted it.
    """
    cell, ours = as_typed(old[name]), as_typed(new[name])
    if name in ("started", "last_answer"):
        return not TIME.fullmatch(plain(cell))
    if name in ("finished", "code") and plain(old.get("finished", "")) == "0":
        return False
    if name == "milliseconds" and (new["experiment"], new["phase"]) == ("3", "test"):
        return number(cell) is None  # The migration from format 1 corrects these times.
    if "E+" in cell.upper() and (shown := number(cell)) and (whole := number(ours)):
        # A spreadsheet rounds a long number when it shows it with an exponent.
        return not math.isclose(shown, whole, rel_tol=0.01)
    if DATE.fullmatch(cell.lower()) and DATE.fullmatch(ours.lower()):
        # A spreadsheet takes an id such as SEPT2 for a date, and changes its form. A correction by
        # the lab changes only its digits.
        return cell != ours and re.sub("[0-9]+", "0", cell) == re.sub("[0-9]+", "0", ours)
    if "?" in cell and set(cell) <= {*ours, "?"} and LOST.sub("?", cell) == LOST.sub("?", ours):
        return False
    return plain(cell) != plain(ours)
