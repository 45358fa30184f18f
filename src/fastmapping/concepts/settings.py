"""The `concepts` section of config.yaml, which explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from fastmapping.errors import InputError
from fastmapping.section import Section

MAX_SHOTS, MAX_PAIRS, MAX_TRIALS = 1_000, 10_000, 5_000

Protocol = Literal["held-out", "authors"]
Method = Literal["fcm", "prototype", "neighbours", "svm", "logistic"]
Shots = Annotated[int, Field(ge=1, le=MAX_SHOTS)]
Pairs = Annotated[int, Field(ge=1, le=MAX_PAIRS)]
Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]
Threshold = Annotated[float, Field(ge=0, le=1)]


class Readout(Section):
    """One way of reading a concept from a code. The defaults are the paper's."""

    method: Method = "fcm"
    shots: Shots = 5
    pairs: Pairs = 10
    order: int = Field(2, ge=1, le=3)
    threshold: Threshold = 0.2
    fixed_activity: float | None = Field(None, ge=0)


def checked_readout(**settings: Any) -> Readout:
    try:
        return Readout(**settings)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{problem['loc'][0]}: {problem['msg']}, not {problem['input']!r}"
        ) from None


class Sweeps(Section):
    shots: list[Shots]
    pairs: list[Pairs]
    threshold: list[Threshold]


class ConceptSettings(Section):
    shots: Shots
    pairs: Pairs
    threshold: Threshold
    fixed_activity: float = Field(ge=0)
    sweeps: Sweeps
    trials: Trials
    resamples: int = Field(ge=2, le=10_000)
    permutations: int = Field(ge=19, le=10_000)
    trials_per_resample: Trials
    seed: int = Field(ge=0)

    @model_validator(mode="after")
    def _sweeps_hold_what_the_claims_need(self) -> Self:
        for name, needed in (("shots", 1), ("pairs", 2)):
            if needed not in getattr(self.sweeps, name):
                raise ValueError(f"sweeps.{name} must include {needed}, which a claim is about")
        return self


class Protocols(Section):
    published: Protocol
    tower: Protocol


class ProjectionSettings(Section):
    frames: int = Field(ge=100, le=100_000)
    perplexity: float = Field(gt=0, lt=100)
