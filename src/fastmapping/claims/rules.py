"""The rules by which a claim passes or fails."""

from typing import Self

from pydantic import model_validator

from fastmapping._runtime.settings import Section
from fastmapping.claims.estimates import Estimate


class Rule(Section):
    """What a measure must do for its claim to pass. Exactly one of the fields is set."""

    within: float | None = None  # of the paper's value
    above: float | None = None
    below: float | None = None
    between: tuple[float, float] | None = None
    clearly_above: float | None = None  # over its whole interval

    @model_validator(mode="after")
    def _one_is_set(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(f"a rule has exactly one of {', '.join(type(self).model_fields)}")
        return self

    def apply(self, estimate: Estimate, paper: float | None) -> tuple[bool, str]:
        """Whether the rule is met, and a sentence that says why."""
        ours, low = estimate.value, estimate.low
        if self.within is not None and paper is not None:
            gap, side = abs(ours - paper), "above" if ours > paper else "below"
            return (
                gap <= self.within,
                f"It is {gap:.2f} {side} the paper's value; {self.within:g} is allowed.",
            )
        if self.clearly_above is not None:
            met = low > self.clearly_above
            return (
                met,
                f"Its interval starts at {low:.2f}; above {self.clearly_above:g} is needed.",
            )
        if self.between is not None:
            met = self.between[0] <= ours <= self.between[1]
        elif self.above is not None:
            met = ours > self.above
        else:
            met = self.below is not None and ours < self.below
        return met, f"{ours:.3g} is {'' if met else 'not '}{self}."

    def __str__(self) -> str:
        if self.between is not None:
            wording = "exactly {:g}" if len(set(self.between)) == 1 else "between {:g} and {:g}"
            return wording.format(*self.between)
        ((kind, bound),) = self.model_dump(exclude_none=True).items()
        wordings = {
            "within": "within {:g} of the paper",
            "clearly_above": "above {:g} over its whole interval",
        }
        return wordings.get(kind, kind + " {:g}").format(bound)
