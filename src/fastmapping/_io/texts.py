"""Reads users' text files, and makes text safe to write to their spreadsheets."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from fastmapping.errors import InputError

# This matches a cell that a spreadsheet would take for a formula. A small negative whole number,
# such as a class -1, is harmless and does not match.
FORMULA = re.compile(r"['\s]*(?!-[1-9][0-9]{0,8}\Z)[=+@-]")


def read_text(path: Path, megabytes: int) -> str:
    """Read a text file in whichever common encoding it has.

    Args:
        path: The file to read.
        megabytes: The largest size that is accepted.

    Returns:
        The text, with its accents composed and with every line ending turned into a newline.

    Raises:
        InputError: The file is too large, or is not plain text.
    """
    check_file_size(path, megabytes)
    content = path.read_bytes()
    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None or content.startswith(b"{\\rtf"):
        raise InputError(
            f"{path} is not plain text: save it as UTF-8 text, or a table as CSV UTF-8"
        )
    return composed(content.decode(encoding, "replace")).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Put the file and the line before the message of any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def check_file_size(path: Path, megabytes: int) -> None:
    """Raise an `InputError` if the file is larger than the limit."""
    if path.stat().st_size > megabytes * 10**6:
        raise InputError(f"{path} is larger than the limit of {megabytes:,} MB")


def composed(text: str) -> str:
    """Join each accent and its letter into one character. Some systems store them apart."""
    return unicodedata.normalize("NFC", text)


def not_a_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Remove the apostrophe that `not_a_formula` added."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def natural_key(name: str) -> list[str | int]:
    """Return a key that sorts names as people number them, with 2.png before 10.png."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,18})", name))]
