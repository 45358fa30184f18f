"""People's values for the figures: recomputed, or else as the paper gives them."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fastmapping.claims.measures import read_measures
from fastmapping.experiment.settings import OWN, OWN_SIMULATED
from fastmapping.papers.instructions.verdicts import instruction_claims

QUOTED = "values quoted from the paper"
OWN_SOURCES = {OWN: "your data", OWN_SIMULATED: "simulated participants"}


class People(NamedTuple):
    shares: pd.DataFrame  # value, low and high, as fractions, by measure
    source: str  # as a title gives it

    @property
    def quoted(self) -> bool:
        return self.source == QUOTED

    @property
    def label(self) -> str:
        return "People (quoted)" if self.quoted else "People"

    @property
    def beside_models(self) -> str:
        """The source of a figure that shows our models too."""
        origin = "quoted from the paper" if self.quoted else "from the authors' data"
        return f"our models; people {origin}"

    def percent(self, measure: str) -> str:
        known = measure in self.shares.index
        return f"{100 * self.shares.value[measure]:.1f}%" if known else "no data"


def find_people(measures: Path | None, counts: Path | None = None) -> People:
    """A lab's participants if `counts` is given. Otherwise the authors', or the paper's values."""
    if measures and counts:
        source = OWN_SOURCES[pd.read_csv(counts).who[0]]
        return People(pd.read_csv(measures, index_col="measure"), source)
    if measures and "people" in (table := read_measures(measures)).index:
        return People(table.loc["people"], "authors' data")
    values = {
        claim.ours["measure"][1]: claim.paper / 100
        for claim in instruction_claims()
        if claim.source == "published" and claim.ours and claim.paper and not claim.uncheckable
    }
    return People(pd.DataFrame({"value": values}).reindex(columns=["value", "low", "high"]), QUOTED)


def values_of(
    shares: dict[str, pd.DataFrame], measures: list[str], scale: float = 100
) -> pd.DataFrame:
    """Those measures with their intervals, from each one's table, as a figure shows them."""
    rows = {who: own.reindex(measures)[["value", "low", "high"]] for who, own in shares.items()}
    return (scale * pd.concat(rows, names=["who", "measure"])).reset_index()
