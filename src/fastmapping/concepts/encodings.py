"""Reads a user's encodings, or says what is wrong with them."""

import zipfile
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from fastmapping.concepts import tables
from fastmapping.errors import InputError
from fastmapping.texts import read_text

MAX_TEXT_MEGABYTES = 1_000
USUAL_KEY, NAMES_KEY = "encodings", "names"
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
LABEL_HEADINGS = ("label", "labels", "class", "target")
PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".joblib")


class Encodings(NamedTuple):
    values: np.ndarray  # one row an input, one column a unit
    names: list[str] | None = None  # of the rows, if the file has them
    units: list[str] | None = None  # the columns' names, likewise

    def fitted_to(
        self, units: Sequence[str] | None, width: int, path: Path, of: Path
    ) -> np.ndarray:
        """The values of the file at `path`, with their columns as the file `of` has them."""
        if (found := self.values.shape[1]) != width:
            raise InputError(f"{path} has {found:,} units, but {of} has {width:,}")
        if units is None or self.units is None or set(units).isdisjoint(self.units):
            return self.values
        columns = {name: column for column, name in enumerate(self.units)}
        if missing := [name for name in units if name not in columns]:
            raise InputError(f"{path} has no column {missing[0]!r}, as {of} has")
        return self.values[:, [columns[name] for name in units]]


def read_encodings(path: Path, key: str | None = None) -> Encodings:
    """From .npy, .npz, .safetensors or a text table. `key` picks among several arrays."""
    suffix = path.suffix.lower()
    if path.is_dir():
        raise InputError(f"{path} is a folder: `fastmapping concepts encode` encodes its images")
    if suffix in PICKLES:
        raise InputError(f"{path} is a pickle, which is never loaded: save it with numpy.save")
    if suffix == ".npy":
        found = Encodings(tables.read_array(path))
    elif suffix == ".npz":
        found = _from_npz(path, key)
    elif suffix == ".safetensors":
        found = Encodings(_from_safetensors(path, key))
    else:
        found = _from_text(path)
    values = found.values
    if values.ndim != 2 or values.size == 0 or values.dtype.kind not in "biuf":
        raise InputError(
            f"{path} must hold numbers, one row an input and one column a unit, "
            f"not {values.dtype} of shape {values.shape}"
        )
    if not (finite := np.isfinite(values)).all():
        row, unit = np.unravel_index(finite.argmin(), values.shape)
        raise InputError(
            f"{path} holds NaN or infinity, first in row {row}, unit {unit} (counted from 0)"
        )
    return found


def _choose(path: Path, shapes: dict[str, tuple[int, ...]], key: str | None) -> str:
    """The array asked for, else the one named `encodings`, else the only table."""
    tables_in_it = [name for name, shape in shapes.items() if len(shape) > 1]
    if not key or len(shapes) == 1:
        key = tables_in_it[0] if len(tables_in_it) == 1 else USUAL_KEY
    if key not in shapes:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items()) or "nothing"
        raise InputError(f"{path} holds {listed}: choose the encodings with --key")
    tables.check_size(path, shapes[key])
    return key


def _from_npz(path: Path, key: str | None) -> Encodings:
    try:
        with zipfile.ZipFile(path) as archive:
            shapes = {
                name.removesuffix(".npy"): _shape(archive, name) for name in archive.namelist()
            }
        with np.load(path, allow_pickle=False) as arrays:
            values = arrays[_choose(path, shapes, key)]
            named = shapes.get(NAMES_KEY) == values.shape[:1]
            return Encodings(values, arrays[NAMES_KEY].astype(str).tolist() if named else None)
    except InputError:
        raise
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise tables.not_an_array(path, error) from error


def _shape(archive: zipfile.ZipFile, name: str) -> tuple[int, ...]:
    """From the header alone, so that a huge array is refused before it is unpacked."""
    with archive.open(name) as file:
        if np.lib.format.read_magic(file) == (1, 0):
            return np.lib.format.read_array_header_1_0(file)[0]
        return np.lib.format.read_array_header_2_0(file)[0]


def _from_safetensors(path: Path, key: str | None) -> np.ndarray:
    import ml_dtypes  # noqa: F401  teaches NumPy the bfloat16 of many models

    try:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            shapes = {name: tuple(file.get_slice(name).get_shape()) for name in names}
            values = file.get_tensor(_choose(path, shapes, key))
    except (SafetensorError, TypeError, AttributeError) as error:
        raise tables.not_an_array(path, error) from error
    return values.astype(np.float32) if values.dtype.kind == "V" else values


