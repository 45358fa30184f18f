"""Holds an export or a roster as it is on disk, with whatever a lab has added to it."""

import codecs
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from fastmapping._io.files import atomic
from fastmapping._io.texts import not_a_formula, read_text
from fastmapping.errors import InputError
from fastmapping.experiment.reading import MAX_MEGABYTES, column_name, sitting

Row = dict[str, str]
# A sitting is one participant in one experiment. It holds the experiment and the pseudonym, as
# `plain` spells them.
Sitting = tuple[str, str]


@dataclass(frozen=True)
class Sheet:
    """The content of an export or a roster.

    Each cell is as it stands in the file. So a cell that looks like a formula still has the
    apostrophe that protects it.
    """

    # The key of one of our columns is its name. The key of a lab's column is its position.
    headings: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    titles: str = ""  # These are the lines above the header.

    @classmethod
    def from_database(cls, table: pd.DataFrame) -> "Sheet":
        """Make a sheet from one of our tables, and protect any cell that looks like a formula."""
        rows = table.astype(str).map(not_a_formula).to_dict("records")
        return cls({name: name for name in table.columns}, rows)

    @classmethod
    def from_file(cls, path: Path, cells: pd.DataFrame, ours: Collection[str]) -> "Sheet":
        """Make a sheet from the `cells` that were read from `path`. `ours` names our columns."""
        headings: dict[str, str] = {}
        for place, heading in enumerate(cells.columns):
            name = column_name(heading)
            is_ours = name in ours and name not in headings
            headings |= {name: name} if is_ours else {str(place): heading}
        rows = [dict(zip(headings, row, strict=True)) for row in cells.to_numpy()]
        return cls(headings, rows, _titles(path, [name for name in ours if name in headings]))

    def without(self, sittings: Collection[Sitting]) -> "Sheet":
        """Return a copy that lacks the rows of these sittings."""
        return replace(self, rows=[row for row in self.rows if sitting(row) not in sittings])

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=list(self.headings), dtype=object).fillna("")

    def write(self, path: Path, mode: int = 0o666) -> None:
        """Write the sheet as CSV. `mode` gives the permissions if the file is new."""
        header = [*map(not_a_formula, self.headings.values())]
        # Without the byte-order mark, Excel garbles a comment's accents.
        with atomic(path, mode) as scratch, scratch.open("w", encoding="utf-8-sig") as file:
            file.write(self.titles)
            self.table().to_csv(file, header=header, index=False, lineterminator="\n")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_unicode(path: Path) -> None:
    """Refuse a file that is neither UTF-8 nor UTF-16.

    We could only guess its code page, and rewriting the file would make a wrong guess permanent.
    """
    content = path.read_bytes()
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_utf16 and content.decode(errors="replace").encode() != content:
        raise InputError(
            f'{path} does not say how its accents are encoded, so save it as "CSV UTF-8"'
        )


def _titles(path: Path, names: list[str]) -> str:
    """Return the lines above the header, which is the first line that has all of these names."""
    header = re.compile("".join(f"(?=.*{name.replace('_', '.')})" for name in names), re.I)
    lines = read_text(path, MAX_MEGABYTES).splitlines(keepends=True)
    above = takewhile(lambda line: not header.match(line), lines)
    # Excel's `sep=` line is dropped, because we write the file with commas.
    return "".join(line for line in above if not line.lower().startswith("sep="))
