"""How runs on compositional instructions are verified and recorded."""

from typing import Any

from fastmapping.claims.definitions import PUBLISHED
from fastmapping.report.checks import Checks, Comparison

NETWORK_POINTS, LEARNER_CLAIM = 4, 0.25


class InstructionChecks(Checks):
    kept = tuple(f"tables/instructions/{n}.csv" for n in ("measures", "networks", "*.parameters"))

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        if was.source == PUBLISHED:
            return super().compare_claim(comparison, now, was)
        # The networks' rounding differs between processors, and then so does their training.
        is_network = any(name in was.id for name in ("lstm", "attention", "networks"))
        margin = NETWORK_POINTS if is_network else LEARNER_CLAIM
        comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
        comparison.check_verdict(now, was, is_firm=not is_network or now.ours == was.ours)
