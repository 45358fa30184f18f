"""Reads every kind of table that users bring. docs/your-files.md states the rules."""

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
SEPARATORS = "\t;|,"  # The comma comes last, because it may be a decimal mark.
FIRST_LINES = 100  # The separator and the header are looked for in this many lines.
CLEAR_COUNT = 8  # If this many cells count 0, 1, 2 and so on, they cannot be activations.
MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null"}
# We do not read these formats. The error says how to convert each.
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
    """Read the cells of a CSV, TSV, Excel or Parquet file as text.

    Args:
        path: The file to read.
        megabytes: The largest size that is accepted.
        heading: A column name that the header must have, in any letter case.
        rows: The number of rows to expect. It settles whether the first lines are titles.

    Returns:
        The cells, indexed by their line in the file. Titles, empty rows and empty columns are left
        out. A column with no heading is named "".

    Raises:
        InputError: The file is not a table that we can read, or could be read in two ways.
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
        header = ["", *header[:-1]]  # R writes no heading above its row names.
    elif len(header) > 1 and not any(header[1:]):
        header[0] = ""  # A line with only its first cell filled is a title.
    table = pd.DataFrame(cells, lines[start:] + 1, [*map(as_typed, header)], dtype=object)
    return table.loc[:, (table.columns != "") | (cells != "").any(axis=0)]


def number(cell: str) -> float | None:
    """Return the number in a cell, or None if it holds no number.

    A decimal comma is accepted. The words true and yes give 1, and false and no give 0.
    """
    try:
        return None if "_" in cell else float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return WORDS.get(cell.lower())


def read_numbers(path: Path, table: pd.DataFrame) -> np.ndarray:
    """Convert every cell to a number, or raise an error that names the line and column."""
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
    """Split a text table into a grid of cells."""
    unquoted = io.StringIO(re.sub(r'"[^"]*"', "0", text[:10_000_000]))
    lines = [*islice(filter(str.strip, unquoted), FIRST_LINES)]
    if not lines:
        raise InputError(f"{path} is empty")
    separator = _separator(lines)
    if separator == " ":
        # numpy.savetxt puts # before both titles and headers. We take such a line for the header if
        # it has one word for each column, and drop it otherwise.
        text = re.sub(rf"(?m)^#(?:((?: +\S+){{{len(lines[-1].split())}}}) *$|.*)", r"\1", text)
    width = 1 + max(line.count(separator) for line in lines)
    if width * text.count("\n") > MAX_CELLS:
        raise InputError(f"{path} has more than the limit of {MAX_CELLS:,} cells")
    try:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if separator == " " else separator,
            names=range(width + 1),  # The extra column allows for a separator at the end of a line.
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
    """Choose the separator that splits the most lines into equally many cells.

    A separator is considered only if most lines hold it.
    """

    def equal_lines(separator: str) -> int:
        counts = [count for line in lines if (count := line.count(separator))]
        return max(Counter(counts).values()) if 2 * len(counts) > len(lines) else 0

    if equal_lines(best := max(SEPARATORS, key=equal_lines)):
        return best
    words = lines[-1].split()
    return " " if len(words) > 1 and None not in map(number, words) else ","


def _sheet(path: Path) -> np.ndarray:
    """Read an Excel or Parquet file as a grid of text."""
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
    except Exception as error:  # These libraries raise many kinds of error.
        raise InputError(f"{path} could not be read: {error}") from error
    if len(grids) != 1:
        raise InputError(f"{path} must have one sheet with cells, not {len(grids)}")
    (grid,) = grids.values()
    return np.frompyfunc(lambda cell: composed(str(cell)), 1, 1)(np.where(pd.isna(grid), "", grid))


def _spread(column: pd.Series) -> pd.Series | pd.DataFrame:
    """Turn a column of vectors into a column for each unit. Embeddings are often stored so."""
    if column.empty or not isinstance(column.iloc[0], np.ndarray):
        return column
    return pd.DataFrame(column.tolist(), column.index).add_prefix(f"{column.name}_")


def _below_heading(path: Path, cells: np.ndarray, heading: str) -> int:
    """Return the first row of data, which follows the line that has this heading."""
    for start, line in enumerate(cells[:FIRST_LINES], start=1):
        if heading in map(str.lower, line):
            return start
    raise InputError(f"{path} has no header with a column {heading!r}")


def _first_data(path: Path, cells: np.ndarray, rows: int | None) -> int:
    """Return the first row that holds a number, or a text that recurs in its column."""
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
    # The first rows may belong to classes that occur only once, and so look like titles.
    return min(start, max(len(cells) - rows, 1)) if rows else start


def _numbers_the_columns(
    path: Path, above: np.ndarray, line: np.ndarray, below: np.ndarray
) -> bool:
    """Say whether the line is a header of numbers, as pandas gives to unnamed columns.

    `above` is the line before it. That line may group the columns, and then the numbers may repeat
    from one group to the next.
    """
    places = [n for n, cell in enumerate(line) if number(cell) is not None]
    names, under = line[places], below[:FIRST_LINES, places]
    # A merged cell has its text in its first column only, so we copy it to the right.
    groups = np.array([*accumulate(above, lambda left, cell: cell or left)])
    if len(set(zip(groups[places], names, strict=True))) < len(names):
        return False
    if _is_a_scale(names) and not any(map(_is_a_scale, under[:1])):
        return True
    if not all(map(str.isdecimal, names)):
        return False
    # An empty first cell is the corner above an index column.
    if places[0] and not line[0] and len(below) and below[0, 0]:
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
    """Say whether the cells go in even steps, as times do and activations do not."""
    steps = np.diff(np.array([*map(number, cells)], float))
    return len(cells) >= CLEAR_COUNT and steps[0] != 0 and np.allclose(steps, steps[0], 0.01, 0)
