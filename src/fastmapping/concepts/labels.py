"""Reads a user's labels. A faulty file raises an InputError that says why."""

import re
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.tables import MISSING, number, read_table
from fastmapping._io.texts import as_typed
from fastmapping.concepts.arrays import read_npy
from fastmapping.concepts.indexes import LABEL_HEADINGS, Keys, is_index_heading, keys_of, match_rows
from fastmapping.errors import InputError

MAX_MEGABYTES, MAX_CONCEPTS = 256, 1_000
REMARK_HEADING = re.compile(r"(.*[ _.])?(remark|note|comment|description)s?")


def read_labels(path: Path, rows: int, keys: Keys | None = None) -> dict[str, np.ndarray]:
    """Read a file of labels, and return the numbers of the rows that show each concept.

    The file has one 0/1 column for each concept, or one column of class names. `rows` is the number
    of encodings, and `keys` holds their names. Rows are matched by name if both files have names,
    and otherwise by their order.
    """
    table = (
        _array(path)
        if path.suffix.lower() == ".npy"
        else read_table(path, MAX_MEGABYTES, rows=rows)
    )
    return labels_in(path, table, rows, keys)


def labels_in(
    path: Path, table: pd.DataFrame, rows: int, keys: Keys | None = None
) -> dict[str, np.ndarray]:
    """Do as `read_labels` does, with the cells of a table that was read from `path`."""
    if table.empty:
        raise InputError(f"{path} holds no labels")
    index, columns = _split(path, [column for _, column in table.items()])
    own = keys_of((column.name, column) for column in index)
    order = match_rows(path, own, keys or {}, columns)
    if order is None and len(table) != rows:
        problem = f"{path} has {len(table)} rows of labels, but the encodings have {rows}"
        if len(table) == rows + 1 and not any(table.columns):
            problem += ". If its first line is a header, use names there that are not labels"
        raise InputError(problem)
    first = columns[0]
    if len(columns) == 1 and None in map(_truth, first.unique()):
        # `encode --labels` writes folders' names, which may well be NA, or Cat beside cat.
        is_folder = any(
            all(
                name.partition("/")[0].strip() == as_typed(cell)
                for name, cell in zip(names, first, strict=True)
            )
            for names in own.values()
        )
        return _classes(path, first.iloc[order or slice(None)], is_folder)
    return {column.name: _positives(path, column.iloc[order or slice(None)]) for column in columns}


def _array(path: Path) -> pd.DataFrame:
    array = read_npy(path).values
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(f"{path} must have one row for each input, not shape {array.shape}")
    cells = array.reshape(len(array), -1).astype(str)
    return pd.DataFrame(cells, range(1, len(cells) + 1), [""] * cells.shape[1], dtype=object)


def _split(path: Path, columns: list[pd.Series]) -> tuple[list[pd.Series], list[pd.Series]]:
    """Return the columns that describe the rows, and those that label them. Remarks are dropped."""
    has_header = any(column.name for column in columns)
    index: list[pd.Series] = []
    labels: list[pd.Series] = []
    for column in columns:
        heading, values = str(column.name).lower(), column.unique()
        has_flags = any(_truth(value) is not None or value.lower() == "x" for value in values)
        is_index = is_index_heading(str(column.name)) and has_header
        if heading in LABEL_HEADINGS or (all(_truth(v) is not None for v in values) and heading):
            labels.append(column)
        elif REMARK_HEADING.fullmatch(heading) or ((column == "").mean() > 0.5 and not has_flags):
            continue
        else:
            (index if is_index or len(values) == len(column) > 2 else labels).append(column)
    labels = labels or [index.pop() if index else columns[-1]]
    if len(labels) > MAX_CONCEPTS:
        raise InputError(f"{path} has {len(labels):,} concepts; the limit is {MAX_CONCEPTS:,}")
    names = [column.name or f"column_{n}" for n, column in enumerate(labels, start=1)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{path} has two columns named {repeated[0]!r}")
    return index, [column.rename(name) for column, name in zip(labels, names, strict=True)]


def _truth(cell: str) -> bool | None:
    """Read a word for true or false, or any spelling of 0 or 1. Anything else gives None."""
    return bool(value) if (value := number(cell)) in (0, 1) else None


def _refuse(path: Path, column: pd.Series, cell: str, advice: str) -> InputError:
    line = (column == cell).idxmax()
    found = cell or "empty" if cell.lower() in MISSING else repr(cell[:40])
    return InputError(f"{path}, line {line}: {column.name!r} is {found}. {advice}")


def _positives(path: Path, column: pd.Series) -> np.ndarray:
    truths = {cell: _truth(cell) for cell in column.unique()}
    for cell in (cell for cell, truth in truths.items() if truth is None):
        advice = "Use 0/1 in every column, or give one column of class names alone"
        raise _refuse(path, column, cell, f"{advice}. A column headed `remarks` is skipped")
    return np.flatnonzero(column.map(truths))


def _classes(path: Path, column: pd.Series, is_folder: bool) -> dict[str, np.ndarray]:
    groups = column.groupby(column.to_numpy()).indices
    spellings: dict[str, str] = {}
    if len(groups) > MAX_CONCEPTS:
        raise InputError(f"{path} names {len(groups):,} classes; the limit is {MAX_CONCEPTS:,}")
    for name in () if is_folder else groups:
        if name.lower() in MISSING:
            raise _refuse(path, column, name, "Give every row a class")
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".\0")
        # Single letters may well be distinct classes, as in handwriting.
        if (other := spellings.setdefault(plain, name)) != name and len(name) > 1:
            raise InputError(f"{path} has both {other!r} and {name!r}: spell each class one way")
    return {as_typed(name): rows for name, rows in groups.items()}
