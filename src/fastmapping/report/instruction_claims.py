"""Reads instruction_claims.yaml, and gives each claim its verdict."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import yaml

from fastmapping._runtime.settings import Section
from fastmapping.report.verdicts import NO_DATA, SMOKE, Finding, Rule, write_verdicts

CLAIMS_FILE = Path(__file__).with_name("instruction_claims.yaml")
SHORT_TRAINING = (
    "This run's networks have fewer presentations, widths or seeds than the paper's, so this is "
    "only the nearest figure. The `extended` preset gives the verdict."
)


class InstructionClaim(Section):
    """The header of instruction_claims.yaml explains the fields."""

    id: str
    statement: str
    figure: str
    unit: str = "%"
    paper: float | None = None
    measured: str = ""
    ours: tuple[str, str] | None = None
    rule: Rule = Rule(within=0.05)
    own: bool = False
    needs: Literal["people", "full length"] | None = None
    unreleased: str = ""
    note: str = ""
    is_cell: bool = False

    @property
    def source(self) -> str:
        return "models" if self.ours and self.ours[0] != "people" else "published"

    @property
    def scale(self) -> int:
        """From a measure to the claim's unit."""
        return 100 if self.unit in ("%", "points") else 1

    @property
    def full_id(self) -> str:
        return f"instructions.{self.source}.{self.id}"


def load_claims(path: Path = CLAIMS_FILE) -> list[InstructionClaim]:
    return [
        InstructionClaim(**each)
        for entry in yaml.safe_load(path.read_bytes())
        for each in (_cells(entry) if "cells" in entry else [entry])
    ]


def read_measures(path: Path) -> pd.DataFrame:
    """Indexed by who and measure."""
    return pd.read_csv(path).set_index(["who", "measure"], drop=False).rename_axis([None, None])


def judge(claim: InstructionClaim, measures: pd.DataFrame, full_length: bool) -> Finding:
    if "people" not in measures.index and (claim.source == "published" or claim.needs == "people"):
        return Finding("not run", NO_DATA)
    if claim.ours is None:
        return Finding("not checkable", claim.unreleased)
    agreed, refused = ("holds", "fails") if claim.own else ("reproduced", "differs")
    if claim.ours not in measures.index:
        return Finding(refused, "These responses leave it undefined.")
    row = measures.loc[claim.ours]
    ours, low, high = (round(claim.scale * row[name], 6) for name in ("value", "low", "high"))
    counted = f"{row.hits:,.0f} of {row.total:,.0f}. " if row.total > 0 else ""
    if claim.unreleased:
        return Finding("not checkable", counted + claim.unreleased, ours, low, high)
    if claim.needs == "full length" and not full_length:
        return Finding("not run", SHORT_TRAINING, ours, low, high)
    passed, reason = claim.rule.apply(ours, low, claim.paper)
    reason = f"{counted}{reason} {claim.note}".strip()
    return Finding(agreed if passed else refused, reason, ours, low, high)


def write_claims(
    definitions: Path, measures: Path, full_length: bool, smoke: bool, claims: Path
) -> None:
    found, rows = read_measures(measures), []
    for claim in load_claims(definitions):
        row = asdict(judge(claim, found, full_length)) | {"id": claim.full_id}
        row |= {"source": claim.source, "statement": claim.statement, "paper": claim.paper}
        if smoke and claim.source == "models":
            row["reason"] = f"{row['reason']} {SMOKE}"
        rows.append(row)
    write_verdicts(claims, rows)


def _cells(entry: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "id": f"{entry['id']}.{name.replace(' ', '-')}",
            "statement": entry["statement"].format(name),
            "figure": entry["figure"],
            "paper": paper,
            "ours": ("people", f"{entry['measured']} {name}"),
            "is_cell": True,
            "note": entry["note"],
        }
        for name, paper in entry["cells"].items()
    ]
