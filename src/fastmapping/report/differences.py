"""What differs between two runs: settings, verdicts, numbers and figures."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._io.files import file_hash
from fastmapping._runtime.current import current_results
from fastmapping._runtime.settings import flattened, read_yaml
from fastmapping.report.checks import Checks, existing, read_result
from fastmapping.report.verify import PLACES

CLAIM_TABLES = ("claims.csv", "claims-published.csv")
MOST_NUMBERS_PRINTED, WIDEST_CELL = 30, 70


@dataclass(frozen=True)
class Results:
    """What one run has from its last settings. It need not be a whole run."""

    folder: Path
    settings: dict[str, Any]
    verdicts: dict[str, str]
    numbers: dict[str, float]
    figures: dict[str, str]  # the hash of each, by its path in the folder

    @classmethod
    def read(cls, folder: Path, checks: Collection[Checks]) -> "Results":
        settings = flattened(read_yaml(existing(folder / "config.yaml")))
        current, verdicts, numbers = current_results(folder), {}, dict[str, float]()
        for each in checks:
            numbers |= each.numbers(folder, current)
        for name in [name for name in CLAIM_TABLES if name in current][:1]:
            claims = read_result(folder / name, ["id", "ours", "verdict"]).set_index("id")
            verdicts, numbers = claims.verdict.to_dict(), numbers | claims.ours.dropna().to_dict()
        figures = {n: file_hash(folder / n) for n in sorted(current) if n.endswith(".png")}
        settings = {key: value for key, value in settings.items() if key not in PLACES}
        return cls(folder, settings, verdicts, numbers, figures)


@dataclass(frozen=True)
class Differences:
    """Each table has the columns `first` and `second`. The numbers are largest change first."""

    first: Results
    second: Results

    @property
    def settings(self) -> pd.DataFrame:
        keys = dict.fromkeys([*self.first.settings, *self.second.settings])
        shown = (
            {key: str(run.settings.get(key, "(not set)")) for key in keys}
            for run in (self.first, self.second)
        )
        return _differing(*shown)

    @property
    def verdicts(self) -> pd.DataFrame:
        return _differing(self.first.verdicts, self.second.verdicts)

    @property
    def numbers(self) -> pd.DataFrame:
        table = _differing(self.first.numbers, self.second.numbers).astype(float)
        table["change"] = table["second"] - table["first"]
        return table.sort_values("change", key=abs, ascending=False, kind="stable")

    @property
    def figures(self) -> list[str]:
        return list(_differing(self.first.figures, self.second.figures).index)

    def describe(self, every_number: bool) -> str:
        """The differences as text."""
        numbers, blocks = (
            self.numbers,
            [f"first:  {self.first.folder}\nsecond: {self.second.folder}"],
        )
        shown = numbers if every_number else numbers[:MOST_NUMBERS_PRINTED]
        blocks.append(_block(f"Settings that differ: {len(self.settings)}", self.settings))
        for name, table, count in (
            ("verdicts", self.verdicts, len(self.verdicts)),
            ("numbers", shown, len(numbers)),
        ):
            ours, theirs = (getattr(run, name).keys() for run in (self.first, self.second))
            title = f"{name.capitalize()} that differ: {count} of {len(ours & theirs)}"
            if alone := len(ours ^ theirs):
                title += f" ({alone} more are in one run only)"
            blocks.append(_block(title, table))
        if len(shown) < len(numbers):
            blocks[-1] += f"\nThese are the {len(shown)} largest changes. --all lists every one."
        blocks.append("\n".join([f"Figures that differ: {len(self.figures)}", *self.figures]))
        return "\n\n".join(blocks)


def _differing(first: dict[str, Any], second: dict[str, Any]) -> pd.DataFrame:
    rows = {key: (value, second[key]) for key, value in first.items() if key in second}
    changed = {key: pair for key, pair in rows.items() if pair[0] != pair[1]}
    return pd.DataFrame.from_dict(changed, "index", columns=["first", "second"])


def _block(title: str, table: pd.DataFrame) -> str:
    shown = table.to_string(float_format="{:.4g}".format, max_colwidth=WIDEST_CELL)
    return f"{title}\n{shown}" if len(table) else title
