"""The single values that a page can quote from a recorded run."""

import re
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._runtime.settings import read_yaml


def shown(value: Any, decimals: int = 1) -> str:
    """Format a number, or a tuple of numbers as a list. A missing number gives an empty cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ", ".join(filter(None, (shown(each, decimals) for each in value)))
    return "" if pd.isna(value) else f"{value:,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


class Numbers:
    """The single values that a page can ask of one recorded run."""

    def __init__(self, run: Path) -> None:
        self.run, self.read = run, cache(pd.read_csv)

    def rows(self, name: str, **wanted: object) -> pd.DataFrame:
        """Return the rows of a CSV file that have the wanted value in each named column."""
        plain, packed = (self.run / f"{name}.{ending}" for ending in ("csv", "csv.xz"))
        table = self.read(plain if plain.exists() else packed)
        for column, value in wanted.items():
            table = table[table[column].astype(str) == str(value)]
        if table.empty:
            raise LookupError(f"{self.run}/{name}.csv has no row with {wanted}")
        return table

    def claim(self, claim: str, column: str) -> Any:
        """Return one cell of claims.csv."""
        return self.rows("claims", id=claim)[column].item()

    def ours(self, claim: str) -> float:
        """Return our value for a claim."""
        return self.claim(claim, "ours")

    def paper(self, claim: str) -> float:
        """Return the paper's value for a claim."""
        return self.claim(claim, "paper")

    def interval(self, claim: str, decimals: str = "1") -> str:
        """Return our value for a claim with its 95% interval."""
        values = (self.claim(claim, each) for each in ("ours", "low", "high"))
        ours, low, high = (shown(each, int(decimals)) for each in values)
        return f"{ours} [{low}, {high}]" if low else ours

    def reason(self, claim: str, word: str) -> float:
        """Return the number that follows a word in the reason for a verdict."""
        if found := re.search(rf"\b{word} ([0-9]+(\.[0-9]+)?)", self.claim(claim, "reason")):
            return float(found[1])
        raise LookupError(f"no number follows {word!r} in the reason for {claim}")

    def count(self, prefix: str, kind: str, *verdicts: str) -> int:
        """Count the claims of that kind whose ids start so, and that have any of these verdicts."""
        claims = self.rows("claims", kind=kind)
        verdict = claims.verdict[claims.id.str.startswith(prefix)]
        return int(verdict.isin(verdicts).sum()) if verdicts else len(verdict)

    def verdict(self, claim: str) -> str:
        """Return a claim's verdict."""
        return f"`{self.claim(claim, 'verdict')}`"

    def gap(self, prefix: str) -> float:
        """Return the largest distance between the paper's values and ours, among those claims."""
        claims = self.rows("claims")
        return (claims.ours - claims.paper)[claims.id.str.startswith(prefix)].abs().max()

    def setting(self, key: str) -> Any:
        """Return a setting of the run, such as `concepts.trials`."""
        value: Any = reduce(getitem, key.split("."), read_yaml(self.run / "config.yaml"))
        return tuple(value) if isinstance(value, list) else value

    def network(self, encoder: str, column: str = "mean", source: str = "tower") -> float:
        """Return a figure of a trained network, as the mean over its seeds."""
        return self.rows(f"tables/{source}/networks", encoder=encoder)[column].mean()

    def accuracy(self, source: str, encoder: str, concept: str = "") -> float:
        """Return a code's five-shot accuracy (%) on one concept, or as the mean over all."""
        wanted = {"source": source, "encoder": encoder} | ({"concept": concept} if concept else {})
        return 100 * self.rows("concepts", **wanted).accuracy.mean()

    def measure(self, who: str, name: str) -> float:
        """Return a measure of the instruction experiments, or NaN if `who` does not have it."""
        rows = self.rows("tables/instructions/measures", who=who)
        return rows.value[rows.measure == name].mean()

    def percent(self, who: str, name: str) -> float:
        """Return a measure that is a share, in percent."""
        return 100 * self.rows("tables/instructions/measures", who=who, measure=name).value.item()

    def rnn_designs(self) -> int:
        """Count the pairs of an architecture and a width that were trained as in the paper."""
        rows = self.rows("tables/instructions/networks", training="paper")
        return rows.groupby(["architecture", "width"]).ngroups

    def minutes(self) -> float:
        """Return the core-minutes that the run's jobs took together."""
        return self.rows("tables/times").minutes.sum()
