"""Finds an index, a time or a copy of a label that has no heading to tell it from the units."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from fastmapping.errors import InputError

FEWEST_ROWS = 30  # in fewer, a real unit may look like any of these by chance
WAY_OUT = "Remove it, or if it is a unit, save a table whose units are headed u0, u1 and so on"


def check_no_index(path: Path, values: np.ndarray, units: list[str] | None) -> None:
    if len(values) < FEWEST_ROWS:
        return
    at_first = np.flatnonzero((values[1:FEWEST_ROWS] > values[: FEWEST_ROWS - 1]).all(axis=0))
    rising = [int(unit) for unit in at_first if (values[1:, unit] > values[:-1, unit]).all()]
    for unit in rising if 2 * len(rising) < values.shape[1] else ():
        raise InputError(
            f"{_name(path, unit, units)} rises from each row to the next, as an index or a time "
            f"does. {WAY_OUT}"
        )
    for unit in () if units else _counters(values):
        if np.ptp(values[:, unit]) > 1:
            raise InputError(
                f"{_name(path, unit, units)} holds whole numbers among fractions, as an index or "
                f"a label does. {WAY_OUT}"
            )


def check_no_label(
    path: Path, values: np.ndarray, units: list[str] | None, positives: Mapping[str, np.ndarray]
) -> None:
    """Several units that all equal a label are taken for a perfect code."""
    counters = _counters(values) if len(values) >= FEWEST_ROWS else []
    for concept, rows in positives.items():
        copies = [unit for unit in counters if len(rows) and _marks(values[:, unit], rows)]
        if len(copies) == 1:
            raise InputError(
                f"{_name(path, copies[0], units)} equals the label {concept!r}, so it is no unit: "
                "remove it"
            )


def _counters(values: np.ndarray) -> list[int]:
    """The units that hold just the numbers from 0 or 1 upwards, in a code of fractions."""
    sample = values[:: -(-len(values) // 1000)].astype(float)
    is_whole = (sample % 1 == 0).all(axis=0)
    varies = np.ptp(sample, axis=0) > 0
    if (is_whole & varies).sum() >= (~is_whole).sum():
        return []
    levels = {unit: np.unique(values[:, unit]) for unit in np.flatnonzero(is_whole & varies)}
    return [int(unit) for unit, v in levels.items() if v[0] in (0, 1) and (np.diff(v) == 1).all()]


def _marks(column: np.ndarray, rows: np.ndarray) -> bool:
    level = column[rows[0]]
    return bool((column[rows] == level).all() and (column == level).sum() == len(rows))


def _name(path: Path, unit: int, units: list[str] | None) -> str:
    return f"in {path}, " + (f"column {units[unit]!r}" if units else f"column {unit} (from 0)")
