"""Compares a run with the recorded one. docs/workflow.md lists the tolerances."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from fastmapping._runtime.current import check_finished
from fastmapping._runtime.settings import flattened, read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.claims.verdicts import NO_DATA
from fastmapping.errors import InputError
from fastmapping.report.checks import Checks, Comparison, existing, read_result

CLAIM_COLUMNS = ["id", "source", "ours", "low", "high", "verdict", "reason"]
PLACES = ("output", "store")  # settings that say only where files go


def expected_folder(run: Path) -> Path:
    """`results/expected/<preset>`, beside the run or else below the current folder."""
    preset = str(read_yaml(existing(run / "config.yaml")).get("preset"))
    beside = run.resolve().parent / "expected" / preset
    return beside if beside.is_dir() else Path("results/expected") / preset


def verify_run(run: Path, expected: Path, checks: Mapping[str, Checks]) -> Comparison:
    """Compare the papers that both runs have. `checks` has those of the run's papers, by name."""
    if not (expected / "claims.csv").exists():
        raise InputError(f"no run is recorded in {expected}: name one with --expected")
    check_finished(run)
    comparison = Comparison(run, expected)
    ours, theirs = (read_yaml(existing(folder / "config.yaml")) for folder in (run, expected))
    now = flattened(ours)
    changed = [key for key, was in flattened(theirs).items() if now.get(key) != was]
    if sections := dict.fromkeys(key.partition(".")[0] for key in changed if key not in PLACES):
        names = ", ".join(sections)
        comparison.notes.append(f"settings differ from the recorded run's in: {names}")
    shared = [paper for paper in theirs.get("papers", []) if paper in checks]
    if not shared:
        raise InputError(f"{run} and {expected} have no paper in common")
    for paper in sorted({*theirs["papers"], *checks} - set(shared)):
        comparison.notes.append(f"only one of the runs has the paper {paper}")
    tables = [read_result(folder / "claims.csv", CLAIM_COLUMNS) for folder in (run, expected)]
    for paper in shared:
        checks[paper].check_comparable(ours, theirs)
        claims, recorded = (table[table.id.str.startswith(f"{paper}.")] for table in tables)
        _compare_claims(comparison, claims, recorded, checks[paper])
        checks[paper].compare_tables(comparison)
    return comparison


def _compare_claims(
    comparison: Comparison, claims: pd.DataFrame, recorded: pd.DataFrame, checks: Checks
) -> None:
    claims = claims.drop_duplicates("id").set_index("id")
    for new in claims.index.difference(recorded.id):
        comparison.differences.append(f"{new}: not in the recorded run")
    for was in recorded.itertuples():
        if was.id not in claims.index:
            comparison.differences.append(f"{was.id}: missing")
        elif (now := claims.loc[was.id]).verdict == "not run":
            comparison.not_run.append(was.id)
            if was.source != PUBLISHED and now.reason != NO_DATA:  # more than a failed download
                comparison.check_verdict(now, was)
        elif was.verdict == "not run":
            comparison.notes.append(f"{was.id}: the recorded run has nothing to compare with")
        else:
            checks.compare_claim(comparison, now, was)
