"""An agent that learns from the game's reward alone. It also collects the training frames."""

from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.ppo import Agent, train_agent
from fastmapping.encoders.training import Training

OBJECTIVE = Objective(label="Rewarded agent", learns_from="acting")


def train(training: Training) -> None:
    train_agent(training, Agent)
