"""A measured value, with everything that bears on its verdict."""

from typing import Literal, NamedTuple

import numpy as np


class Caveat(NamedTuple):
    """A reason why a value cannot decide a claim.

    A claim is `not run` if a caveat blocks "judging", and `inconclusive` if one blocks "deciding".
    If one blocks "passing", the claim can still fail.
    """

    blocks: Literal["judging", "deciding", "passing"]
    reason: str


class Estimate(NamedTuple):
    """A value with its 95% interval, whose ends are NaN if it has none."""

    value: float
    low: float = np.nan
    high: float = np.nan
    counted: str = ""  # such as "18 of 22.", for a share
    seeds: float = np.nan  # the training seeds behind it, if it is about a way of training
    caveats: frozenset[Caveat] = frozenset()

    def with_caveat(self, caveat: Caveat) -> "Estimate":
        return self._replace(caveats=self.caveats | {caveat})
