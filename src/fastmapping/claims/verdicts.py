"""Gives claims their verdicts, and writes those as a table."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.claims.definitions import PUBLISHED, Call, Claim
from fastmapping.claims.estimates import Estimate

COLUMNS = ["id", "source", "statement", "paper", "ours", "low", "high", "verdict", "reason"]
NO_DATA = "The authors' data was not available. The next run that can get it will check this."
SMOKE = "The smoke preset is too small for this to mean anything."


class NotRun(LookupError):
    """The run did not compute what a claim needs. The message is the verdict's reason."""


class Objection(NamedTuple):
    """Why a claim's rule is not applied, although its measure is known."""

    reason: str
    fails: bool = False  # the claim then fails; otherwise it is `not run`


class Evidence(Protocol):
    """The results from one source, as a paper offers them to the engine."""

    def estimate(self, measure: Call, claim: Claim) -> Estimate | None:
        """The measure in the claim's unit, or None if the data leave it undefined.

        It raises `NotRun` if the run did not compute it.
        """

    def objection(self, claim: Claim) -> Objection | None:
        """Whichever of the claim's `needs` is not met."""


class Finding(NamedTuple):
    verdict: str
    reason: str
    estimate: Estimate = Estimate(np.nan)


def judge(claim: Claim, source: str, evidence: Evidence | None) -> Finding:
    """The claim's verdict on one source. `evidence` is None if that source was not available."""
    if evidence is None:
        return Finding("not run", NO_DATA)
    try:
        if source == PUBLISHED and claim.unreleased:
            nearest = _measured(claim, claim.nearest, evidence) or Estimate(np.nan)
            return Finding("not checkable", _joined(nearest.counted, claim.unreleased), nearest)
        return _decide(claim, source, evidence)
    except NotRun as missing:
        return Finding("not run", str(missing))


def write_verdicts(
    path: Path,
    paper: str,
    claims: Iterable[Claim],
    evidence: Mapping[str, Evidence | None],
    smoke: bool,
) -> None:
    """Judge each claim on those of its sources that are keys of `evidence`, and write the table."""
    rows = []
    for claim in claims:
        for source in filter(evidence.__contains__, claim.sources):
            verdict, reason, estimate = judge(claim, source, evidence[source])
            reason = _joined(reason, SMOKE if smoke and source != PUBLISHED else "")
            about = claim.full_id(paper, source), source, claim.statement, claim.paper
            rows.append((*about, estimate.value, estimate.low, estimate.high, verdict, reason))
    write_table(path, pd.DataFrame(rows, columns=COLUMNS).round(3))


def join_claims(parts: list[Path], claims: Path) -> None:
    """Write the verdicts of several papers as one table."""
    write_table(claims, pd.concat(map(pd.read_csv, parts)))


def _decide(claim: Claim, source: str, evidence: Evidence) -> Finding:
    agreed, refused = ("holds", "fails") if claim.own else ("reproduced", "differs")
    if (estimate := _measured(claim, claim.ours, evidence)) is None:
        return Finding(refused, "These responses leave it undefined.")
    if objection := evidence.objection(claim):
        return Finding(refused if objection.fails else "not run", objection.reason, estimate)
    rule, aside = claim.rule_for(source), ""
    assert rule
    passed, reason = rule.apply(estimate, claim.paper)
    if claim.beside and (other := evidence.estimate(claim.beside[1], claim)):
        aside = claim.beside[0].format(other.value)
    reason = _joined(estimate.counted, reason, aside, claim.note)
    return Finding(agreed if passed else refused, reason, estimate)


def _measured(claim: Claim, measure: Call | None, evidence: Evidence) -> Estimate | None:
    if not measure or (estimate := evidence.estimate(measure, claim)) is None:
        return None
    low, high = np.clip([estimate.low, estimate.high], *claim.bounds)
    return estimate._replace(low=low, high=high)


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
