"""What a paper tells `verify`, `record`, `check` and `compare` about its own results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from fastmapping.claims.definitions import PUBLISHED
from fastmapping.claims.measures import judge_measures
from fastmapping.claims.verdicts import FAILED, PASSED
from fastmapping.errors import InputError
from fastmapping.report.findings import Finding

ROUNDING = 0.01  # by how much a claim may differ when everything behind it is seeded
NETWORKS = "models"  # the folder of the shipped networks, beside the recorded runs
LEFT_OUT = "left-out.txt"  # in a brief record, the names of the figures and the report
DIFFERS, INCOMPLETE = 1, 3  # as exit statuses; 2 stands for bad input

Recomputation = Callable[[], list[Finding]]  # it runs in another process


class Record(NamedTuple):
    """A recorded run."""

    folder: Path
    settings: dict[str, Any]
    networks: Path | None  # the folder of the shipped networks, if they come from this run


@dataclass
class Comparison:
    """How a run compares with the recorded one."""

    run: Path
    expected: Path
    agreed: int = 0
    differences: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)  # for lack of the authors' data
    shifted: list[str] = field(default_factory=list)  # verdicts that another seed may change so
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
            (self.differences if is_firm else self.shifted).append(change)

    @property
    def status(self) -> int:
        return DIFFERS if self.differences else INCOMPLETE if self.not_run else 0

    def __str__(self) -> str:
        groups = {"Not run": self.not_run, "Notes": self.notes}
        groups |= {"Verdicts that changed, as they may with another seed": self.shifted}
        groups |= {"Differences": self.differences}
        lists = [f"{title}:\n  " + "\n  ".join(lines) for title, lines in groups.items() if lines]
        total = f"{self.agreed} agree, {len(self.differences)} differ, {len(self.not_run)} not run."
        if self.shifted:
            total += (
                f" Verdicts that changed without contradicting the record: {len(self.shifted)}."
            )
        outcomes = {0: "The run has passed.", DIFFERS: "The run has failed."}
        outcomes[INCOMPLETE] = "The run is incomplete, since it lacks the authors' data."
        return "\n".join([*lists, total, outcomes[self.status]])


@dataclass(frozen=True)
class Checks:
    """By default a paper has only its claims, and they must come out the same."""

    paper: str
    home: Path  # the paper's folder
    sources: tuple[str, ...]  # of its claims, beside the authors' data

    kept: ClassVar[tuple[str, ...]] = ()  # patterns of the further files that `record` keeps
    free_settings: ClassVar[tuple[str, ...]] = ()  # in which a run may differ from its record

    def judge(self, run: Path, settings: dict[str, Any], claims: Path) -> None:
        """Write the verdicts that the tables of a run or a record give, as `Paper.judging` does."""
        definitions, measures = self.home / "claims.yaml", existing(run / self.measures)
        sources, smoke = [PUBLISHED, *self.sources], settings["preset"] == "smoke"
        judge_measures(self.paper, definitions, sources, measures, smoke, claims)

    @property
    def measures(self) -> str:
        return f"tables/{self.paper}/measures.csv"

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        """Compare two rows of claims.csv, neither of which is `not run`."""
        comparison.check(was.id, now.ours, was.ours - ROUNDING, was.ours + ROUNDING)
        comparison.check_verdict(now, was)

    def compare_tables(self, comparison: Comparison) -> None:
        """Compare whatever else the record holds."""

    def files_to_record(self, run: Path) -> list[str]:
        """The patterns of the run's files that are recorded as they are."""
        return [self.measures, *self.kept]

    def made_for_record(
        self, run: Path, settings: dict[str, Any], more_seeds: list[Path]
    ) -> dict[str, bytes]:
        """Further files for the record, by their paths in it."""
        return {}

    def networks(self, run: Path, settings: dict[str, Any]) -> dict[str, bytes]:
        """The run's networks that are shipped if it is the headline run, by their files' names."""
        return {}

    def recomputations(self, record: Record) -> list[Recomputation]:
        """The parts of `check` that go further back than the verdicts. Long ones come first."""
        return []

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
