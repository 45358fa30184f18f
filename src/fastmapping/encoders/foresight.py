"""Heads on the explorer's code that predict how soon something will happen to it.

The events come from its own frames and actions. To foresee them, the code has to mark what causes
them, which the policy alone would do only as far as it must to steer.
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

EVENTS = ("cut", "upheaval", "reward")
PIXEL_CHANGE = 0.1  # in logarithms, so about a tenth
CUT_SHARE, UPHEAVAL_SHARE = 0.95, 0.8  # of the pixels
DISCOUNT = TRACE = 0.9
RARE = -3.0  # the logit that the heads start from
CAMERA_STILL = sum(ACTION_SIZES[: list(ACTION_BRANCHES).index("camera")])  # among the choices


def find_events(rollout: Rollout) -> Tensor:
    """[world, step, event]. A cut changes the whole view although the agent did not turn."""
    changed = np.abs(np.diff(glance(rollout.frames.numpy()), axis=1)) > PIXEL_CHANGE
    any_channel = changed[..., 0] | changed[..., 1] | changed[..., 2]
    share = torch.from_numpy(any_channel.mean(axis=(2, 3)))
    cut = (share > CUT_SHARE) & (rollout.choices[..., CAMERA_STILL] == 1)
    events = torch.stack([cut, share > UPHEAVAL_SHARE, rollout.rewards > 0], dim=-1)
    return events * rollout.acted[..., None]


class Foresight(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.heads = QuietLinear(CODE_UNITS, len(EVENTS))

    @torch.no_grad()
    def targets(self, rollout: Rollout) -> Tensor:
        """Estimates of DISCOUNT ** (steps until each event), [world, step, event]."""
        events, foreseen = find_events(rollout), (self.heads(rollout.codes) + RARE).sigmoid()
        acted = rollout.acted[..., None]
        surprise = estimate_advantages(events, foreseen, events, acted, DISCOUNT, TRACE)
        return foreseen[:, :-1] + surprise

    def forward(self, codes: Tensor, targets: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.heads(codes) + RARE, targets)
