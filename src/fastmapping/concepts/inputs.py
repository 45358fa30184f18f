"""Reads a user's encodings and labels, or says what is wrong with them."""

import csv
import io
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

from fastmapping.concepts.trials import Cases
from fastmapping.errors import InputError

MAX_VALUES, MAX_LABEL_BYTES, MAX_CONCEPTS = 2**29, 2**28, 1_000
TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False}
MISSING = {"", "na", "nan", "n/a", "#n/a"}
SEPARATORS = "\t;|,"  # the comma last, since it may be a decimal mark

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
        header: list[str] = []
        lines = list(enumerate(array.reshape(len(array), -1).astype(str).tolist(), start=1))
    else:
        header, lines = _split_header(_read_lines(path), rows)
    if len(lines) != rows:
        problem = f"{path} has {len(lines)} rows of labels, but the encodings have {rows}"
        if not header and len(lines) == rows + 1:
            problem += ". If its first line is a header, use names there that are not labels"
        raise InputError(problem)

    numbers, columns = [number for number, _ in lines], _columns(path, header, lines)
    for name, column in columns.items():
        for number, cell in zip(numbers, column, strict=True):
            if cell.lower() in MISSING:
                raise InputError(f"{path}, line {number}: {name!r} is {cell or 'empty'}")
    first, *others = columns.values()
    if not others and None in map(_truth, first):
        return _classes(path, first)
    return [_concept(path, name, column, numbers) for name, column in columns.items()]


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
    """The lines that are not empty."""
    if path.stat().st_size > MAX_LABEL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_LABEL_BYTES // 2**20} MB")
    try:
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
        # The last row decides, since the first may be a title.
        last = text.strip().rpartition("\n")[2]
        separator = next((each for each in SEPARATORS if each in last), ",")
        if separator not in last and " " in last and None not in map(_truth, last.split()):
            separator = " "  # as numpy.savetxt writes
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is not a table in UTF-8 text: save it as CSV UTF-8") from error
    if not (lines := [(number, cells) for number, cells in lines if any(cells)]):
        raise InputError(f"{path} is empty")
    return lines


def _split_header(lines: list[Line], rows: int) -> tuple[list[str], list[Line]]:
    """Labels start at the first line that ends in a truth value or in a class that recurs.

    The line above that is the header, and any above the header are titles.
    """
    ends = [next(filter(None, reversed(cells))).lower() for _, cells in lines]
    counts = Counter(ends)
    start = next(
        (n for n, end in enumerate(ends) if _truth(end) is not None or counts[end] > 1), len(lines)
    )
    start = min(start, max(len(lines) - rows, 1))  # the first rows may be of classes seen once
    return (lines[start - 1][1] if start else []), lines[start:]


def _columns(path: Path, header: list[str], lines: list[Line]) -> dict[str, tuple[str, ...]]:
    """By name, without empty columns or an index."""
    if (width := max(len(header), *(len(cells) for _, cells in lines))) > MAX_CONCEPTS + 1:
        raise InputError(f"{path} has {width:,} columns; the limit is {MAX_CONCEPTS:,}")
    columns = list(zip_longest(*(cells for _, cells in lines), fillvalue=""))
    if len(columns) > 1 and _is_index(columns[0]) and any(map(any, columns[1:])):
        index, *columns = columns
        if sorted(index, key=int) != list(index):
            raise InputError(
                f"{path} has an index column that is out of order. Sort by it, or drop it if the "
                "rows are already in the order of the encodings."
            )
        header = header[len(header) > len(columns) :]  # R gives its row names no heading
    named: dict[str, tuple[str, ...]] = {}
    for n, (name, column) in enumerate(zip_longest(header, columns), start=1):
        if not name and not any(column or ()):
            continue
        if header and not name:
            raise InputError(f"{path} has a column with no name, starting {column[0]!r}")
        if name in named:
            raise InputError(f"{path} has two columns named {name!r}")
        named[name or f"column_{n}"] = column or ("",) * len(lines)
    if not named:
        raise InputError(f"{path} holds no labels")
    return named


@lru_cache(maxsize=256)
def _truth(cell: str) -> bool | None:
    """A word for true or false, or 0 or 1 in any spelling; None for anything else."""
    try:
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    except ValueError:
        return TRUTH_WORDS.get(cell.lower())


def _is_index(column: tuple[str, ...]) -> bool:
    """Row numbers, as pandas and R write them, in any order."""
    return len(column) > 2 and all(map(str.isdecimal, column)) and len(set(column)) == len(column)


def _concept(path: Path, name: str, column: tuple[str, ...], numbers: list[int]) -> Cases:
    for number, cell in zip(numbers, column, strict=True):
        if _truth(cell) is None:
            raise InputError(
                f"{path}, line {number}: {name!r} is {cell!r}. Use 0/1 or true/false in "
                "every column, or give one column of class names alone."
            )
    return Cases.from_labels(name, np.array([_truth(cell) for cell in column]))


def _classes(path: Path, column: tuple[str, ...]) -> list[Cases]:
    names = sorted(set(column))
    if len(names) > MAX_CONCEPTS:
        raise InputError(f"{path} names {len(names):,} classes; the limit is {MAX_CONCEPTS:,}")
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(
            unicodedata.normalize("NFKC", name).casefold().rstrip(".\0"), name
        )
        # Single letters may well be distinct classes, as in handwriting.
        if other != name and len(name) > 1:
            raise InputError(f"{path} has both {other!r} and {name!r}: spell each class one way")
    cells = np.array(column)
    return [Cases.from_labels(name, cells == name) for name in names]
