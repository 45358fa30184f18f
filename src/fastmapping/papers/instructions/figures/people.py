"""People's values for the figures: recomputed, or else as the paper gives them."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping.report.instruction_claims import load_claims, read_measures


class People(NamedTuple):
    shares: pd.DataFrame  # by measure: value, low and high, as fractions
    source: str  # published, quoted, or who gave a lab's export

    @property
    def quoted(self) -> bool:
        return self.source == "quoted"

    @property
    def label(self) -> str:
        return "People (quoted)" if self.quoted else "People"

    def percent(self, measure: str) -> str:
        known = measure in self.shares.index
        return f"{100 * self.shares.value[measure]:.1f}%" if known else "no data"


def find_people(measures: Path | None, definitions: Path) -> People:
    if measures and "people" in (table := read_measures(measures)).index:
        return People(table.loc["people"], "published")
    values = {
        claim.ours[1]: claim.paper / 100
        for claim in load_claims(definitions)
        if claim.source == "published" and claim.ours and claim.paper and not claim.unreleased
    }
    return People(
        pd.DataFrame({"value": values}).reindex(columns=["value", "low", "high"]), "quoted"
    )
