"""The project's own verdict on each claim, from the recorded run that tests it best."""

from pathlib import Path

import pandas as pd

from fastmapping.claims.definitions import PUBLISHED

HEADLINE_RUN = "extended"  # which the README quotes, and whose networks are shipped
LONG_RUN = "long"  # which trains a paper's own method for far longer


def verdict_files(expected: Path) -> list[Path]:
    """The tables that `standing_verdicts` reads. A folder with no record has none."""
    tables = (expected / name / "claims.csv" for name in (HEADLINE_RUN, LONG_RUN))
    return [*filter(Path.is_file, tables)]


def standing_verdicts(expected: Path) -> pd.DataFrame:
    """The rows of claims.csv, each with the name of its `run`.

    The long run decides what a paper claims about networks that we train, where it has tested that.
    """
    rows = pd.concat(
        pd.read_csv(path).assign(run=path.parent.name) for path in verdict_files(expected)
    )
    is_tested = (rows.kind != "own") & (rows.source != PUBLISHED) & (rows.verdict != "not run")
    return rows[(rows.run == HEADLINE_RUN) | is_tested].drop_duplicates("id", keep="last")
