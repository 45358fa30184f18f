"""The settings of read-outs, and the sections of config.yaml that evaluate them."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from fastmapping._runtime.settings import Section
from fastmapping.errors import InputError

MAX_SHOTS, MAX_PAIRS, MAX_TRIALS = 1_000, 10_000, 5_000
PAPER_THRESHOLD = 0.2
TAILS_PAIRS = 100  # A tail holds a third of all rows, so a pair says less than in a sparse code.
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
Order = Annotated[int, Field(ge=1, le=3)]
Trials = Annotated[int, Field(ge=1, le=MAX_TRIALS)]
Threshold = Annotated[float, Field(ge=0, le=1)]


class Readout(Section):
    """One way of reading a concept from a code: a method and its settings."""

    method: Method = "fcm"
    shots: Shots = 5
    pairs: Pairs = 10
    order: Order = 2
    threshold: Threshold | None = None  # None leaves the cut to the activity rule.
    activity: Activity | None = None  # It is None if the activity is fixed or is not needed.
    fixed_activity: float | None = Field(default=None, ge=0)

    @property
    def rule(self) -> str:
        """The activity rule in words. It is empty for a method that has none."""
        fixed = self.fixed_activity
        return self.activity or ("" if fixed is None else f"fixed at {fixed:g}")

    @property
    def common_threshold(self) -> float | None:
        """FCM's threshold if all concepts share one, and None if each has a cut of its own."""
        if self.method != "fcm" or (self.threshold is None and self.activity == "tails"):
            return None
        return PAPER_THRESHOLD if self.threshold is None else self.threshold

    def __str__(self) -> str:
        return self.method + f" (activity: {self.rule})" * bool(self.rule)


def checked_readout(usual_activity: Activity = "tails", **settings: Any) -> Readout:
    """Build a read-out from a user's settings, where None stands for a setting's default.

    `usual_activity` is the activity rule if none is given. A setting that is out of range, or that
    the method does not use, raises an InputError.
    """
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
    """The values to try for each setting, while the others keep their usual values."""

    shots: list[Shots]
    pairs: list[Pairs]
    threshold: list[Threshold]


class ConceptSettings(Section):
    """The usual read-out of a run, the values to sweep, and the number of trials and draws."""

    method: Method = "fcm"
    shots: Shots
    pairs: Pairs
    order: Order = 2
    threshold: Threshold | None  # None leaves the cut to the activity rule.
    activity: Literal["paper", "tails", "fixed"] = "paper"
    fixed_activity: float = Field(ge=0)
    sweeps: Sweeps
    trials: Trials
    resamples: int = Field(ge=2, le=10_000)
    permutations: int = Field(ge=19, le=10_000)
    trials_per_resample: Trials
    seed: int = Field(ge=0)

    def readout(self, **changes: Any) -> Readout:
        """Return the usual read-out, with `changes` to these settings.

        Settings that its method does not use are left out.
        """
        chosen = {name: getattr(self, name) for name in Readout.model_fields} | changes
        del chosen["activity" if chosen["activity"] == "fixed" else "fixed_activity"]
        method = chosen["method"]
        return Readout(**{k: v for k, v in chosen.items() if method in USED_BY.get(k, [method])})

    @model_validator(mode="after")
    def _sweeps_hold_what_the_claims_need(self) -> Self:
        for name, needed in (("shots", 1), ("pairs", 2)):
            if needed not in getattr(self.sweeps, name):
                raise ValueError(f"sweeps.{name} must include {needed}, which a claim is about")
        return self


class Protocols(Section):
    """How examples are drawn and tested, on the authors' data and on our own."""

    published: Protocol
    tower: Protocol


class ProjectionSettings(Section):
    """The settings of the t-SNE projection of a code."""

    frames: int = Field(ge=100, le=100_000)
    perplexity: float = Field(gt=0, lt=100)
