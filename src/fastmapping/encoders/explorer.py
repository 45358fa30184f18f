"""What our reward-free agent adds to PPO: its own reward, foresight, and starts all over."""

import numpy as np
from torch import nn

from fastmapping.encoders.foresight import Foresight, find_events, gains_time
from fastmapping.encoders.networks import Policy
from fastmapping.encoders.novelty import Novelty
from fastmapping.encoders.policy_update import CodeLoss
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.names import ACTION_BRANCHES
from fastmapping.tower.env import TowerVectorEnv

FORWARD = ACTION_BRANCHES["walk"].index("forward")  # in the first branch
FORWARD_LOGIT = 2.0  # about four steps in five


class Explorer(nn.Module):
    def __init__(self, envs: TowerVectorEnv, settings: ExplorerSettings) -> None:
        super().__init__()
        self.envs, self.settings = envs, settings
        frames = envs.observe()[0]["image"]
        self.novelty = Novelty(frames, settings) if settings.reward == "novelty" else None
        self.foresight = Foresight() if settings.foresight else None

    def incline(self, policy: Policy) -> None:
        """Call once, on a new policy."""
        policy.actions.bias.data[FORWARD] = FORWARD_LOGIT * self.settings.forward

    def prepare(self, share_done: float) -> None:
        """Call before each rollout."""
        warmth = min(share_done / self.settings.warm_up, 1)
        if self.novelty:
            self.novelty.refit(warmth)
        if warmth == 1:  # the first floors are the simplest, so it learns to walk there
            wanderers = range(int(self.settings.wanderers * self.envs.num_envs))
            self.envs.restarts = {n: {"floor": "any", "anywhere": True} for n in wanderers}

    def reward(self, step: Step) -> np.ndarray:
        assert self.novelty
        paid = self.novelty(step.after["image"], step.restarted)
        if self.settings.forward:  # doors open backwards too, and then it never sees one
            paid *= step.actions[:, 0] == FORWARD
        gained = gains_time(step.before["vector"], step.after["vector"]) & ~step.restarted
        return paid + self.settings.clock * gained

    def foresight_loss(self, rollout: Rollout) -> CodeLoss | None:
        if (foresight := self.foresight) is None:
            return None
        targets = foresight.targets(rollout, find_events(rollout, self.settings.clock))
        return lambda codes, at: self.settings.foresight * foresight(codes, targets[at])
