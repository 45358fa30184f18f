"""Reads claims.yaml, and gives each claim on concept mapping its verdict."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from fastmapping._io.writers import write_table
from fastmapping._runtime.settings import Section
from fastmapping.papers.fcm.results import Draws, NotRun, Results, interval
from fastmapping.papers.fcm.statistics import compute
from fastmapping.report.verdicts import NO_DATA, SMOKE, Finding, Rule, write_verdicts

CLAIMS_FILE = Path(__file__).with_name("claims.yaml")
SIGNIFICANCE = 0.05


class Claim(Section):
    """The header of claims.yaml explains the fields."""

    id: str
    statement: str
    figure: str
    unit: str
    paper: float | None = None
    measured: str = ""
    ours: dict[str, Any] | None = None
    nearest: dict[str, Any] | None = None
    rule: Rule | None = None
    tower_rule: Rule | None = None
    sources: tuple[str, ...] = ("published", "tower")
    own: bool = False
    needs_signal: tuple[()] | tuple[str] | tuple[str, str] = ()
    beside: tuple[str, dict[str, Any]] | None = None
    unreleased: str = ""
    bounds: tuple[float, float] = (-1e9, 1e9)
    cell: tuple[str, str, str] | None = None  # its table, row and column

    @property
    def signal(self) -> str:
        encoder, *concept = list[str](self.needs_signal)
        return f"the {encoder} code" + "".join(f"'s {c.replace('_', ' ')}" for c in concept)

    def rule_for(self, source: str) -> Rule | None:
        return (source != "published" and self.tower_rule) or self.rule

    def id_for(self, source: str) -> str:
        return f"fcm.{source}.{self.id}"


def load_claims(path: Path = CLAIMS_FILE, world: str = "tower") -> list[Claim]:
    """`world` is the source of the retrained networks, which the file calls `tower`."""
    claims = [
        Claim(**each)
        for entry in yaml.safe_load(path.read_bytes())
        for each in (_cells(entry) if "cells" in entry else [entry])
    ]
    return [
        claim.model_copy(
            update={"sources": tuple(world if s == "tower" else s for s in claim.sources)}
        )
        for claim in claims
    ]


def judge(claim: Claim, source: str, results: Results | None) -> Finding:
    if results is None:
        return Finding("not run", NO_DATA)
    if source == "published" and claim.unreleased:
        nearest = _figures(compute(results, claim.nearest), claim) if claim.nearest else ()
        return Finding("not checkable", claim.unreleased, *nearest)
    rule = claim.rule_for(source)
    assert claim.ours and rule
    try:
        ours, low, high = _figures(compute(results, claim.ours), claim)
    except NotRun as missing:
        return Finding("not run", f"This run's settings leave out {missing}.")
    agreed, refused = ("holds", "fails") if claim.own else ("reproduced", "differs")
    if claim.needs_signal and (p := results.p_above_chance(*claim.needs_signal)) >= SIGNIFICANCE:
        reason = f"FCM is not above chance for {claim.signal} (p = {p:.2f}), so this says nothing."
        return Finding(refused, reason, ours, low, high)
    passed, reason = rule.apply(ours, low, claim.paper)
    if claim.beside:
        sentence, statistic = claim.beside
        reason += " " + sentence.format(compute(results, statistic)[0])
    return Finding(agreed if passed else refused, reason, ours, low, high)


def write_claims(
    definitions: Path,
    draws: list[Path],
    measures: list[Path],
    methods: list[Path],
    shots: int,
    smoke: bool,
    claims: Path,
    by_seed: Path,
    world: str = "tower",
) -> None:
    """Write the verdicts, and what each seed alone gives for the claims on retrained models."""
    by_source = zip(draws, measures, methods, strict=True)
    found = {path.parent.name: Results.read(path, others, shots) for path, *others in by_source}
    seeds = {seed: found[world].of_seed(seed) for seed in found[world].seeds}
    rows, seed_rows = [], []
    for claim in load_claims(definitions, world):
        for source in claim.sources:
            row = asdict(judge(claim, source, found.get(source))) | {"paper": claim.paper}
            row |= {"id": claim.id_for(source), "source": source, "statement": claim.statement}
            if smoke and source == world:
                row["reason"] = f"{row['reason']} {SMOKE}"
            rows.append(row)
        for seed, results in seeds.items() if world in claim.sources else ():
            finding = judge(claim, world, results)
            if finding.verdict != "not run":
                seed_rows.append((claim.id_for(world), seed, finding.ours, finding.verdict))
    write_verdicts(claims, rows)
    write_table(
        by_seed, pd.DataFrame(seed_rows, columns=["id", "seed", "ours", "verdict"]).round(3)
    )


def _figures(draws: Draws, claim: Claim) -> tuple[float, float, float]:
    low, high = np.clip(interval(draws), *claim.bounds)
    return float(draws[0]), low, high


def _cells(entry: dict[str, Any]) -> list[dict[str, Any]]:
    table = entry.pop("cells")
    ((across, columns),) = table["across"].items()
    cells = []
    for arguments, values in table["rows"]:
        for column, paper in zip(columns, values, strict=True):
            heading = (
                f"{column} shot{'s' * (column > 1)}"
                if across == "shots"
                else column.replace("_", " ")
            )
            cell = {
                "id": f"{entry['id']}.{arguments['encoder']}.{heading.replace(' ', '-')}",
                "statement": f"{entry['statement']}: {arguments['encoder']}, {heading}.",
                "paper": paper,
                "ours": {"accuracy": arguments | table.get("fixed", {}) | {across: column}},
                "cell": (entry["statement"], arguments["encoder"], heading),
            }
            cells.append(entry | cell)
    return cells
