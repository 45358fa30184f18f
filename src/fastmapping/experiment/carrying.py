"""Carries all that a lab wrote into an export or a roster over into the next one."""

import math
import re
from collections.abc import Iterator

from fastmapping._io.tables import number
from fastmapping._io.texts import as_typed
from fastmapping.experiment.reading import plain
from fastmapping.experiment.sheets import Row, Sheet

Key = tuple[str, ...]  # the columns that tell one row from all others
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
TIME = re.compile(rf"([-+0-9/.:, tz]|{MONTH})*([ap]m|utc)?")  # however a spreadsheet writes one
DATE = re.compile(rf"{MONTH}[- ]?[0-9]+|[0-9]+[- ]?{MONTH}|[0-9]+([-/][0-9]+){{1,2}}")
LOST = re.compile(r"[?\x80-\U0010ffff]+")  # a code page saves what it lacks as question marks


def carried_over(fresh: Sheet, earlier: Sheet, key: Key) -> Sheet:
    """The database's rows with the lab's cells in them, and then the rows that it lacks."""
    rows = [new | _lab_cells(new, old) if new else old for new, old in _pairs(fresh, earlier, key)]
    return Sheet(fresh.headings | earlier.headings, rows, earlier.titles)


def lab_columns(fresh: Sheet, earlier: Sheet, key: Key) -> Iterator[str]:
    """The column of each cell that the lab filled in or changed in the database's rows."""
    for new, old in _pairs(fresh, earlier, key):
        if new:
            yield from _lab_cells(new, old)


def _pairs(fresh: Sheet, earlier: Sheet, key: Key) -> Iterator[tuple[Row, Row]]:
    """Each fresh row with its earlier one, then the other earlier ones. A missing row is {}."""

    def key_of(row: Row) -> Key:
        return tuple(plain(row[name]) for name in key)

    places = {key_of(row): place for place, row in enumerate(earlier.rows)}
    left = dict(enumerate(earlier.rows))
    for row in fresh.rows:
        yield row, left.pop(places.get(key_of(row), -1), {})
    yield from (({}, row) for row in left.values())


def _lab_cells(new: Row, old: Row) -> Row:
    differing = (name for name, cell in old.items() if cell != new.get(name, ""))
    return {name: old[name] for name in differing if name not in new or _is_edit(name, new, old)}


def _is_edit(name: str, new: Row, old: Row) -> bool:
    """A cell also differs where the study has moved on, or a spreadsheet has respelt it."""
    cell, ours = as_typed(old[name]), as_typed(new[name])
    if name in ("started", "last_answer"):
        return not TIME.fullmatch(plain(cell))
    if name in ("finished", "code") and plain(old.get("finished", "")) == "0":
        return False
    if name == "milliseconds" and (new["experiment"], new["phase"]) == ("3", "test"):
        return number(cell) is None  # the migration from format 1 corrects these
    if "E+" in cell.upper() and (shown := number(cell)) and (whole := number(ours)):
        return not math.isclose(shown, whole, rel_tol=0.01)  # a long number, cut short
    if DATE.fullmatch(cell.lower()) and DATE.fullmatch(ours.lower()):
        # A spreadsheet gives the id SEPT2 another form. A lab's correction keeps the form.
        return cell != ours and re.sub("[0-9]+", "0", cell) == re.sub("[0-9]+", "0", ours)
    if "?" in cell and set(cell) <= {*ours, "?"} and LOST.sub("?", cell) == LOST.sub("?", ours):
        return False
    return plain(cell) != plain(ours)
