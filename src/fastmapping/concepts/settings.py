"""The `concepts` section of config.yaml, which explains each key."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from fastmapping._runtime.settings import Section
from fastmapping.errors import InputError

MAX_SHOTS, MAX_PAIRS, MAX_TRIALS = 1_000, 10_000, 5_000
PAPER_THRESHOLD = 0.2
TAILS_PAIRS = 100  # a tail holds a third of all rows, so each pair says less than in a sparse code
ON_ACTIVE_UNITS = ("fcm", "svm")
USED_BY: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("pairs", "order", "threshold"), ("fcm",)),
    **dict.fromkeys(("activity", "fixed_activity"), ON_ACTIVE_UNITS),
}

Activity = Literal["tails", "paper"]
Protocol = Literal["held-out", "authors"]
Method = Literal["fcm", "prototype", "neighbours", "svm", "logistic"]
Shots = Annotated[int, Field(ge=1, le=MAX_SHOTS)]
Pairs = Annotated[int, Field(ge=1, le=MAX_PAIRS)]
Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]
Threshold = Annotated[float, Field(ge=0, le=1)]


class Readout(Section):
    """One way of reading a concept from a code."""

    method: Method = "fcm"
    shots: Shots = 5
    pairs: Pairs = 10
    order: int = Field(default=2, ge=1, le=3)
    threshold: Threshold | None = None  # None leaves it to the activity rule
    activity: Activity | None = None  # None with a fixed activity, or a method that needs none
    fixed_activity: float | None = Field(default=None, ge=0)

    @property
    def rule(self) -> str:
        """The activity rule in words; empty for a method that has none."""
        fixed = self.fixed_activity
        return self.activity or ("" if fixed is None else f"fixed at {fixed:g}")

    def __str__(self) -> str:
        return self.method + f" (activity: {self.rule})" * bool(self.rule)


def checked_readout(usual_activity: Activity = "tails", **settings: Any) -> Readout:
    """From a user's settings. None is the default, and one with no effect is refused."""
    try:
        readout = Readout(**{name: value for name, value in settings.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{problem['loc'][0]}: {problem['msg']}, not {problem['input']!r}"
        ) from None
    for name in readout.model_fields_set:
        if readout.method not in USED_BY.get(name, [readout.method]):
            users = " and ".join(USED_BY[name])
            raise InputError(
                f"{name} is a setting of {users}, and does nothing for {readout.method}"
            )
    if readout.fixed_activity is not None and readout.activity:
        raise InputError("a fixed activity takes the place of the activity rule: give one of them")
    if readout.method in ON_ACTIVE_UNITS and readout.fixed_activity is None:
        readout = readout.model_copy(update={"activity": readout.activity or usual_activity})
    if (readout.method, readout.activity, settings.get("pairs")) == ("fcm", "tails", None):
        readout = readout.model_copy(update={"pairs": TAILS_PAIRS})
    return readout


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
