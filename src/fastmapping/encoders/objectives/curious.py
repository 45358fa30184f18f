"""The paper's agent, whose only reward is the error of its curiosity module."""

import numpy as np
import torch

from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.payments import Payments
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
        self.payments = Payments(training.world.vector)
        self.figures = dict.fromkeys(["clipped", "code_spread", *self.payments.columns], 0.0)

    def reward(self, step: Step, from_game: np.ndarray) -> np.ndarray:
        self.payments.note(step, from_game)
        return np.zeros(len(from_game))

    def before_update(self, rollout: Rollout, optimiser: torch.optim.Optimizer) -> None:
        rewards = self.curiosity.learn(rollout, optimiser, self.network.batch_size, self.generator)
        rollout.rewards += rewards
        self.figures |= self.payments.settle(rewards, rollout.acted)
        self.figures["clipped"] = float((rewards == 1).sum() / rollout.acted.sum())
        self.figures["code_spread"] = float(rollout.codes.flatten(0, 1).std(0).mean())


def train(training: Training) -> None:
    train_agent(training, Curious)
