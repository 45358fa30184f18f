"""Heads on the explorer's code that predict how soon something will happen to it.

The events come from its own observations and actions. To foresee them, the code has to mark what
causes them. The policy alone would make it do so only as far as steering requires.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders.advantages import estimate_advantages
from fastmapping.encoders.networks import CODE_UNITS, Head
from fastmapping.encoders.novelty import glance
from fastmapping.encoders.rollout import Rollout

EVENTS = {"cut": 3.0, "upheaval": 1.0, "new place": 1.0, "more time": 1.0}  # and their weights
PIXEL_CHANGE = 0.1  # in logarithms, so about a tenth
CUT_SHARE, UPHEAVAL_SHARE = 0.95, 0.8  # of the pixels
DISCOUNT = TRACE = 0.9
RARE = -3.0  # the logit that the heads start from


class Clock(NamedTuple):
    """Where the time left and the floor are in a world's vector. None means that it lacks one."""

    time: int | None
    floor: int | None

    @classmethod
    def among(cls, names: tuple[str, ...]) -> "Clock":
        return cls(*(names.index(name) if name in names else None for name in ("time", "floor")))

    def gains(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """Mark the steps at which the time rose within a floor, given the vectors around them.

        The rise at a new floor is left out, because it would be the game's reward in disguise.
        """
        change = after - before
        if self.time is None:
            return np.zeros(change.shape[:-1], bool)
        rose = change[..., self.time] > 0
        return rose if self.floor is None else rose & (change[..., self.floor] == 0)


def find_events(
    rollout: Rollout, clock: Clock, clock_reward: float, camera_still: int | None
) -> Tensor:
    """Mark the EVENTS in a rollout, [game, step, event].

    An upheaval changes most of the view. A cut changes nearly all of it although the agent did not
    turn. `camera_still` is the place of that choice among all choices, if the world has a camera.
    """
    changed = np.abs(np.diff(glance(rollout.frames), axis=1)) > PIXEL_CHANGE
    any_channel = changed[..., 0] | changed[..., 1] | changed[..., 2]
    device = rollout.frames.device
    share = torch.from_numpy(any_channel.mean(axis=(2, 3))).to(device)
    cut = share > CUT_SHARE
    if camera_still is not None:
        cut = cut & (rollout.choices[..., camera_still] == 1)
    vectors = rollout.raw_vectors.numpy()
    gained = torch.from_numpy(clock.gains(vectors[:, :-1], vectors[:, 1:]))
    for_time = clock_reward * gained.to(device)
    events = torch.stack(
        [cut, share > UPHEAVAL_SHARE, rollout.rewards > for_time, for_time > 0], -1
    )
    return events * rollout.acted[..., None]


class Foresight(nn.Module):
    """One linear head for each event. Calling it with codes and targets returns its loss."""

    def __init__(self) -> None:
        super().__init__()
        self.heads = Head(CODE_UNITS, len(EVENTS))

    @torch.no_grad()
    def targets(self, rollout: Rollout, events: Tensor) -> Tensor:
        """Return estimates of DISCOUNT ** (steps until each event), [game, step, event]."""
        foreseen = (self.heads(rollout.codes) + RARE).sigmoid()
        acted = rollout.acted[..., None]
        surprise = estimate_advantages(events, foreseen, events, acted, DISCOUNT, TRACE)
        return foreseen[:, :-1] + surprise

    def forward(self, codes: Tensor, targets: Tensor) -> Tensor:
        logits = self.heads(codes) + RARE
        errors = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        return (errors @ torch.tensor(list(EVENTS.values())).to(errors.device)).mean()
