"""What `fastmapping check` has recomputed, from what, and where the record disagrees."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Basis = Literal["pixels", "weights", "codes", "authors", "scores", "files", "nothing"]
HEADINGS: dict[Basis, str] = {
    "pixels": "Recomputed from pixels",
    "weights": "Recomputed from weights",
    "codes": "Recomputed from stored codes",
    "authors": "Recomputed from the authors' data",
    "scores": "Recomputed from stored scores",
    "files": "Compared",
    "nothing": "Not checked",
}
MOST_PROBLEMS_SHOWN = 30


class Finding(NamedTuple):
    basis: Basis
    what: str  # a phrase that can stand under its heading
    problems: Sequence[str] = ()


def describe(findings: Sequence[Finding]) -> str:
    """The findings as text, which ends with whether the check has passed."""
    lines = []
    for basis, heading in HEADINGS.items():
        own = {f.what + " (FAILED)" * bool(f.problems): 0 for f in findings if f.basis == basis}
        lines += [f"{heading}:", *(f"  {what}" for what in own)] if own else []
    if not (problems := [problem for each in findings for problem in each.problems]):
        return "\n".join([*lines, "The check has passed."])
    lines += ["Problems:", *(f"  {problem}" for problem in problems[:MOST_PROBLEMS_SHOWN])]
    count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
    return "\n".join([*lines, f"The check has failed, with {count}."])
