"""Users' text, on its way in from their files and out to their spreadsheets."""

import unicodedata
import warnings
from pathlib import Path

import charset_normalizer

from fastmapping.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the last two are Excel's and PowerShell's
ANY_MESS = 99  # a table of numbers and symbols is text too


def read_text(path: Path, megabytes: int, is_prose: bool = False) -> str:
    if path.stat().st_size > megabytes * 10**6:
        raise InputError(f"{path} is larger than the limit of {megabytes:,} MB")
    readings = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=ANY_MESS)
    # By our order and not by its guess, which at times takes sound UTF-8 for Windows text.
    found = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if found is None or "\0" in (text := str(found)) or text.startswith("{\\rtf"):
        raise InputError(
            f"{path} is not plain text: save it as UTF-8 text, or a table as CSV UTF-8"
        )
    if is_prose and found.encoding == "cp1252":
        guess = f"{path} is not UTF-8, and was read as Western European text: check its accents"
        warnings.warn(guess, stacklevel=1)
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def not_a_formula(cell: str) -> str:
    """With a leading apostrophe where a spreadsheet would otherwise run it."""
    is_risky = cell.lstrip().startswith(("=", "+", "-", "@")) and not cell[1:].isdecimal()
    return "'" * is_risky + cell


def as_typed(cell: str) -> str:
    """Undoes `not_a_formula`."""
    typed = cell.removeprefix("'")
    return typed if not_a_formula(typed) != typed else cell
