"""Finds columns among a user's units that are really an index, a time or a copy of a label.

Such a column would leak the answer to a read-out, and may have no heading that gives it away.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from fastmapping.errors import InputError

FEWEST_ROWS = 30  # In fewer rows, a real unit may look like a leak by chance.
WAY_OUT = "Remove it, or if it is a unit, save a table whose units are headed u0, u1 and so on"


def check_no_index(path: Path, values: np.ndarray, units: list[str] | None) -> None:
    """Raise an InputError if a column of `values` looks like an index or a time."""
    if len(values) < FEWEST_ROWS:
        return
    at_first = np.flatnonzero((values[1:FEWEST_ROWS] > values[: FEWEST_ROWS - 1]).all(axis=0))
    rising = [int(unit) for unit in at_first if (values[1:, unit] > values[:-1, unit]).all()]
    for unit in rising if 2 * len(rising) < values.shape[1] else ():
        raise InputError(
            f"{_name(path, unit, units)} rises from each row to the next, as an index or a time "
            f"does. {WAY_OUT}"
        )
    for unit in _whole(values):
        column = values[:, unit]
        is_counter = (not units and _counts(column)) or (column[1:] >= column[:-1]).all()
        if is_counter and len(np.unique(column)) > 2:
            raise InputError(
                f"{_name(path, unit, units)} holds whole numbers among fractions, as an index or "
                f"a label does. {WAY_OUT}"
            )


def check_no_label(
    path: Path, values: np.ndarray, units: list[str] | None, positives: Mapping[str, np.ndarray]
) -> None:
    """Raise an InputError if exactly one column of `values` is a copy of a concept's label.

    Several columns that all equal a label are accepted as a perfect code.
    """
    whole = _whole(values) if len(values) >= FEWEST_ROWS else []
    counters = [unit for unit in whole if _counts(values[:, unit])]
    for concept, rows in positives.items():
        copies = [unit for unit in counters if len(rows) and _marks(values[:, unit], rows)]
        if len(copies) == 1:
            raise InputError(
                f"{_name(path, copies[0], units)} equals the label {concept!r}, so it is no unit: "
                "remove it"
            )


def _whole(values: np.ndarray) -> list[int]:
    """Return the units that hold only whole numbers, provided that most units hold fractions."""
    sample = values[:: -(-len(values) // 1000)].astype(float)
    is_whole = (sample % 1 == 0).all(axis=0)
    varies = np.ptp(sample, axis=0) > 0
    if (is_whole & varies).sum() >= (~is_whole).sum():
        return []
    return np.flatnonzero(is_whole & varies).tolist()


def _counts(column: np.ndarray) -> bool:
    """Return whether the column holds just the whole numbers from 0 or 1 upwards, with no gap."""
    levels = np.unique(column)
    return bool(levels[0] in (0, 1) and (np.diff(levels) == 1).all())


def _marks(column: np.ndarray, rows: np.ndarray) -> bool:
    level = column[rows[0]]
    return bool((column[rows] == level).all() and (column == level).sum() == len(rows))


def _name(path: Path, unit: int, units: list[str] | None) -> str:
    return f"in {path}, " + (f"column {units[unit]!r}" if units else f"column {unit} (from 0)")
