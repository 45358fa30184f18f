"""The paper's agent, whose only reward is the error of its curiosity module."""

import numpy as np
import torch

from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.ppo import Agent, train_agent
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.settings import CuriositySettings
from fastmapping.encoders.training import Training
from fastmapping.world import Episodes

OBJECTIVE = Objective(
    label="Curious agent", learns_from="acting", sections={"curiosity": CuriositySettings}
)


class Curious(Agent):
    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__(training, envs)
        self.curiosity = Curiosity(self.policy, training.settings("curiosity", CuriositySettings))
        self.patience = None  # curiosity rewards every step, but only after the rollout

    def reward(self, step: Step, from_game: np.ndarray) -> np.ndarray:
        return np.zeros(len(from_game))

    def before_update(self, rollout: Rollout, optimiser: torch.optim.Optimizer) -> None:
        rollout.rewards += self.curiosity.learn(
            rollout, optimiser, self.network.batch_size, self.generator
        )


def train(training: Training) -> None:
    train_agent(training, Curious)
