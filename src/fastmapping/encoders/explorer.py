"""What our reward-free agent adds to PPO: novelty, foresight, and starts all over the tower."""

from torch import nn

from fastmapping.encoders.foresight import Foresight
from fastmapping.encoders.novelty import Novelty
from fastmapping.encoders.policy_update import CodeLoss
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.tower.env import TowerVectorEnv


class Explorer(nn.Module):
    def __init__(self, envs: TowerVectorEnv, settings: ExplorerSettings) -> None:
        super().__init__()
        self.envs, self.settings = envs, settings
        frames = envs.observe()[0]["image"]
        self.novelty = Novelty(frames, settings) if settings.reward == "novelty" else None
        self.foresight = Foresight() if settings.foresight else None

    def prepare(self, share_done: float) -> None:
        """Call before each rollout."""
        warmth = min(share_done / self.settings.warm_up, 1)
        if self.novelty:
            self.novelty.refit(warmth)
        if warmth == 1:  # the first floors are the simplest, so it learns to walk there
            wanderers = range(int(self.settings.wanderers * self.envs.num_envs))
            self.envs.restarts = {n: {"floor": "any", "anywhere": True} for n in wanderers}

    def foresight_loss(self, rollout: Rollout) -> CodeLoss | None:
        if (foresight := self.foresight) is None:
            return None
        targets = foresight.targets(rollout)
        return lambda codes, at: self.settings.foresight * foresight(codes, targets[at])
