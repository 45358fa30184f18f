"""Compares a run with the recorded one. docs/workflow.md lists the tolerances."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.config import read_yaml
from fastmapping.errors import InputError
from fastmapping.report.verdicts import NO_DATA

CELL = ["source", "encoder", "concept", "shots"]
CLAIM_COLUMNS = ["id", "source", "ours", "low", "high", "verdict", "reason"]
# On the authors' data everything is seeded, so only rounding may differ. t-SNE magnifies even that.
PUBLISHED_ACCURACY, PUBLISHED_CLAIM, PUBLISHED_TSNE = 0.001, 0.01, 0.05
LEAST_SEED_MARGIN = 0.01
NETWORK_POINTS, LEARNER_CLAIM = 4, 0.25


@dataclass
class Comparison:
    agreed: int = 0
    differences: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def check(self, name: str, value: float, lowest: float, highest: float) -> None:
        if lowest <= value <= highest or (np.isnan(value) and np.isnan(lowest)):
            self.agreed += 1
        else:
            self.differences.append(f"{name}: {value:.4g}, expected {lowest:.4g} to {highest:.4g}")

    def __str__(self) -> str:
        groups = {"Not run": self.not_run, "Notes": self.notes, "Differences": self.differences}
        lists = [f"{title}:\n  " + "\n  ".join(lines) for title, lines in groups.items() if lines]
        total = f"{self.agreed} agree, {len(self.differences)} differ, {len(self.not_run)} not run."
        if self.notes:  # a changed verdict may be among them
            total += " Read the notes too."
        return "\n".join([*lists, total])


def expected_folder(run: Path) -> Path:
    """`results/expected/<preset>`, beside the run or else below the current folder."""
    preset = str(read_yaml(_existing(run / "config.yaml")).get("preset"))
    beside = run.resolve().parent / "expected" / preset
    return beside if beside.is_dir() else Path("results/expected") / preset


def compare(run: Path, expected: Path) -> Comparison:
    if not (expected / "claims.csv").exists():
        raise InputError(f"no run is recorded in {expected}: name one with --expected")
    comparison = Comparison()
    ours, theirs = (read_yaml(_existing(folder / "config.yaml")) for folder in (run, expected))
    if changed := [key for key in theirs if key != "output" and ours.get(key) != theirs[key]]:
        comparison.notes.append(f"settings differ from the recorded run's in: {', '.join(changed)}")
    if len({each.get("tower", {}).get("backend", "built-in") for each in (ours, theirs)}) > 1:
        raise InputError(f"only one of {run} and {expected} was run in Unity")
    papers = [paper for paper in theirs.get("papers", []) if paper in ours.get("papers", [])]
    if not papers:
        raise InputError(f"{run} and {expected} have no paper in common")
    for paper in sorted({*theirs["papers"], *ours["papers"]} - set(papers)):
        comparison.notes.append(f"only one of the runs has the paper {paper}")
    _compare_claims(comparison, run, expected, papers)
    if "fcm" in papers:
        _compare_cells(comparison, run, expected)
    return comparison


def _compare_claims(comparison: Comparison, run: Path, expected: Path, papers: list[str]) -> None:
    claims, recorded = (
        table[table.id.str.partition(".")[0].isin(papers)]
        for table in (_table(folder / "claims.csv", CLAIM_COLUMNS) for folder in (run, expected))
    )
    claims = claims.drop_duplicates("id").set_index("id")
    if "fcm" in papers:
        seeds = _table(expected / "seeds/claims.csv", ["id", "ours", "verdict"]).groupby("id")
    for new in claims.index.difference(recorded.id):
        comparison.differences.append(f"{new}: not in the recorded run")
    for was in recorded.itertuples():
        if was.id not in claims.index:
            comparison.differences.append(f"{was.id}: missing")
            continue
        now = claims.loc[was.id]
        change = f"{was.id}: verdict is '{now.verdict}', and was '{was.verdict}'"
        if now.verdict == "not run":
            comparison.not_run.append(was.id)
            only_the_download_failed = was.source == "published" or now.reason == NO_DATA
            if not only_the_download_failed and was.verdict != "not run":
                comparison.differences.append(change)
        elif was.verdict == "not run":
            comparison.notes.append(f"{was.id}: the recorded run has nothing to compare with")
        elif was.source == "published":
            margin = PUBLISHED_TSNE if ".tsne-" in was.id else PUBLISHED_CLAIM
            comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
            if now.verdict != was.verdict:
                comparison.differences.append(change)
        elif was.source == "models":
            # The networks' rounding differs between processors, and then so does their training.
            is_network = any(name in was.id for name in ("lstm", "attention", "networks"))
            margin = NETWORK_POINTS if is_network else LEARNER_CLAIM
            comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
            if now.verdict != was.verdict:
                is_noise = is_network and now.ours != was.ours
                (comparison.notes if is_noise else comparison.differences).append(change)
        else:
            values = seeds.get_group(was.id)
            if not np.isnan(was.low):  # p-values and extremes scatter too widely to be compared
                width = (was.high - was.low) * (2 if len(values) == 1 else 1)
                margin = max(2 * np.ptp(values.ours), width)
                comparison.check(
                    was.id, now.ours, values.ours.min() - margin, values.ours.max() + margin
                )
            if now.verdict != was.verdict:
                # Another seed may cross a rule's edge, but not one that every recorded seed held.
                firm = now.ours == was.ours or (values.verdict == "holds").sum() == len(values) > 1
                (comparison.differences if firm else comparison.notes).append(change)


def _compare_cells(comparison: Comparison, run: Path, expected: Path) -> None:
    columns = [*CELL, "seed", "accuracy"]
    cells = dict(list(_table(run / "concepts.csv", columns).groupby(CELL)))
    by_cell = _table(expected / "seeds/concepts.csv", columns).groupby(CELL).accuracy
    recorded = by_cell.agg(["min", "max"])
    # A few seeds say little about one cell's spread, so an encoder's six cells share the widest.
    spread = (recorded["max"] - recorded["min"]).groupby(CELL[:2]).max()
    spread[by_cell.size().groupby(CELL[:2]).max() == 1] = spread.max()  # one seed says nothing
    has_published = any(key[0] == "published" for key in cells)
    for key, (lowest, highest) in recorded.iterrows():
        name, published = "{} {} {} at {} shots".format(*key), key[0] == "published"
        if key not in cells and published and not has_published:
            comparison.not_run.append(name)
        elif key not in cells:
            comparison.differences.append(f"{name}: missing")
        else:
            margin = PUBLISHED_ACCURACY if published else max(spread[key[:2]], LEAST_SEED_MARGIN)
            for row in cells[key].itertuples():
                comparison.check(
                    f"{name}, seed {row.seed}", row.accuracy, lowest - margin, highest + margin
                )


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is missing: is {path.parent} a finished run?")
    return path


def _table(path: Path, columns: list[str]) -> pd.DataFrame:
    numbers = dict.fromkeys(("ours", "low", "high", "accuracy"), float)
    _existing(path)
    try:
        return pd.read_csv(path, usecols=columns, dtype=numbers)
    except ValueError as error:
        raise InputError(f"{path} is not a table that the workflow wrote: {error}") from error
