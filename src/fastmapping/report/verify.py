"""Compares a run with the recorded one. docs/review.md lists the tolerances."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._runtime.current import check_finished
from fastmapping._runtime.settings import flattened, read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.claims.verdicts import NO_DATA
from fastmapping.errors import InputError
from fastmapping.report.checks import LEFT_OUT, Checks, Comparison, existing, read_result
from fastmapping.report.manifest import MANIFEST, damage_in, listed_in
from fastmapping.report.rejudging import unfounded_verdicts

CLAIM_COLUMNS = ["id", "source", "ours", "low", "high", "verdict", "reason"]
PLACES = ("output", "store")  # settings that say only where files go
UNSET = "not set"


def expected_folder(run: Path) -> Path:
    """`results/expected/<preset>`, beside the run or else below the current folder."""
    preset = str(read_yaml(existing(run / "config.yaml")).get("preset"))
    beside = run.resolve().parent / "expected" / preset
    return beside if beside.is_dir() else Path("results/expected") / preset


def verify_run(run: Path, expected: Path, checks: Mapping[str, Checks]) -> Comparison:
    """See that the run is whole, has the record's settings, and agrees with itself and the record.

    `checks` has those of the run's papers, by name.
    """
    if not (expected / "claims.csv").exists():
        raise InputError(f"no run is recorded in {expected}: name one with --expected")
    if (run / "claims.csv").exists() or not (run / MANIFEST).exists():
        check_finished(run)
    comparison = Comparison(run, expected)
    if damage := damage_in(run):
        comparison.differences += damage
        comparison.notes.append("No number was compared. Running the workflow again mends the run.")
        return comparison
    if changes := _other_settings(run, expected, checks):
        comparison.differences += changes
        comparison.notes.append("No number was compared. `fastmapping compare` can do that.")
        return comparison
    comparison.differences += unfounded_verdicts(run, checks)
    tables = [read_result(folder / "claims.csv", CLAIM_COLUMNS) for folder in (run, expected)]
    for paper, each in checks.items():
        claims, recorded = (table[table.id.str.startswith(f"{paper}.")] for table in tables)
        _compare_claims(comparison, claims, recorded, each)
        each.compare_tables(comparison)
    _compare_manifests(comparison)
    return comparison


def _other_settings(run: Path, expected: Path, checks: Mapping[str, Checks]) -> list[str]:
    free = {*PLACES, "figures", *(key for each in checks.values() for key in each.free_settings)}

    def binding(folder: Path) -> dict[str, Any]:
        settings = flattened(read_yaml(existing(folder / "config.yaml")))
        return {key: each for key, each in settings.items() if not free & {key, key.split(".")[0]}}

    ours, theirs = binding(run), binding(expected)
    pairs = {key: (ours.get(key, UNSET), theirs.get(key, UNSET)) for key in theirs | ours}
    return [
        f"the setting {key} is {now}, and in the record {was}"
        for key, (now, was) in pairs.items()
        if now != was
    ]


def _compare_claims(
    comparison: Comparison, claims: pd.DataFrame, recorded: pd.DataFrame, checks: Checks
) -> None:
    claims = claims.drop_duplicates("id").set_index("id")
    for new in claims.index.difference(recorded.id):
        comparison.differences.append(f"{new}: not in the recorded run")
    for was in recorded.itertuples():
        if was.id not in claims.index:
            comparison.differences.append(f"{was.id}: the record has it, and this run does not")
        elif (now := claims.loc[was.id]).verdict == "not run":
            if now.reason.startswith(NO_DATA):
                comparison.not_run.append(was.id)
            else:
                comparison.check_verdict(now, was)
        elif was.verdict == "not run":
            comparison.notes.append(f"{was.id}: the recorded run has nothing to compare with")
        else:
            checks.compare_claim(comparison, now, was)


def _compare_manifests(comparison: Comparison) -> None:
    """A manifest could leave a figure or the report out, so the record says which are due."""
    ours, due = listed_in(comparison.run), [*listed_in(comparison.expected)]
    if LEFT_OUT in due:
        due += existing(comparison.expected / LEFT_OUT).read_text().splitlines()
    for name in due:
        if name.endswith((".png", ".html")) and name not in ours:
            if comparison.not_run and PUBLISHED in name:
                comparison.not_run.append(name)
            else:
                comparison.differences.append(f"{name}: the record has it, and this run does not")
