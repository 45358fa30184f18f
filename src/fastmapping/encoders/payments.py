"""Accounts for what a reward pays for, by the kind of step that earned it."""

import numpy as np
from torch import Tensor

from fastmapping.encoders.rollout import Step

QUIET, REWARDED = "quiet", "rewarded"


class Payments:
    """A step's kind is the name of the last number of the vector that rose in it.

    If none rose, it is REWARDED when the game gave a reward, and otherwise QUIET.
    """

    def __init__(self, vector: tuple[str, ...]) -> None:
        self.kinds = (QUIET, REWARDED, *vector)
        self.columns = [f"{what} {kind}" for what in ("share", "paid") for kind in self.kinds]
        self.seen: list[np.ndarray] = []

    def note(self, step: Step, from_game: np.ndarray) -> None:
        rose = step.after["vector"] > step.before["vector"]
        fits = np.column_stack([np.ones(len(rose), bool), from_game > 0, rose])
        self.seen.append(len(self.kinds) - 1 - fits[:, ::-1].argmax(1))

    def settle(self, rewards: Tensor, acted: Tensor) -> dict[str, float]:
        """Return each kind's share of the noted steps, and its part of their mean reward.

        Both tensors are [game, step]. The second figure over the first is the kind's mean reward.
        """
        counted = acted.bool().cpu().numpy()
        kinds, paid = np.column_stack(self.seen)[counted], rewards.cpu().numpy()[counted]
        self.seen.clear()
        sums = np.concatenate([np.bincount(kinds, each, len(self.kinds)) for each in (None, paid)])
        return dict(zip(self.columns, (sums / len(kinds)).tolist(), strict=True))
