"""The rules by which a claim passes, fails or is inconclusive."""

from typing import Literal, Self

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from fastmapping._runtime.settings import Section
from fastmapping.claims.estimates import Estimate

Outcome = Literal["passes", "fails", "inconclusive"]


class Rule(Section):
    """What a measure must do for its claim to pass. Exactly one of the fields is set."""

    above: float | None = None
    below: float | None = None
    between: tuple[float, float] | None = None
    within: PositiveFloat | None = None  # of the paper's value
    equal_within: PositiveFloat | None = None  # the margin around 0 of an equivalence test
    recount: NonNegativeFloat | None = None  # the tolerance for the paper's number, worked out anew

    @model_validator(mode="after")
    def _one_is_set(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(f"a rule has exactly one of {', '.join(type(self).model_fields)}")
        return self

    @property
    def needs_papers_value(self) -> bool:
        return self.within is not None or self.recount is not None

    def apply(self, estimate: Estimate, paper: float = np.nan) -> tuple[Outcome, str]:
        """The outcome, and a sentence that says why."""
        if self.recount is not None:  # of the same data, so its interval has no bearing
            gap, side = abs(estimate.value - paper), "above" if estimate.value > paper else "below"
            reason = f"It is {gap:.2f} {side} the paper's value; {self.recount:g} is allowed."
            return "passes" if gap <= self.recount else "fails", reason
        if np.isnan(estimate.low):
            return "inconclusive", "It has no interval."
        lowest, highest = self._allowed(paper)
        if lowest < estimate.low and estimate.high < highest:
            return "passes", f"Its whole interval is {self}."
        if estimate.high <= lowest or highest <= estimate.low:
            return "fails", f"No part of its interval is {self}."
        return "inconclusive", f"Only part of its interval is {self}."

    def _allowed(self, paper: float) -> tuple[float, float]:
        if self.within:
            return paper - self.within, paper + self.within
        if self.equal_within:
            return -self.equal_within, self.equal_within
        lowest = -np.inf if self.above is None else self.above
        return self.between or (lowest, np.inf if self.below is None else self.below)

    def __str__(self) -> str:
        if self.between:
            return "between {:g} and {:g}".format(*self.between)
        ((kind, bound),) = self.model_dump(exclude_none=True).items()
        wordings = {
            "within": "within {:g} of the paper's value",
            "equal_within": "within {:g} of zero",
            "recount": "a recount within {:g} of the paper's value",
        }
        return wordings.get(kind, kind + " {:g}").format(bound)
