"""Our own agent, which gets no reward from the game. docs/explorer.md explains each part.

It rewards itself for reaching new places and for gaining time. It also learns to foresee events,
and some of its games start on any floor.
"""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import torch
from pydantic import Field, PositiveFloat

from fastmapping._runtime.settings import Section
from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.foresight import Clock, Foresight, find_events
from fastmapping.encoders.novelty import Novelty
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.policy_update import CodeLoss
from fastmapping.encoders.ppo import Agent, train_agent
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.settings import CuriositySettings
from fastmapping.encoders.training import Training
from fastmapping.world import Episodes


class ExplorerSettings(Section):
    """The `explorer` section of config.yaml, which explains each key."""

    reward: Literal["novelty", "curiosity"]
    slow_features: int = Field(ge=1, le=27)
    first_radius: PositiveFloat
    radius: PositiveFloat
    memory: int = Field(ge=1, le=10_000)
    forward: bool
    clock: float = Field(ge=0)
    foresight: float = Field(ge=0)
    advantage_floor: float = Field(ge=0)
    wanderers: float = Field(ge=0, lt=1)
    warm_up: float = Field(gt=0, le=1)


def unused_sections(sections: Mapping[str, Any]) -> list[str]:
    return ["curiosity"] if sections["explorer"].reward == "novelty" else []


OBJECTIVE = Objective(
    label="Explorer (our variant)",
    learns_from="acting",
    sections={"explorer": ExplorerSettings, "curiosity": CuriositySettings},
    unused=unused_sections,
)

FORWARD_LOGIT = 2.0  # in the tower, a new policy then walks forward on about four steps in five


class Explorer(Agent):
    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__(training, envs)
        self.settings = settings = training.settings("explorer", ExplorerSettings)
        self.advantage_floor = settings.advantage_floor
        self.curiosity: Curiosity | None = None
        self.novelty: Novelty | None = None
        if settings.reward == "novelty":
            frames = envs.observe()[0]["image"]
            self.novelty = Novelty(
                frames, settings.slow_features, settings.memory, settings.first_radius
            )
        else:
            curiosity = training.settings("curiosity", CuriositySettings)
            self.curiosity = Curiosity(self.policy, curiosity)
            self.patience = None  # curiosity rewards every step, but only after the rollout
        self.foresight = Foresight() if settings.foresight else None

        # A world may lack any of these, and the explorer then goes without the part concerned.
        world = training.world
        choices = [(branch, name) for branch in world.actions for name in world.actions[branch]]
        branches, names = zip(*choices, strict=True)
        self.camera_still = branches.index("camera") if "camera" in branches else None
        self.forward_choice = None
        if settings.forward and "forward" in names:
            self.forward_choice = names.index("forward")
            branch = branches[self.forward_choice]
            self.forward_branch = list(world.actions).index(branch)
            self.forward_action = world.actions[branch].index("forward")
        self.clock = Clock.among(world.vector)

    def start(self, device: torch.device) -> None:
        if self.forward_choice is not None:
            self.policy.actions.bias.data[self.forward_choice] = FORWARD_LOGIT
        for part in self.children():
            if part is not self.novelty:  # novelty uses NumPy, so it stays on the CPU
                part.to(device)

    def before_rollout(self, share_done: float) -> None:
        settings = self.settings
        warmth = min(share_done / settings.warm_up, 1)
        if self.novelty:
            # At first small moves count as new places, so that a clumsy policy finds some reward.
            growth = warmth * (settings.radius - settings.first_radius)
            self.novelty.refit(radius=settings.first_radius + growth)
        if warmth == 1:  # until then it learns to walk on the first floors, which are the simplest
            wanderers = range(int(settings.wanderers * self.envs.num_envs))
            self.envs.restarts = {n: {"floor": "any", "anywhere": True} for n in wanderers}

    def reward(self, step: Step, from_game: np.ndarray) -> np.ndarray:
        if not self.novelty:
            return np.zeros(len(from_game))
        paid = self.novelty(step.after["image"], step.restarted)
        if self.forward_choice is not None:  # walking backwards, it would not see what it passes
            paid *= step.actions[:, self.forward_branch] == self.forward_action
        gained = self.clock.gains(step.before["vector"], step.after["vector"]) & ~step.restarted
        return paid + self.settings.clock * gained

    def code_loss(self, rollout: Rollout) -> CodeLoss | None:
        if (foresight := self.foresight) is None:
            return None
        events = find_events(rollout, self.clock, self.settings.clock, self.camera_still)
        targets = foresight.targets(rollout, events)
        return lambda codes, at: self.settings.foresight * foresight(codes, targets[at])

    def before_update(
        self, rollout: Rollout, optimiser: torch.optim.Optimizer, generator: torch.Generator
    ) -> None:
        if self.curiosity:
            rollout.rewards += self.curiosity.learn(
                rollout, optimiser, self.network.batch_size, generator
            )


def train(training: Training) -> None:
    train_agent(training, Explorer)
