"""Reads and writes a user's encodings. A faulty file raises an InputError that says why."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from fastmapping._io.tables import MISSING, number, read_numbers, read_table
from fastmapping._io.texts import composed, natural_key
from fastmapping.concepts import arrays
from fastmapping.concepts.indexes import (
    LABEL_HEADINGS,
    Keys,
    counts_up,
    is_index_heading,
    keys_of,
    repeats,
)
from fastmapping.concepts.labels import read_labels
from fastmapping.concepts.leaks import check_no_index, check_no_label
from fastmapping.errors import InputError

MAX_TABLE_MEGABYTES = 1_000
ARRAY_READERS = {
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".safetensors": arrays.read_safetensors,
}
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


@dataclass(frozen=True)
class Encodings:
    """The encodings in one file, with the names of their rows and units."""

    path: Path
    values: np.ndarray  # [input, unit]
    keys: Keys = field(default_factory=dict)  # The rows' names, if the file has any.
    units: list[str] | None = None  # The columns' names, if the file has any.
    origin: dict[str, str] = field(default_factory=dict)  # Such as the model, layer and pooling.
    skipped: tuple[str, ...] = ()  # The headings of the columns that are not units.

    @property
    def names(self) -> list[str]:
        """The name of each row, or its number if the file has no distinct names."""
        distinct = (cells for cells in self.keys.values() if not repeats(cells))
        return next(distinct, None) or [*map(str, range(len(self.values)))]

    def labelled_by(self, path: Path) -> dict[str, np.ndarray]:
        """Read a file of labels, and return the rows that show each concept."""
        positives = read_labels(path, len(self.values), self.keys)
        if not self.origin:  # A file with an origin is from `encode`, and holds only units.
            check_no_label(self.path, self.values, self.units, positives)
        return positives

    def fitted_to(self, other: "Encodings") -> np.ndarray:
        """Return the values, with their columns in the order of the other file's.

        It raises an InputError if the two files were encoded differently or have different units.
        """
        for part in self.origin | other.origin if self.origin and other.origin else ():
            if (ours := self.origin.get(part)) != (theirs := other.origin.get(part)):
                raise InputError(
                    f"{self.path} was encoded with the {part} {ours!r}, but {other.path} with "
                    f"{theirs!r}: encode both in the same way"
                )
        if (found := self.values.shape[1]) != (width := other.values.shape[1]):
            raise InputError(f"{self.path} has {found:,} units, but {other.path} has {width:,}")
        for one, unnamed in ((self, other), (other, self)):
            if one.units and not unnamed.units and counts_up(sorted(one.units, key=natural_key)):
                raise InputError(
                    f"the numbered units of {one.path} are out of order, and {unnamed.path} has "
                    "no names to match them with: sort the columns"
                )
        if not (self.units and other.units) or set(other.units).isdisjoint(self.units):
            return self.values
        columns = {name: column for column, name in enumerate(self.units)}
        if missing := [name for name in other.units if name not in columns]:
            raise InputError(f"{self.path} has no column {missing[0]!r}, as {other.path} has")
        return self.values[:, [columns[name] for name in other.units]]


def expected_by(mapper: Any, path: Path) -> Encodings:
    """Return encodings with no rows, but with the units and the origin that `mapper` expects.

    `path` is the file that error messages name for the mapper.
    """
    units = [*getattr(mapper, "feature_names_in_", [])]
    return Encodings(path, np.empty((0, mapper.n_features_in_)), {}, units, mapper.origin_)


def write_encodings(
    path: Path, values: np.ndarray, names: list[str], origin: dict[str, str]
) -> None:
    """Write encodings and the names of their rows to a .npz or .npy file.

    `origin` says how they were made, such as by which model and layer.
    """
    arrays.write_arrays(path, values, np.array(names), np.array([*origin.items()]))


def read_encodings(path: Path, key: str | None = None) -> Encodings:
    """Read encodings from a .npy, .npz or .safetensors file, or from a text table.

    `key` picks one array from a file that holds several.
    """
    if path.is_dir():
        raise InputError(f"{path} is a folder: `fastmapping concepts encode` encodes its images")
    reader = ARRAY_READERS.get(path.suffix.lower())
    found = _from_arrays(path, reader(path, key)) if reader else _from_table(path)
    if not (finite := np.isfinite(found.values)).all():
        row, unit = np.unravel_index(finite.argmin(), finite.shape)
        raise InputError(
            f"{path} holds NaN or infinity, first in row {row}, unit {unit} (counted from 0)"
        )
    if not (found.origin or _are_numbered(found.units or [])):
        check_no_index(path, found.values, found.units)
    return found


def _from_arrays(path: Path, saved: arrays.Arrays) -> Encodings:
    values, names, origin = saved
    long_axes = sum(size > 1 for size in values.shape[1:])  # Pooling leaves axes of length 1.
    if values.ndim < 2 or long_axes > 1 or values.size == 0 or values.dtype.kind not in "biuf":
        raise InputError(
            f"{path} must hold numbers, one row an input and one column a unit, "
            f"not {values.dtype} of shape {values.shape}"
        )
    keys = keys_of(
        (heading, [composed(name).strip() for name in column.astype(str).tolist()])
        for heading, column in names.items()
        if column.shape == values.shape[:1]
    )
    found = Encodings(path, values.reshape(len(values), -1), keys)
    is_origin = origin.dtype.kind == "U" and origin.shape[1:] == (2,)
    return replace(found, origin=dict(origin.tolist())) if is_origin else found


def _from_table(path: Path) -> Encodings:
    table = read_table(path, MAX_TABLE_MEGABYTES)
    headings, columns = [*table.columns], table.to_numpy().T
    has_header, are_numbered = any(headings), _are_numbered(headings)
    is_unit = np.ones(len(headings), bool)
    for n, (heading, cells) in enumerate(zip(headings, columns, strict=True)):
        is_odd = are_numbered and not heading[-1:].isdecimal()
        if _is_text(cells) or (has_header and is_index_heading(heading)):
            is_unit[n] = False
        elif heading.lower() in LABEL_HEADINGS:
            raise InputError(f"{path} has a column {heading!r}: labels need a file of their own")
        elif (is_odd and _are_ids(cells)) or (n == 0 and not heading and _are_row_numbers(cells)):
            is_unit[n] = False
        elif is_odd:
            raise InputError(
                f"{path} has a column {heading!r} among numbered units. If it is a label or an "
                "index, remove it; if it is a unit, end its name with a number"
            )
    if table.empty or not is_unit.any():
        raise InputError(f"{path} holds no rows of numbers, one row an input and one column a unit")
    for last in columns[~is_unit, -1]:
        if last.lower().rstrip(":") in SUMMARIES:
            raise InputError(f"{path}, line {table.index[-1]}: remove the row named {last!r}")
    units, skipped = [*table.columns[is_unit]], table.columns[~is_unit]
    # Headings that only count are not names, since pandas starts at 0 and R at 1.
    are_named = all(units) and not repeats(units) and not counts_up(units)
    keys = keys_of(zip(skipped, columns[~is_unit], strict=True))
    values = read_numbers(path, table.loc[:, is_unit])
    return Encodings(
        path, values, keys, units if are_named else None, {}, (*filter(None, skipped),)
    )


def _are_numbered(headings: list[str]) -> bool:
    """Return whether most headings end in a number, as u0, u1 and u2 do."""
    return 2 * sum(bool(re.search("[0-9]$", heading)) for heading in headings) > len(headings)


def _is_text(cells: np.ndarray) -> bool:
    return all(number(c) is None for c in cells) and any(c.lower() not in MISSING for c in cells)


def _are_ids(cells: np.ndarray) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) > 2


def _are_row_numbers(cells: np.ndarray) -> bool:
    return _are_ids(cells) and max(map(int, cells)) - min(1, *map(int, cells)) < len(cells)
