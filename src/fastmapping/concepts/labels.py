"""Reads a user's labels, or says what is wrong with them."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path, PureWindowsPath

import numpy as np

from fastmapping.concepts import tables
from fastmapping.concepts.tables import MISSING, Line
from fastmapping.concepts.trials import Cases
from fastmapping.errors import InputError
from fastmapping.texts import read_text

MAX_MEGABYTES, MAX_CONCEPTS = 256, 1_000
# The apostrophe that our own tables put before a cell that looks like a formula.
KEPT_AS_TEXT = re.compile(r"""(?<![^\n,;\t"])'(?=[=+@-])""")
Columns = dict[str, tuple[str, ...]]


def read_labels(path: Path, rows: int, names: list[str] | None = None) -> list[Cases]:
    """One 0/1 column a concept, or one column of class names, from CSV, TSV or .npy.

    `names` are those of the encodings' rows. If the labels have names too, they are matched.
    """
    if path.suffix.lower() == ".npy":
        array = tables.read_array(path)
        if array.ndim not in (1, 2) or array.size == 0:
            raise InputError(f"{path} must have one row a frame, not shape {array.shape}")
        header: list[str] = []
        lines = list(enumerate(array.reshape(len(array), -1).astype(str).tolist(), start=1))
    else:
        text = KEPT_AS_TEXT.sub("", read_text(path, MAX_MEGABYTES))
        lines = list(tables.split_lines(path, text))
        header, lines = _split_header(lines, rows)
    if len(lines) != rows:
        problem = f"{path} has {len(lines)} rows of labels, but the encodings have {rows}"
        if not header and len(lines) == rows + 1:
            problem += ". If its first line is a header, use names there that are not labels"
        raise InputError(problem)

    own_names, columns = _columns(path, header, lines)
    order = _order(path, own_names, names) or range(rows)
    numbers = [lines[row][0] for row in order]
    columns = {name: tuple(column[row] for row in order) for name, column in columns.items()}
    for name, column in columns.items():
        for number, cell in zip(numbers, column, strict=True):
            if cell.lower() in MISSING:
                raise InputError(f"{path}, line {number}: {name!r} is {cell or 'empty'}")
    first, *others = columns.values()
    if not others and None in map(_truth, first):
        return _classes(path, first)
    return [_concept(path, name, column, numbers) for name, column in columns.items()]


def _split_header(lines: list[Line], rows: int) -> tuple[list[str], list[Line]]:
    """Labels start at the first line that ends in a truth value or in a class that recurs.

    The line above that is the header, and any above the header are titles.
    """
    if len(lines) == rows + 1 and len(top := lines[0][1]) > 1 and not top[0] and top[1]:
        return top, lines[1:]  # pandas' header, which may be numbers
    ends = [next(filter(None, reversed(cells))).lower() for _, cells in lines]
    counts = Counter(ends)
    start = next(
        (n for n, end in enumerate(ends) if _truth(end) is not None or counts[end] > 1), len(lines)
    )
    start = min(start, max(len(lines) - rows, 1))  # the first rows may be of classes seen once
    return (lines[start - 1][1] if start else []), lines[start:]


def _columns(path: Path, header: list[str], lines: list[Line]) -> tuple[list[str] | None, Columns]:
    """The rows' names if the file has any, and the other columns that are not empty."""
    if (width := max(len(header), *(len(cells) for _, cells in lines))) > MAX_CONCEPTS + 1:
        raise InputError(f"{path} has {width:,} columns; the limit is {MAX_CONCEPTS:,}")
    columns = list(zip_longest(*(cells for _, cells in lines), fillvalue=""))
    if tables.has_spare_index(header):
        header, columns = header[1:], columns[1:]
    for n, (name, column) in enumerate(zip(header, columns, strict=False)):
        if name and tables.ROW_NAME.fullmatch(name.lower()) and _are_row_names(column):
            if len(header) == len(columns):  # a column of row names may stand anywhere
                header = [name, *header[:n], *header[n + 1 :]]
                columns = [column, *columns[:n], *columns[n + 1 :]]
            break
    row_names = None
    if len(columns) > 1 and _are_row_names(columns[0]) and any(map(any, columns[1:])):
        row_names, columns = list(columns[0]), columns[1:]
        header = header[len(header) > len(columns) :]  # R gives its row names no heading
    named: Columns = {}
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
    return row_names, named


@lru_cache(maxsize=256)
def _truth(cell: str) -> bool | None:
    """A word for true or false, or 0 or 1 in any spelling; None for anything else."""
    value = tables.number(cell)
    return bool(value) if value in (0, 1) else None


def _are_row_names(column: tuple[str, ...]) -> bool:
    """Row numbers, as pandas and R write them, or names such as those of files."""
    return len(column) > 2 and len(set(column)) == len(column)


def _order(path: Path, own: list[str] | None, wanted: list[str] | None) -> list[int] | None:
    """For each row of the encodings, the row of its labels; None if that is the same row."""
    if own == wanted:
        return None
    sides = {path: own, "the file of encodings": wanted}
    numbered = {w: names for w, names in sides.items() if names and all(map(str.isdecimal, names))}
    if own and wanted and not numbered:
        return _match_files(path, own, wanted)
    for whose, names in numbered.items():
        if sorted(names, key=int) != names:
            raise InputError(
                f"{whose} has an index column that is out of order. Sort by it, or drop it if the "
                "labels are already in the order of the encodings."
            )
    if own and wanted:
        stems = [[PureWindowsPath(name).stem for name in side] for side in (own, wanted)]
        shuffled = len(numbered) == 1 and stems[0] != stems[1] and set(stems[0]) == set(stems[1])
        if shuffled or (len(numbered) == 2 and not any(map(tables.counts_up, stems))):
            raise InputError(
                f"{path} and the encodings name their rows differently. Use the same names in "
                "both, or drop that column if the rows are in the same order."
            )
    return None


def _match_files(path: Path, own: list[str], wanted: list[str]) -> list[int]:
    """By as much of each path as both files give: one may have more folders before it."""
    sides = [[PureWindowsPath(name).parts for name in side] for side in (own, wanted)]
    depth = None if set(sides[0]) == set(sides[1]) else min(len(p) for side in sides for p in side)
    ours, theirs = ([parts[-depth:] if depth else parts for parts in side] for side in sides)
    rows = {parts: row for row, parts in enumerate(ours)}
    for name, parts in zip(wanted, theirs, strict=True):
        if parts not in rows:
            raise InputError(f"{path} has no row named {name!r}, as the encodings have")
    if len(set(theirs)) < len(theirs):
        raise InputError(f"the names in {path} fit several rows of the encodings: add the folders")
    return [rows[parts] for parts in theirs]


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
