"""Offers the measures of people and of the learners to the claims engine."""

from pathlib import Path

from fastmapping.claims.definitions import PUBLISHED, Call, Claim, load_claims
from fastmapping.claims.estimates import Caveat, Estimate
from fastmapping.claims.measures import MeasureTable
from fastmapping.claims.verdicts import NO_DATA, NotRun, write_verdicts

SHORT_TRAINING = (
    "This run's networks have fewer presentations, widths or seeds than the paper's, so this is "
    "only the nearest figure. The `extended` preset gives the verdict."
)


class InstructionEvidence(MeasureTable):
    def __init__(self, path: Path, is_full_length: bool) -> None:
        super().__init__(path)
        self.is_full_length, self.has_people = is_full_length, "people" in self.table.index

    def estimate(self, measure: Call, claim: Claim) -> Estimate:
        if "people" in claim.needs and not self.has_people:
            raise NotRun(NO_DATA)
        found = super().estimate(measure, claim)
        is_short = "full_length" in claim.needs and not self.is_full_length
        return found.with_caveat(Caveat("judging", SHORT_TRAINING)) if is_short else found


def instruction_claims() -> list[Claim]:
    return load_claims(Path(__file__).with_name("claims.yaml"))


def judge_instructions(
    sources: list[str], full_length: bool, smoke: bool, claims: Path, measures: Path | None = None
) -> None:
    """Write the verdicts on `sources`. With `full_length`, the RNNs trained as in the paper."""
    found = InstructionEvidence(measures, full_length) if measures else None
    evidence: dict[str, InstructionEvidence | None] = dict.fromkeys(sources, found)
    evidence[PUBLISHED] = found if found and found.has_people else None
    write_verdicts(claims, "instructions", instruction_claims(), evidence, smoke)
