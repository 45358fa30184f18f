"""What a paper tells `verify`, `record` and `compare` about its own results."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping.claims.verdicts import FAILED, PASSED
from fastmapping.errors import InputError

ROUNDING = 0.01  # by how much a claim may differ when everything behind it is seeded


@dataclass
class Comparison:
    """How a run compares with the recorded one."""

    run: Path
    expected: Path
    agreed: int = 0
    differences: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def check(self, name: str, value: float, lowest: float, highest: float) -> None:
        if lowest <= value <= highest or (np.isnan(value) and np.isnan(lowest)):
            self.agreed += 1
        else:
            self.differences.append(f"{name}: {value:.4g}, expected {lowest:.4g} to {highest:.4g}")

    def check_verdict(self, now: Any, was: Any, is_firm: bool = True) -> None:
        """A changed verdict is a difference if it `is_firm` or is the opposite one."""
        verdicts = {now.verdict, was.verdict}
        is_firm = is_firm or bool(verdicts & {*PASSED} and verdicts & {*FAILED})
        if now.verdict != was.verdict:
            change = f"{was.id}: verdict is '{now.verdict}', and was '{was.verdict}'"
            (self.differences if is_firm else self.notes).append(change)

    def __str__(self) -> str:
        groups = {"Not run": self.not_run, "Notes": self.notes, "Differences": self.differences}
        lists = [f"{title}:\n  " + "\n  ".join(lines) for title, lines in groups.items() if lines]
        total = f"{self.agreed} agree, {len(self.differences)} differ, {len(self.not_run)} not run."
        if self.notes:  # a changed verdict may be among them
            total += " Read the notes too."
        return "\n".join([*lists, total])


class Checks:
    """By default a paper has only its claims, and they must come out the same."""

    kept: tuple[str, ...] = ()  # patterns of the further tables that `record` keeps

    def check_comparable(self, ours: dict[str, Any], theirs: dict[str, Any]) -> None:
        """Raise `InputError` if runs with these two sets of settings cannot be compared."""

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        """Compare two rows of claims.csv, neither of which is `not run`."""
        comparison.check(was.id, now.ours, was.ours - ROUNDING, was.ours + ROUNDING)
        comparison.check_verdict(now, was)

    def compare_tables(self, comparison: Comparison) -> None:
        """Compare whatever else the record holds."""

    def files_to_record(self, run: Path) -> list[str]:
        """The patterns of the run's files that are recorded as they are."""
        return [*self.kept]

    def tables_to_record(self, run: Path, more_seeds: list[Path]) -> dict[str, pd.DataFrame]:
        """Further tables for the record, by their paths in it."""
        return {}

    def numbers(self, run: Path, current: set[str]) -> dict[str, float]:
        """Further numbers for `compare`, by name. `current` has the files that may be read."""
        return {}


def existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is missing: is {path.parent} a finished run?")
    return path


def read_result(path: Path, columns: list[str]) -> pd.DataFrame:
    """Those columns of one of a run's tables."""
    numbers = dict.fromkeys(("ours", "low", "high", "accuracy"), float)
    existing(path)
    try:
        return pd.read_csv(path, usecols=columns, dtype=numbers)
    except ValueError as error:
        raise InputError(f"{path} is not a table that the workflow wrote: {error}") from error
