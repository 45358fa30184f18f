"""People's values for the figures: recomputed, or else as the paper gives them."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping.report.instruction_claims import load_claims, read_measures


class People(NamedTuple):
    shares: pd.DataFrame  # by measure: value, low and high, as fractions
    quoted: bool

    @property
    def label(self) -> str:
        return "People (quoted)" if self.quoted else "People"

    @property
    def source(self) -> str:
        return "quoted" if self.quoted else "published"

    def percent(self, measure: str) -> str:
        return f"{100 * self.shares.value[measure]:.1f}%"


def find_people(measures: Path | None, definitions: Path) -> People:
    if measures and "people" in (table := read_measures(measures)).index:
        return People(table.loc["people"], quoted=False)
    values = {
        claim.ours[1]: claim.paper / 100
        for claim in load_claims(definitions)
        if claim.source == "published" and claim.ours and claim.paper and not claim.unreleased
    }
    return People(pd.DataFrame({"value": values}).reindex(columns=["value", "low", "high"]), True)