def _from_text(path: Path) -> Encodings:
    lines = tables.split_lines(path, read_text(path, MAX_TEXT_MEGABYTES))
    header: list[str] = []
    for line in lines:
        if _is_heading(line[1]):
            header = line[1]
            continue
        start = [line, *islice(lines, 1)]
        if not header and _ascend(line[1]) and not all(map(str.isdecimal, start[-1][1])):
            header = start.pop(0)[1]  # pandas' numbers for the columns that were kept
        if labels := [name for name in header if name.lower() in LABEL_HEADINGS]:
            raise InputError(f"{path} has a column {labels[0]!r}: labels need a file of their own")
        skipped = tables.has_spare_index(header)
        rows = ((number, cells[skipped:]) for number, cells in chain(start, lines))
        return _table(path, header[skipped:], rows)
    raise InputError(f"{path} holds no rows of numbers, one row an input and one column a unit")


def _is_heading(cells: list[str]) -> bool:
    """A title, names, or pandas' 0, 1, 2... in place of names."""
    numbers = [tables.number(cell) for cell in cells[1:] if cell]
    counting = [cell for cell in cells[not cells[0].isdecimal() :] if cell]
    if len(counting) > 2 - (not cells[0]) and tables.counts_up(counting):
        return True
    is_text = all(each is None for each in numbers)
    return is_text and tables.number(cells[0]) is None


def _ascend(cells: list[str]) -> bool:
    whole = len(cells) > 4 and all(map(str.isdecimal, cells))
    return whole and all(int(a) < int(b) for a, b in pairwise(cells))


def _table(path: Path, header: list[str], lines: Iterable[tables.Line]) -> Encodings:
    firsts: list[tuple[int, str]] = []
    rows: list[np.ndarray] = []
    for line, cells in lines:
        while not cells[-1] and len(cells) > len(_without_empty_end(header)):
            cells.pop()
        firsts.append((line, cells[0]))
        rows.append(_numbers(path, line, cells[1:]))
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} values, but line {firsts[0][0]} has "
                f"{len(rows[0]) + 1}"
            )
    names, values = [cell for _, cell in firsts], np.array(rows)
    if values.shape[1] and _are_row_names(names, _without_empty_end(header), values.shape[1]):
        if names[-1].lower().rstrip(":") in SUMMARIES:
            raise InputError(f"{path}, line {firsts[-1][0]}: remove the row named {names[-1]!r}")
        return Encodings(values, names, _units(header, values.shape[1]))
    column = [_numbers(path, line, [cell]) for line, cell in firsts]
    return Encodings(np.hstack([column, values]), None, _units(header, values.shape[1] + 1))


def _units(header: list[str], width: int) -> list[str] | None:
    """Not mere numbers, which pandas starts at 0 and R at 1."""
    names = _without_empty_end(header)[-width:]
    return names if len(set(names)) == width and not all(map(str.isdecimal, names)) else None


def _without_empty_end(cells: list[str]) -> list[str]:
    return cells[: max((n for n, cell in enumerate(cells, 1) if cell), default=0)]


def _are_row_names(column: list[str], header: list[str], other_columns: int) -> bool:
    if len(header) == other_columns > 1:  # R gives its row names no heading
        return True
    if len(header) > other_columns and tables.ROW_NAME.fullmatch(header[0].lower()):
        return True
    is_text = all(tables.number(c) is None and c.lower() not in tables.MISSING for c in column)
    if header and _ascend(column):  # ids under any heading
        return True
    return len(set(column)) == len(column) and (
        is_text or (len(column) > 2 and tables.counts_up(column))
    )


def _numbers(path: Path, line: int, cells: list[str]) -> np.ndarray:
    numbers = list(map(tables.number, cells))
    if None in numbers:
        cell = cells[numbers.index(None)]
        problem = f"a value is missing ({cell or 'empty'})"
        if cell.lower() not in tables.MISSING:
            problem = f"{cell!r} is not a number. Labels belong in a file of their own"
        raise InputError(f"{path}, line {line}: {problem}")
    return np.array(numbers, float)


def write_encodings(
    path: Path, values: np.ndarray, names: list[str], origin: dict[str, str]
) -> None:
    """As .npz or .npy, with the rows' names and how they were made, such as the model and layer."""
    from fastmapping.files import atomic

    arrays = {USUAL_KEY: values, NAMES_KEY: np.array(names), "origin": np.array([*origin.items()])}
    with atomic(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() == ".npz":
            np.savez(file, **arrays)
        else:
            for array in arrays.values():  # numpy.load returns the first
                np.save(file, array)
