"""A run's few main numbers, in the form that DVC compares between experiments."""

import json
from pathlib import Path

import pandas as pd

from fastmapping._io.files import write_text
from fastmapping.claims.verdicts import FAILED, PASSED

OUTCOMES = {"passed": PASSED, "failed": FAILED, "inconclusive": ("inconclusive",)}
OUTCOMES |= {"not run": ("not run",)}


def write_metrics(main_claims: dict[str, list[str]], claims: Path, metrics: Path) -> None:
    """Write the counts of verdicts, and our value for each paper's `main_claims` by source."""
    table = pd.read_csv(claims)
    counts = {name: int(table.verdict.isin(words).sum()) for name, words in OUTCOMES.items()}
    values: dict[str, dict[str, dict[str, float]]] = {}
    for row in table.dropna(subset="ours").itertuples():
        paper, source, claim = row.id.split(".", 2)
        if claim in main_claims[paper]:
            values.setdefault(paper, {}).setdefault(source, {})[claim] = row.ours
    write_text(metrics, json.dumps({"verdicts": counts, **values}, indent=1) + "\n")
