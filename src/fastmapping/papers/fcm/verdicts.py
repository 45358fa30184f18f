"""Offers the results on fast concept mapping to the claims engine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.claims.definitions import PUBLISHED, Call, Claim, load_claims
from fastmapping.claims.estimates import Caveat, Estimate
from fastmapping.claims.verdicts import judge, write_verdicts
from fastmapping.papers.fcm.evidence import Numbers
from fastmapping.papers.fcm.legend import OUR_WORLDS
from fastmapping.papers.fcm.results import Results
from fastmapping.papers.fcm.statistics import compute


@dataclass(frozen=True)
class FcmEvidence:
    numbers: Numbers

    def estimate(self, measure: Call, claim: Claim) -> Estimate:
        found: Estimate = compute(self.numbers, measure).estimate()
        if (code := claim.needs.get("signal")) and claim.rule:
            lead = compute(self.numbers, {"lead_over_chance": code}).estimate()
            if not lead.low > (claim.rule.equal_within or 0):
                reason = f"It needs FCM to read {_signal_of(claim)}, and that is not shown."
                return found.with_caveat(Caveat("passing", reason))
        return found


def _signal_of(claim: Claim) -> str:
    """In words, what FCM must read for the claim to pass.

    A code that is less than an equivalence margin above chance would meet that margin anyway.
    """
    encoder, *concept = claim.needs["signal"]
    margin = claim.rule and claim.rule.equal_within
    what = f"the {encoder} code" + "".join(f"'s {c.replace('_', ' ')}" for c in concept)
    return f"{what} {f'more than {margin:g} points ' if margin else ''}above chance"


def fcm_claims(world: str = "tower") -> list[Claim]:
    """The claims. `world` is the source of our networks, which the file calls `tower`."""
    claims = load_claims(Path(__file__).with_name("claims.yaml"), {"tower": world})
    return [each for each in claims if each.portable or each.source in (PUBLISHED, *OUR_WORLDS)]


def judge_fcm(
    sources: list[str],
    concepts: dict[str, list[str]],
    departures: dict[str, dict[str, Any]],
    world: str,
    shots: int,
    smoke: bool,
    claims: Path,
    draws: tuple[Path, ...] = (),
    measures: tuple[Path, ...] = (),
    methods: tuple[Path, ...] = (),
) -> None:
    """Write the verdicts on `sources`. The other arguments cover those that are at hand."""
    evidence: dict[str, FcmEvidence | None] = dict.fromkeys(sources)
    for source, results in _read(concepts, shots, draws, measures, methods).items():
        evidence[source] = FcmEvidence(Numbers(results, source != PUBLISHED, departures[source]))
    write_verdicts(claims, "fcm", fcm_claims(world), evidence, smoke)


def measure_seeds(
    concepts: dict[str, list[str]],
    departures: dict[str, dict[str, Any]],
    world: str,
    shots: int,
    draws: tuple[Path, ...],
    measures: tuple[Path, ...],
    methods: tuple[Path, ...],
    by_seed: Path,
) -> None:
    """Write the value that each training seed alone gives for the claims on our networks."""
    rows = []
    for source, results in _read(concepts, shots, draws, measures, methods).items():
        claims = [claim for claim in fcm_claims(world) if claim.source == source]
        for seed in results.seeds:
            evidence = FcmEvidence(Numbers(results.of_seed(seed), True, departures[source]))
            rows += [(c.full_id("fcm"), seed, judge(c, evidence).estimate.value) for c in claims]
    write_table(by_seed, pd.DataFrame(rows, columns=["id", "seed", "ours"]).dropna().round(3))


def _read(
    concepts: dict[str, list[str]],
    shots: int,
    draws: tuple[Path, ...],
    measures: tuple[Path, ...],
    methods: tuple[Path, ...],
) -> dict[str, Results]:
    """The results by source. The fair test comes last, and has no table of methods."""
    return {
        source: Results.read(draws[n], [measures[n], *methods[n : n + 1]], shots, concepts[source])
        for n, source in enumerate(concepts)
    }
