"""What the two papers' claims share: rules, findings, and the table of verdicts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping._runtime.settings import Section

COLUMNS = ["id", "source", "statement", "paper", "ours", "low", "high", "verdict", "reason"]
NO_DATA = "The authors' data was not available. The next run that can get it will check this."
SMOKE = "The smoke preset is too small for this to mean anything."


class Rule(Section):
    """Exactly one of these is set."""

    within: float | None = None
    above: float | None = None
    below: float | None = None
    between: tuple[float, float] | None = None
    clearly_above: float | None = None

    def apply(self, ours: float, low: float, paper: float | None) -> tuple[bool, str]:
        """Whether the rule is met, and a sentence that says why."""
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


@dataclass(frozen=True)
class Finding:
    verdict: str
    reason: str
    ours: float = np.nan
    low: float = np.nan
    high: float = np.nan


def write_verdicts(path: Path, rows: list[dict[str, Any]]) -> None:
    write_table(path, pd.DataFrame(rows, columns=COLUMNS).round(3))


def join_verdicts(parts: list[Path], claims: Path) -> None:
    write_table(claims, pd.concat(map(pd.read_csv, parts)))
