"""Gives claims their verdicts, and writes those as a table."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.claims.definitions import PUBLISHED, Call, Claim
from fastmapping.claims.estimates import Caveat, Estimate

COLUMNS = ["id", "source", "statement", "paper", "ours", "low", "high", "verdict", "reason"]
COLUMNS += ["kind", "seeds"]
PASSED, FAILED = ("reproduced", "holds", "consistent"), ("differs", "fails")
LEAST_SEEDS = 3
NO_DATA = "The authors' data was not available. The next run that can get it will check this."
SMOKE = "The smoke preset is too small for this to mean anything."


class NotRun(LookupError):
    """The run did not compute what a claim needs. The message is the verdict's reason."""


class Evidence(Protocol):
    """The results from one source, as a paper offers them to the engine."""

    def estimate(self, measure: Call, claim: Claim) -> Estimate:
        """The measure in the claim's unit, with a caveat for each of its `needs` that is not met.

        The value is NaN if the data leave it undefined. It raises `NotRun` if the run lacks it.
        """


class Finding(NamedTuple):
    verdict: str
    reason: str
    estimate: Estimate = Estimate(np.nan)


def judge(claim: Claim, evidence: Evidence | None) -> Finding:
    """The claim's verdict. `evidence` is None if its source was not available."""
    if evidence is None:
        return Finding("not run", NO_DATA)
    try:
        estimate = evidence.estimate(claim.ours, claim) if claim.ours else Estimate(np.nan)
    except NotRun as missing:
        return Finding("not run", str(missing))
    low, high = np.clip([estimate.low, estimate.high], *claim.bounds)
    verdict, reason = decide(claim, estimate := estimate._replace(low=low, high=high))
    more = [] if verdict == "not run" else [_aside(claim, evidence), claim.note]
    return Finding(verdict, _joined(estimate.counted, reason, *more), estimate)


def decide(claim: Claim, estimate: Estimate) -> tuple[str, str]:
    """The verdict that an estimate gives the claim, and its reason."""
    if estimate.seeds < LEAST_SEEDS:
        few = f"A way of training needs {LEAST_SEEDS} seeds, and this has {estimate.seeds:g}."
        estimate = estimate.with_caveat(Caveat("deciding", few))

    def blocking(what: str) -> str:
        return _joined(*sorted(each.reason for each in estimate.caveats if each.blocks == what))

    if reason := blocking("judging"):
        return "not run", reason
    if claim.uncheckable or not claim.rule:
        return "not checkable", claim.uncheckable
    if np.isnan(estimate.value):
        return "inconclusive", "The data leave it undefined."
    if reason := blocking("deciding"):
        return "inconclusive", reason
    outcome, reason = claim.rule.apply(estimate, np.nan if claim.paper is None else claim.paper)
    if outcome == "passes" and (doubt := blocking("passing")):
        return "inconclusive", doubt
    words = {"passes": "consistent" if claim.same_file else "reproduced", "fails": "differs"}
    words |= {"passes": "holds", "fails": "fails"} if claim.kind == "own" else {}
    return words.get(outcome, outcome), reason


def write_verdicts(
    path: Path,
    paper: str,
    claims: Iterable[Claim],
    evidence: Mapping[str, Evidence | None],
    smoke: bool,
) -> None:
    """Judge the claims whose sources are keys of `evidence`, and write the table."""
    rows = []
    for claim in (claim for claim in claims if claim.source in evidence):
        verdict, reason, found = judge(claim, evidence[claim.source])
        reason = _joined(reason, SMOKE if smoke and claim.source != PUBLISHED else "")
        about = claim.full_id(paper), claim.source, claim.statement, claim.paper
        numbers = found.value, found.low, found.high
        rows.append((*about, *numbers, verdict, reason, claim.kind, found.seeds))
    write_table(path, pd.DataFrame(rows, columns=COLUMNS).round(3))


def join_claims(parts: list[Path], claims: Path) -> None:
    """Write the verdicts of several papers as one table."""
    write_table(claims, pd.concat(map(pd.read_csv, parts)))


def _aside(claim: Claim, evidence: Evidence) -> str:
    """The claim's `beside`, which decides nothing, and so may be missing."""
    if not claim.beside:
        return ""
    try:
        value = evidence.estimate(claim.beside[1], claim).value
    except NotRun:
        return ""
    return "" if np.isnan(value) else claim.beside[0].format(value)


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
