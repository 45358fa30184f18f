"""The one reader of users' tables. docs/your-files.md states its rules."""

import io
import re
from collections import Counter
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.texts import as_typed, check_file_size, composed, read_text
from fastmapping.errors import InputError

MAX_CELLS = 200_000_000
SEPARATORS = "\t;|,"  # the comma last, since it may be a decimal mark
FIRST_LINES = 100  # among which the separator and the header are looked for
CLEAR_COUNT = 8  # so many cells that count 0, 1, 2... are no activations
MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null"}
# Files that we do not read, and what converts them.
OTHER_FORMATS = {
    (".pt", ".pth", ".pkl", ".pickle", ".joblib"): "a pickle, which is never loaded: save it with "
    "numpy.save",
    (".mat",): 'a MATLAB file: convert it with numpy.save("x.npy", scipy.io.loadmat(FILE)[NAME])',
    (".h5", ".hdf5"): 'an HDF5 file: convert it with numpy.save("x.npy", h5py.File(FILE)[NAME])',
    (".xls", ".ods", ".numbers"): "a spreadsheet of another kind: save it as .xlsx or CSV",
    (".gz", ".bz2", ".xz", ".zst", ".zip"): "compressed: unpack it first",
}
WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
GROUPED = re.compile(r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2},[0-9]{3}")


