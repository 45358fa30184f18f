"""Judges a run's claims again from its tables, to see that its verdicts follow from them."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fastmapping._runtime.settings import read_yaml
from fastmapping.report.checks import Checks, read_result

NUMBERS = ["ours", "low", "high"]
LAST_DIGIT = 0.0015  # claims.csv has three decimals


def unfounded_verdicts(run: Path, checks: Mapping[str, Checks]) -> list[str]:
    """A sentence on each row of the run's claims.csv that its tables do not give."""
    written = read_result(run / "claims.csv", ["id", "verdict", *NUMBERS])
    rows, found = written.drop_duplicates("id").set_index("id"), _judged(run, checks)
    problems = [f"{name}: it is listed twice" for name in written.id[written.id.duplicated()]]
    problems += [f"{name}: there is no such claim" for name in rows.index.difference(found.index)]
    for name, right in found.iterrows():
        if name not in rows.index:
            problems.append(f"{name}: it is left out of claims.csv")
        elif (row := rows.loc[name]).verdict != right.verdict:
            problems.append(
                f"{name}: its verdict is '{row.verdict}', but its numbers give '{right.verdict}'"
            )
        elif not np.allclose([*row[NUMBERS]], [*right[NUMBERS]], 0, LAST_DIGIT, equal_nan=True):
            problems.append(f"{name}: it is {_shown(row)}, but the tables give {_shown(right)}")
    return problems


def _judged(run: Path, checks: Mapping[str, Checks]) -> pd.DataFrame:
    settings = read_yaml(run / "config.yaml")
    with TemporaryDirectory() as scratch:
        parts = [Path(scratch, f"{paper}.csv") for paper in checks]
        for each, part in zip(checks.values(), parts, strict=True):
            each.judge(run, settings, part)
        return pd.concat(map(pd.read_csv, parts)).set_index("id")


def _shown(row: pd.Series) -> str:
    return "{:g} [{:g}, {:g}]".format(*row[NUMBERS])
