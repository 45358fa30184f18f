"""The simplest evidence: a table in which each measure is worked out already."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.claims.definitions import Call, Claim, load_claims
from fastmapping.claims.estimates import Estimate
from fastmapping.claims.verdicts import write_verdicts
from fastmapping.errors import InputError

OPTIONAL = ("low", "high", "hits", "total", "seeds")


class MeasureTable:
    """Evidence from a table of `who, measure, value`, and any of the columns in OPTIONAL.

    A claim names a row as `{measure: [who, measure]}`. Shares are fractions in the table.
    """

    def __init__(self, path: Path) -> None:
        self.table = read_measures(path)

    def estimate(self, measure: Call, claim: Claim) -> Estimate:
        if list(measure) != ["measure"]:
            raise InputError(f"claim {claim.id}: name its row as {{measure: [who, measure]}}")
        if (key := tuple(measure["measure"])) not in self.table.index:
            return Estimate(np.nan)
        row = self.table.loc[key]
        value, low, high = (round(scale_of(claim) * row[n], 6) for n in ("value", "low", "high"))
        counted = f"{row.hits:,.0f} of {row.total:,.0f}." if row.total > 0 else ""
        return Estimate(value, low, high, counted, row.seeds)


def read_measures(path: Path) -> pd.DataFrame:
    """Such a table, indexed by who and measure."""
    table = pd.read_csv(path)
    table = table.reindex(columns=table.columns.union(OPTIONAL, sort=False))
    return table.set_index(["who", "measure"], drop=False).rename_axis([None, None])


def scale_of(claim: Claim) -> int:
    """The factor that takes a value from the table to the claim's unit."""
    return 100 if claim.unit in ("%", "points") else 1


def judge_measures(
    paper: str, definitions: Path, sources: list[str], measures: Path, smoke: bool, claims: Path
) -> None:
    """Write a paper's verdicts on `sources`, all from one table of measures."""
    evidence = dict.fromkeys(sources, MeasureTable(measures))
    write_verdicts(claims, paper, load_claims(definitions), evidence, smoke)
