"""Reads a user's encodings and labels, or says what is wrong with them."""

import csv
import io
from pathlib import Path

import numpy as np

from fastmapping.concepts.trials import Cases
from fastmapping.errors import InputError

MAX_VALUES, MAX_LABEL_BYTES, MAX_CONCEPTS = 2**29, 2**28, 1_000
TRUTH = {"1": True, "1.0": True, "1,0": True, "true": True, "yes": True}
TRUTH |= {"0": False, "0.0": False, "0,0": False, "false": False, "no": False}
SEPARATORS = ",;\t|"

Line = tuple[int, list[str]]  # its number in the file, and its cells


def read_encodings(path: Path) -> np.ndarray:
    """One row a frame and one column a unit, from .npy."""
    encodings = _read_array(path)
    if encodings.ndim != 2 or encodings.size == 0 or encodings.dtype.kind not in "biuf":
        found = f"{encodings.dtype} of shape {encodings.shape}"
        raise InputError(
            f"{path} must hold numbers, one row a frame and one column a unit, not {found}"
        )
    if not np.isfinite(encodings).all():
        row, unit = np.argwhere(~np.isfinite(encodings))[0]
        raise InputError(
            f"{path} holds NaN or infinity, first in row {row}, unit {unit} (counted from 0)"
        )
    return encodings


def read_labels(path: Path, rows: int) -> list[Cases]:
    """One 0/1 column a concept, or one column of class names, from CSV, TSV or .npy."""
    if path.suffix.lower() == ".npy":
        array = _read_array(path)
        if array.ndim not in (1, 2) or array.size == 0:
            raise InputError(f"{path} must have one row a frame, not shape {array.shape}")
        names, lines = None, list(enumerate(array.reshape(len(array), -1).astype(str).tolist(), 1))
    else:
        names, lines = _split_header(_read_lines(path), rows)
    if len(lines) != rows:
        raise InputError(f"{path} has {len(lines)} rows of labels, but the encodings have {rows}")
    numbers, columns = (
        [number for number, _ in lines],
        list(zip(*(cells for _, cells in lines), strict=True)),
    )
    names = names or [f"column_{n + 1}" for n in range(len(columns))]
    if len(columns) > 1 and _is_index(columns[0]):
        names, columns = names[1:], columns[1:]
    if twice := next((name for n, name in enumerate(names) if name in names[:n]), None):
        raise InputError(f"{path} has two columns named {twice!r}")

    for name, column in zip(names, columns, strict=True):
        if not name:
            raise InputError(f"{path} has a column with no name")
        if "" in column:
            raise InputError(f"{path}, line {numbers[column.index('')]}: {name!r} is empty")
    if len(columns) == 1 and sum(cell.lower() in TRUTH for cell in set(columns[0])) < len(
        set(columns[0])
    ):
        return _classes(path, columns[0])
    return [
        _concept(path, name, column, numbers) for name, column in zip(names, columns, strict=True)
    ]


def _read_array(path: Path) -> np.ndarray:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        cause = "holds pickled objects, which are never loaded" if "objects" in str(error) else None
        raise InputError(
            f"{path} {cause or 'is not a whole .npy file, as numpy.save writes'}"
        ) from error
    if array.size > MAX_VALUES:
        raise InputError(f"{path} has {array.size:,} values; the limit is {MAX_VALUES:,}")
    return np.asarray(array)


def _read_lines(path: Path) -> list[Line]:
    """The table's lines, without empty rows and columns, comments, or titles above it."""
    if path.stat().st_size > MAX_LABEL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_LABEL_BYTES // 2**20} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        # The last row decides, since the first may be a title.
        last = text.strip().rpartition("\n")[2]
        reader = csv.reader(
            io.StringIO(text), delimiter=max(SEPARATORS, key=last.count), skipinitialspace=True
        )
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from error
    lines = [(number, cells) for number, cells in lines if any(cells)]
    if not lines:
        raise InputError(f"{path} is empty")
    if sum(map(bool, lines[-1][1])) > 1:
        first = next(n for n, (_, cells) in enumerate(lines) if sum(map(bool, cells)) > 1)
        # One name alone over two columns is a header, if the first column is an index.
        lines = lines[first - (first > 0 and not lines[first - 1][1][0]) :]
    used = sorted({n for _, cells in lines for n, cell in enumerate(cells) if cell})
    if len(used) > MAX_CONCEPTS:
        raise InputError(f"{path} has {len(used):,} columns; the limit is {MAX_CONCEPTS:,}")
    return [(number, [cells[n] if n < len(cells) else "" for n in used]) for number, cells in lines]


def _split_header(lines: list[Line], rows: int) -> tuple[list[str] | None, list[Line]]:
    """A first line is a header unless it reads as the first of exactly `rows` lines of data."""
    first = lines[0][1][-1].lower()
    is_data = first in TRUTH or any(cells[-1].lower() == first for _, cells in lines[1:])
    return (None, lines) if is_data and len(lines) == rows else (lines[0][1], lines[1:])


def _is_index(column: tuple[str, ...]) -> bool:
    """Row numbers, as pandas and R write them, in any order."""
    return len(column) > 2 and all(map(str.isdigit, column)) and len(set(column)) == len(column)


def _concept(path: Path, name: str, column: tuple[str, ...], numbers: list[int]) -> Cases:
    for number, cell in zip(numbers, column, strict=True):
        if cell.lower() not in TRUTH:
            raise InputError(
                f"{path}, line {number}: {name!r} is {cell!r}. Use 0/1 or true/false in "
                "every column, or give one column of class names alone."
            )
    return Cases.from_labels(name, np.array([TRUTH[cell.lower()] for cell in column]))


def _classes(path: Path, column: tuple[str, ...]) -> list[Cases]:
    names = sorted(set(column))
    if len(names) > MAX_CONCEPTS:
        raise InputError(f"{path} names {len(names):,} classes; the limit is {MAX_CONCEPTS:,}")
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(name.casefold(), name)
        # Single letters may well be distinct classes, as in handwriting.
        if other != name and len(name) > 1:
            raise InputError(f"{path} has both {other!r} and {name!r}: spell each class one way")
    cells = np.array(column)
    return [Cases.from_labels(name, cells == name) for name in names]
