"""What users' files of encodings and of labels share: arrays, and text split into cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from fastmapping.errors import InputError

MAX_VALUES = 2**29
SEPARATORS = "\t;|,"  # the comma last, since it may be a decimal mark
MISSING = {"", "na", "nan", "n/a", "#n/a", "<na>", "null"}
# Headings that pandas, R and people give to a column of row names.
ROW_NAME = re.compile(
    r"unnamed: 0|\.\.\.1|.*[ _.]id|(row|file|image|frame)?[ _.]?(idx?|index|names?|path)?"
)

Line = tuple[int, list[str]]  # its number in the file, and its cells


def read_array(path: Path) -> np.ndarray:
    """From .npy, mapped and not copied."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise not_an_array(path, error) from error
    check_size(path, array.shape)
    return np.asarray(array)


def not_an_array(path: Path, error: Exception) -> InputError:
    if "object" in str(error).lower():
        return InputError(f"{path} holds pickled objects, which are never loaded")
    return InputError(f"{path} is not a whole {path.suffix} file ({error})")


def check_size(path: Path, shape: Sequence[int]) -> None:
    if (values := np.prod(shape, dtype=float)) > MAX_VALUES:
        raise InputError(f"{path} has {values:,.0f} values; the limit is {MAX_VALUES:,}")


def split_lines(path: Path, text: str) -> Iterator[Line]:
    """The lines that are not empty."""
    if not text.strip():
        raise InputError(f"{path} is empty")
    # The last row decides, since the first may be a title.
    last = re.sub(r'"[^"]*"', "0", text[-1_000_000:].rstrip("\n ").rpartition("\n")[2])
    separator = next((each for each in SEPARATORS if each in last), ",")
    words = last.split()
    if separator not in last and len(words) > 1 and all(map(_is_value, words)):
        separator = " "  # as numpy.savetxt and R's write.table write
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                if separator == " " and cells[0] == "#":  # savetxt's mark on a header
                    del cells[0]
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma; None if the cell is no number."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}.get(cell.lower())


def counts_up(cells: list[str]) -> bool:
    """0, 1, 2... as pandas numbers rows and columns, or 1, 2, 3... as R does."""
    return cells[0] in ("0", "1") and all(c == str(n) for n, c in enumerate(cells, int(cells[0])))


def has_spare_index(header: list[str]) -> bool:
    """pandas' unnamed index, before a column that names the rows."""
    return (
        len(header) > 2
        and not header[0]
        and bool(header[1] and ROW_NAME.fullmatch(header[1].lower()))
    )


def _is_value(word: str) -> bool:
    return number(word) is not None
