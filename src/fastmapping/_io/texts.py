"""Users' text, on its way in from their files and out to their spreadsheets."""

import re
import unicodedata
from pathlib import Path

import chardet

from fastmapping.errors import InputError

# A small negative whole number, such as a class -1, is harmless and stays a number.
FORMULA = re.compile(r"'*\s*(?!-[1-9][0-9]{0,8}\Z)[=+@-]")


def read_text(path: Path, megabytes: int) -> str:
    """The file's text, with accents composed and every line ended by a newline."""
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


def check_file_size(path: Path, megabytes: int) -> None:
    if path.stat().st_size > megabytes * 10**6:
        raise InputError(f"{path} is larger than the limit of {megabytes:,} MB")


def composed(text: str) -> str:
    """With each accent and its letter as one character, however a system stored them."""
    return unicodedata.normalize("NFC", text)


def not_a_formula(cell: str) -> str:
    """With a leading apostrophe where a spreadsheet would otherwise run it."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `not_a_formula`."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def natural_key(name: str) -> list[str | int]:
    """Sorts names as people number them, with 2.png before 10.png."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]{1,18})", name))]
