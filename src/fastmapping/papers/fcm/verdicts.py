"""Offers the results on fast concept mapping to the claims engine."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.claims.definitions import Call, Claim, load_claims
from fastmapping.claims.estimates import Estimate
from fastmapping.claims.verdicts import Objection, judge, write_verdicts
from fastmapping.papers.fcm.results import Results
from fastmapping.papers.fcm.statistics import compute

SIGNIFICANCE = 0.05
ON_THE_USUAL_READOUT = ("accuracy", "shots", "parameters", "readouts", "thresholds", "variants")
OTHER_READOUT = (
    "This claim is about the paper's read-out, and this run sets another method, order, activity "
    "rule or cut. Shown is the figure with that read-out."
)


@dataclass(frozen=True)
class FcmEvidence:
    results: Results
    is_papers_readout: bool = True

    def estimate(self, measure: Call, claim: Claim) -> Estimate:
        return compute(self.results, measure).estimate()

    def objection(self, claim: Claim) -> Objection | None:
        if not self.is_papers_readout and claim.figure in ON_THE_USUAL_READOUT:
            return Objection(OTHER_READOUT)
        if code := claim.needs.get("signal"):
            p = self.results.p_above_chance(*code)
            reason = f"FCM is not above chance for {signal_of(claim)} (p = {p:.2f})"
            if p >= SIGNIFICANCE:
                return Objection(f"{reason}, so this says nothing.", fails=True)
        return None


def signal_of(claim: Claim) -> str:
    """In words, the code that FCM must read above chance for the claim to count."""
    encoder, *concept = claim.needs["signal"]
    return f"the {encoder} code" + "".join(f"'s {c.replace('_', ' ')}" for c in concept)


def fcm_claims(world: str = "tower") -> list[Claim]:
    """The claims. `world` is the source of our networks, which the file calls `tower`."""
    return load_claims(Path(__file__).with_name("claims.yaml"), {"tower": world})


def judge_fcm(
    sources: list[str],
    concepts: dict[str, list[str]],
    world: str,
    shots: int,
    is_papers_readout: bool,
    smoke: bool,
    claims: Path,
    draws: tuple[Path, ...] = (),
    measures: tuple[Path, ...] = (),
    methods: tuple[Path, ...] = (),
) -> None:
    """Write the verdicts on `sources`. `concepts` and the tables cover those that are at hand."""
    evidence: dict[str, FcmEvidence | None] = dict.fromkeys(sources)
    for source, table, *others in zip(concepts, draws, measures, methods, strict=True):
        results = Results.read(table, others, shots, concepts[source])
        evidence[source] = FcmEvidence(results, is_papers_readout)
    write_verdicts(claims, "fcm", fcm_claims(world), evidence, smoke)


def judge_seeds(
    concepts: dict[str, list[str]],
    world: str,
    shots: int,
    is_papers_readout: bool,
    draws: tuple[Path],
    measures: tuple[Path],
    methods: tuple[Path],
    by_seed: Path,
) -> None:
    """Write what each training seed alone gives for the claims on our networks."""
    results = Results.read(*draws, [*measures, *methods], shots, concepts[world])
    seeds = {seed: FcmEvidence(results.of_seed(seed), is_papers_readout) for seed in results.seeds}
    rows = [
        (claim.full_id("fcm", world), seed, finding.estimate.value, finding.verdict)
        for claim in fcm_claims(world)
        if world in claim.sources
        for seed, evidence in seeds.items()
        if (finding := judge(claim, world, evidence)).verdict != "not run"
    ]
    write_table(by_seed, pd.DataFrame(rows, columns=["id", "seed", "ours", "verdict"]).round(3))
