"""The experience that one PPO update learns from."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastmapping.encoders.networks import CODE_UNITS, VECTOR_SIZE, Policy, one_hot, sample_actions
from fastmapping.names import ACTION_SIZES
from fastmapping.tower.env import TowerVectorEnv


class Step(NamedTuple):
    """All that an agent's own reward may depend on, for each world."""

    before: dict[str, np.ndarray]
    actions: np.ndarray
    after: dict[str, np.ndarray]
    restarted: np.ndarray


OwnReward = Callable[[Step], np.ndarray]  # takes the place of the game's


class Rollout:
    """Indexed [world, step]. What describes a state also has the one after the last step."""

    def __init__(
        self, worlds: int, steps: int, frame_size: int, device: torch.device | str = "cpu"
    ) -> None:
        zeros = partial(torch.zeros, device=device)
        self.frames = zeros(worlds, steps + 1, frame_size, frame_size, 3, dtype=torch.uint8)
        self.codes = zeros(worlds, steps + 1, CODE_UNITS)
        self.vectors = zeros(worlds, steps + 1, VECTOR_SIZE)
        self.raw_vectors = torch.zeros(worlds, steps + 1, VECTOR_SIZE)  # no network reads these
        self.values = zeros(worlds, steps + 1)
        self.choices = zeros(worlds, steps, sum(ACTION_SIZES))  # one-hot actions
        self.log_probabilities, self.rewards, self.ended = zeros(3, worlds, steps)
        self.acted = zeros(worlds, steps)  # 0 where the step only began a new episode
        self.waited = np.zeros(worlds, int)  # steps since the last reward

    def frames_at(self, worlds: Tensor, steps: Tensor) -> Tensor:
        # index_select copies whole frames; indexing with two tensors copies byte by byte.
        return self.frames.flatten(0, 1).index_select(0, worlds * self.frames.shape[1] + steps)


def no_reward(step: Step) -> np.ndarray:
    return np.zeros(len(step.actions))


@torch.no_grad()
def play(
    policy: Policy,
    envs: TowerVectorEnv,
    rollout: Rollout,
    generator: torch.Generator,
    patience: int | None = None,
    own_reward: OwnReward | None = None,
) -> list[tuple[int, int]]:
    """Fill the rollout. Returns the world and the floor of each episode that ended.

    A world starts over after `patience` steps with no reward: a lost agent learns little.
    """
    observation, _ = envs.observe()
    endings = []
    steps, device = rollout.ended.shape[1], rollout.frames.device
    for step in range(steps + 1):
        rollout.frames[:, step] = frames = torch.from_numpy(observation["image"]).to(device)
        rollout.raw_vectors[:, step] = vectors = torch.from_numpy(observation["vector"])
        policy.scale.observe(vectors := vectors.to(device))
        rollout.codes[:, step] = codes = policy.encoder(frames)
        rollout.vectors[:, step] = vectors = policy.scale(vectors)
        log_probabilities, rollout.values[:, step] = policy.decide(codes, vectors)
        if step == steps:
            break
        actions = sample_actions(log_probabilities, generator)
        rollout.choices[:, step] = choices = one_hot(actions).to(device)
        rollout.log_probabilities[:, step] = (log_probabilities * choices).sum(1)
        before, restarting = observation, envs.ended
        rollout.acted[:, step] = torch.from_numpy(~restarting)
        observation, rewards, ended, _, truth = envs.step(actions.numpy())
        if own_reward:
            rewards = own_reward(Step(before, actions.numpy(), observation, restarting))
        rollout.rewards[:, step] = torch.from_numpy(rewards)
        rollout.ended[:, step] = torch.from_numpy(ended)
        if patience:
            rollout.waited = np.where((rewards > 0) | restarting, 0, rollout.waited + 1)
            envs.ended |= rollout.waited >= patience
        endings += [(n, int(truth["floor"][n])) for n in np.flatnonzero(envs.ended).tolist()]
    return endings