def read_table(
    path: Path, megabytes: int, heading: str | None = None, rows: int | None = None
) -> pd.DataFrame:
    """A CSV, TSV, Excel or Parquet file's cells as text, indexed by their line in the file.

    Titles, empty rows and empty columns are left out. A column with no heading is named "".
    `heading` is a column name that the header must have, in any letter case. `rows` is the number
    of rows to expect, which settles whether the first ones are titles.
    """
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a table")
    for suffixes, kind in OTHER_FORMATS.items():
        if path.suffix.lower() in suffixes:
            raise InputError(f"{path} is {kind}")
    check_file_size(path, megabytes)
    is_text = path.suffix.lower() not in (".xlsx", ".parquet")
    grid = _split(path, read_text(path, megabytes)) if is_text else _sheet(path)
    cells = np.frompyfunc(str.strip, 1, 1)(grid)
    filled = cells != ""
    if not filled.any():
        raise InputError(f"{path} is empty")
    lines, columns = np.flatnonzero(filled.any(axis=1)), filled.any(axis=0)
    cells = cells[np.ix_(lines, columns)]
    if heading:
        start = _below_heading(path, cells, heading)
    else:
        start = 1 if path.suffix.lower() == ".parquet" else _first_data(path, cells, rows)
    header, cells = list(cells[start - 1]) if start else [""] * columns.sum(), cells[start:]
    is_whole = len(cells) > 1 and all(cells[:, -1]) and len(set(cells[:, 0])) == len(cells)
    is_short = is_whole and len(header) > 1 and all(header[:-1]) and not header[-1]
    if is_short and (cells[0, 0].isdecimal() or number(cells[0, -1]) is not None):
        header = ["", *header[:-1]]  # R gives its row names no heading
    elif len(header) > 1 and not any(header[1:]):
        header[0] = ""  # a title
    table = pd.DataFrame(cells, lines[start:] + 1, [*map(as_typed, header)], dtype=object)
    return table.loc[:, (table.columns != "") | (cells != "").any(axis=0)]


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma, or a word for true or false. Otherwise None."""
    try:
        return None if "_" in cell else float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return WORDS.get(cell.lower())


def read_numbers(path: Path, table: pd.DataFrame) -> np.ndarray:
    """Every cell as a number, or an error that names the line and the column."""
    cells = table.to_numpy()
    with suppress(ValueError):
        return cells.astype(float)
    values = np.frompyfunc(number, 1, 1)(cells)
    for row, column in np.argwhere(values == None)[:1]:  # noqa: E711  cell by cell
        cell, name = cells[row, column], table.columns[column] or f"column {column + 1}"
        problem = (
            "a value is missing" if cell.lower() in MISSING else f"{cell[:40]!r} is not a number"
        )
        raise InputError(f"{path}, line {table.index[row]}: {problem}, in {name}")
    commas = [cell for cell in cells.flat if "," in cell]
    if commas and (all(map(GROUPED.fullmatch, commas)) or any("." in c for c in cells.flat)):
        line = table.index[(cells == commas[0]).any(axis=1)][0]
        raise InputError(
            f"{path}, line {line}: the comma in {commas[0]!r} may mark decimals or thousands. "
            "Save the numbers with decimal points, and with no mark for thousands"
        )
    return values.astype(float)


def _split(path: Path, text: str) -> np.ndarray:
    unquoted = io.StringIO(re.sub(r'"[^"]*"', "0", text[:10_000_000]))
    lines = [*islice(filter(str.strip, unquoted), FIRST_LINES)]
    if not lines:
        raise InputError(f"{path} is empty")
    separator = _separator(lines)
    if separator == " ":
        # numpy.savetxt puts # before a title, and before a header, which has a word a column.
        text = re.sub(rf"(?m)^#(?:((?: +\S+){{{len(lines[-1].split())}}}) *$|.*)", r"\1", text)
    width = 1 + max(line.count(separator) for line in lines)
    if width * text.count("\n") > MAX_CELLS:
        raise InputError(f"{path} has more than the limit of {MAX_CELLS:,} cells")
    try:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if separator == " " else separator,
            names=range(width + 1),  # with room for a separator at the end of a line
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        ).to_numpy()
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(f"{path} is not a regular table: {cause}") from None


def _separator(lines: list[str]) -> str:
    """Of those that most lines hold, the one that splits the most lines equally."""

    def equal_lines(separator: str) -> int:
        counts = [count for line in lines if (count := line.count(separator))]
        return max(Counter(counts).values()) if 2 * len(counts) > len(lines) else 0

    if equal_lines(best := max(SEPARATORS, key=equal_lines)):
        return best
    words = lines[-1].split()
    return " " if len(words) > 1 and None not in map(number, words) else ","


def _sheet(path: Path) -> np.ndarray:
    try:
        if path.suffix.lower() == ".xlsx":
            sheets = pd.read_excel(path, None, header=None, dtype=object, keep_default_na=False)
            grids = {name: sheet.to_numpy() for name, sheet in sheets.items() if sheet.size}
        else:
            table = pd.concat([_spread(c) for _, c in pd.read_parquet(path).items()], axis=1)
            index = table.index.to_frame().to_numpy(object)
            header = [*(name or "" for name in table.index.names), *table.columns]
            grids = {"": np.vstack([np.array(header, object), np.c_[index, table.astype(object)]])}
    except ImportError as error:
        raise InputError(
            f"{path} needs `pip install '.[tables]'` in fastmapping's folder"
        ) from error
    except Exception as error:  # these libraries raise many kinds
        raise InputError(f"{path} could not be read: {error}") from error
    if len(grids) != 1:
        raise InputError(f"{path} must have one sheet with cells, not {len(grids)}")
    (grid,) = grids.values()
    return np.frompyfunc(lambda cell: composed(str(cell)), 1, 1)(np.where(pd.isna(grid), "", grid))


def _spread(column: pd.Series) -> pd.Series | pd.DataFrame:
    """A column of vectors, as embeddings are often stored, becomes a column for each unit."""
    if column.empty or not isinstance(column.iloc[0], np.ndarray):
        return column
    return pd.DataFrame(column.tolist(), column.index).add_prefix(f"{column.name}_")


def _below_heading(path: Path, cells: np.ndarray, heading: str) -> int:
    for start, line in enumerate(cells[:FIRST_LINES], start=1):
        if heading in map(str.lower, line):
            return start
    raise InputError(f"{path} has no header with a column {heading!r}")


def _first_data(path: Path, cells: np.ndarray, rows: int | None) -> int:
    """Data starts at the first line with a number, or with a text that recurs in its column."""
    for start, line in enumerate(cells[:FIRST_LINES]):
        if any(number(cell) is not None for cell in line):
            above = cells[start - 1] if start else np.full(len(line), "")
            is_header = all(above[1:]) and len(set(above)) == len(line) > 1
            if not is_header:
                start += _numbers_the_columns(path, above, line, cells[start + 1 :])
            break
        if ((cells[start + 1 :] == line) & (line != "")).any():
            break
    else:
        return 1
    # The first rows may be of classes that occur once.
    return min(start, max(len(cells) - rows, 1)) if rows else start


def _numbers_the_columns(
    path: Path, above: np.ndarray, line: np.ndarray, below: np.ndarray
) -> bool:
    """Whether the line is a header of numbers, as pandas gives to columns with no names.

    `above` is the line before. It may group the columns, and then the numbers may repeat.
    """
    places = [n for n, cell in enumerate(line) if number(cell) is not None]
    names, under = line[places], below[:FIRST_LINES, places]
    groups = np.array([*accumulate(above, lambda left, cell: cell or left)])  # of merged cells
    if len(set(zip(groups[places], names, strict=True))) < len(names):
        return False
    if _is_a_scale(names) and not any(map(_is_a_scale, under[:1])):
        return True
    if not all(map(str.isdecimal, names)):
        return False
    if places[0] and not line[0] and len(below) and below[0, 0]:  # the corner above the index
        return True
    whole = [cell for cell in under.flat if cell.lstrip("-").isdecimal()]
    # A spreadsheet writes a silent unit as 0, not 0.0.
    if len(whole) < under.size and set(whole) <= ({"0"} if len(names) > 2 else set()):
        return len(names) > 1 or names[0] == "0"
    counts_up = len(names) > 2 and int(names[0]) < 2 and (np.diff(names.astype(float)) == 1).all()
    if counts_up and len(names) < CLEAR_COUNT:
        raise InputError(
            f"{path} starts with {', '.join(names)}, which may be a header or a row of data: "
            "put a header of names, such as u0, u1, in its place or above it"
        )
    return bool(counts_up)


def _is_a_scale(cells: np.ndarray) -> bool:
    """Whether they go in even steps, as times or wavelengths do and activations do not."""
    steps = np.diff(np.array([*map(number, cells)], float))
    return len(cells) >= CLEAR_COUNT and steps[0] != 0 and np.allclose(steps, steps[0], 0.01, 0)
