"""An agent that learns from the sum of the game's reward and its curiosity."""

import torch

from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.ppo import Agent, train_agent
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import BothRewardsSettings, CuriositySettings
from fastmapping.encoders.training import Training
from fastmapping.world import Episodes

OBJECTIVE = Objective(
    label="Rewarded and curious",
    learns_from="acting",
    sections={"curiosity": CuriositySettings, "both_rewards": BothRewardsSettings},
)


class RewardedCurious(Agent):
    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__(training, envs)
        own = training.settings("both_rewards", BothRewardsSettings).model_dump()
        settings = training.settings("curiosity", CuriositySettings).model_copy(update=own)
        self.curiosity = Curiosity(self.policy, settings)

    def before_update(self, rollout: Rollout, optimiser: torch.optim.Optimizer) -> None:
        rollout.rewards += self.curiosity.learn(
            rollout, optimiser, self.network.batch_size, self.generator
        )


def train(training: Training) -> None:
    train_agent(training, RewardedCurious)
