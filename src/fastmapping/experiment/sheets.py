"""An export or a roster as it lies on disk, with whatever a lab has added to it."""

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
from fastmapping.experiment.reading import MAX_MEGABYTES, column_name, plain

Row = dict[str, str]
Sitting = tuple[str, str]  # an experiment and a pseudonym, in plain spelling


@dataclass(frozen=True)
class Sheet:
    """Its cells are as they stand in the file, with their apostrophes."""

    headings: dict[str, str] = field(default_factory=dict)  # ours by name, the lab's by place
    rows: list[Row] = field(default_factory=list)
    titles: str = ""  # the lines above the header

    @classmethod
    def from_database(cls, table: pd.DataFrame) -> "Sheet":
        rows = table.astype(str).map(not_a_formula).to_dict("records")
        return cls({name: name for name in table.columns}, rows)

    @classmethod
    def from_file(cls, path: Path, cells: pd.DataFrame, ours: Collection[str]) -> "Sheet":
        """`cells` is the table in that file, and `ours` names the columns that we write."""
        headings: dict[str, str] = {}
        for place, heading in enumerate(cells.columns):
            name = column_name(heading)
            is_ours = name in ours and name not in headings
            headings |= {name: name} if is_ours else {str(place): heading}
        rows = [dict(zip(headings, row, strict=True)) for row in cells.to_numpy()]
        return cls(headings, rows, _titles(path, [name for name in ours if name in headings]))

    def without(self, sittings: Collection[Sitting]) -> "Sheet":
        return replace(self, rows=[row for row in self.rows if sitting(row) not in sittings])

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=list(self.headings), dtype=object).fillna("")

    def write(self, path: Path, mode: int = 0o666) -> None:
        header = [*map(not_a_formula, self.headings.values())]
        # Without the byte-order mark, Excel garbles a comment's accents.
        with atomic(path, mode) as scratch, scratch.open("w", encoding="utf-8-sig") as file:
            file.write(self.titles)
            self.table().to_csv(file, header=header, index=False, lineterminator="\n")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_unicode(path: Path) -> None:
    """A code page is only guessed, and rewriting the file would make a wrong guess permanent."""
    content = path.read_bytes()
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_utf16 and content.decode(errors="replace").encode() != content:
        raise InputError(
            f'{path} does not say how its accents are encoded, so save it as "CSV UTF-8"'
        )


def sitting(row: Row) -> Sitting:
    return plain(row["experiment"]), plain(row["participant"])


def _titles(path: Path, names: list[str]) -> str:
    header = re.compile("".join(f"(?=.*{name.replace('_', '.')})" for name in names), re.I)
    lines = read_text(path, MAX_MEGABYTES).splitlines(keepends=True)
    above = takewhile(lambda line: not header.match(line), lines)
    # Excel's hint at another separator would be wrong in a file with commas.
    return "".join(line for line in above if not line.lower().startswith("sep="))
