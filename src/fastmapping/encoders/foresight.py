"""Heads on the explorer's code that predict how soon something will happen to it.

The events come from its own observations and actions. To foresee them, the code has to mark what
causes them, which the policy alone would do only as far as it must to steer.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders.advantages import estimate_advantages
from fastmapping.encoders.networks import CODE_UNITS, QuietLinear
from fastmapping.encoders.novelty import glance
from fastmapping.encoders.rollout import Rollout
from fastmapping.names import ACTION_BRANCHES, ACTION_SIZES

EVENTS = {"cut": 3.0, "upheaval": 1.0, "new place": 1.0, "more time": 1.0}  # and their weights
CLOCK, FLOOR = -2, -1  # in the vector
PIXEL_CHANGE = 0.1  # in logarithms, so about a tenth
CUT_SHARE, UPHEAVAL_SHARE = 0.95, 0.8  # of the pixels
DISCOUNT = TRACE = 0.9
RARE = -3.0  # the logit that the heads start from
CAMERA_STILL = sum(ACTION_SIZES[: list(ACTION_BRANCHES).index("camera")])  # among the choices


def gains_time(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Where the clock rose within a floor. Its rise at a new floor would be the game's reward."""
    change = after - before
    return (change[..., CLOCK] > 0) & (change[..., FLOOR] == 0)


def find_events(rollout: Rollout, clock_reward: float) -> Tensor:
    """[world, step, event]. A cut changes the whole view although the agent did not turn."""
    changed = np.abs(np.diff(glance(rollout.frames), axis=1)) > PIXEL_CHANGE
    any_channel = changed[..., 0] | changed[..., 1] | changed[..., 2]
    device = rollout.frames.device
    share = torch.from_numpy(any_channel.mean(axis=(2, 3))).to(device)
    cut = (share > CUT_SHARE) & (rollout.choices[..., CAMERA_STILL] == 1)
    vectors = rollout.raw_vectors.numpy()
    gained = torch.from_numpy(gains_time(vectors[:, :-1], vectors[:, 1:]))
    for_time = clock_reward * gained.to(device)
    events = torch.stack(
        [cut, share > UPHEAVAL_SHARE, rollout.rewards > for_time, for_time > 0], -1
    )
    return events * rollout.acted[..., None]


class Foresight(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.heads = QuietLinear(CODE_UNITS, len(EVENTS))

    @torch.no_grad()
    def targets(self, rollout: Rollout, events: Tensor) -> Tensor:
        """Estimates of DISCOUNT ** (steps until each event), [world, step, event]."""
        foreseen = (self.heads(rollout.codes) + RARE).sigmoid()
        acted = rollout.acted[..., None]
        surprise = estimate_advantages(events, foreseen, events, acted, DISCOUNT, TRACE)
        return foreseen[:, :-1] + surprise

    def forward(self, codes: Tensor, targets: Tensor) -> Tensor:
        logits = self.heads(codes) + RARE
        errors = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        return (errors @ torch.tensor(list(EVENTS.values())).to(errors.device)).mean()
