"""Plays a rollout, which is the experience that one PPO update learns from."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastmapping.encoders.networks import CODE_UNITS, Policy, Sizes, one_hot
from fastmapping.errors import InputError
from fastmapping.world import Episodes


class Step(NamedTuple):
    """One step of every game, as the agent experienced it. It holds no ground truth."""

    before: dict[str, np.ndarray]
    actions: np.ndarray
    after: dict[str, np.ndarray]
    restarted: np.ndarray  # marks the games in which this step only began a new episode


# Takes a step and the game's rewards for it, and returns the rewards that the agent learns from.
Reward = Callable[[Step, np.ndarray], np.ndarray]


class Rollout:
    """Tensors indexed [game, step]. Those that describe a state also hold the final state."""

    def __init__(
        self,
        games: int,
        steps: int,
        frame_size: int,
        sizes: Sizes,
        device: torch.device | str = "cpu",
    ) -> None:
        zeros = partial(torch.zeros, device=device)
        self.frames = zeros(games, steps + 1, frame_size, frame_size, 3, dtype=torch.uint8)
        self.codes = zeros(games, steps + 1, CODE_UNITS)
        self.raw_vectors, self.vectors = zeros(2, games, steps + 1, sizes.vector)  # and scaled
        self.values = zeros(games, steps + 1)
        self.choices = zeros(games, steps, sum(sizes.actions))  # one-hot actions
        self.log_probabilities, self.rewards, self.ended = zeros(3, games, steps)
        self.acted = zeros(games, steps)  # 0 where the step only began a new episode
        self.waited = np.zeros(games, int)  # steps since the last reward

    def frames_at(self, games: Tensor, steps: Tensor) -> Tensor:
        """Return the frame at each pair of a game and a step."""
        # index_select copies whole frames; indexing with two tensors copies byte by byte.
        rows = games * self.frames.shape[1] + steps
        return self.frames.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, rows.shape)


@torch.no_grad()
def play(
    policy: Policy,
    envs: Episodes,
    rollout: Rollout,
    choose: Callable[[Tensor], Tensor],
    patience: int | None = None,
    reward: Reward | None = None,
) -> list[tuple[int, int]]:
    """Fill the rollout. Return the game and the top floor of each episode that ended.

    `choose` turns the policy's log-probabilities into actions. A game starts over after `patience`
    steps with no reward, since a lost agent learns little.
    """
    observation, _ = envs.observe()
    endings = []
    steps, device = rollout.ended.shape[1], rollout.frames.device

    def sent(values: np.ndarray | Tensor) -> Tensor:
        """Copy without waiting for a GPU, so that a step waits only for its actions."""
        return torch.as_tensor(values).to(device, non_blocking=True)

    for step in range(steps + 1):
        rollout.frames[:, step] = frames = sent(observation["image"])
        rollout.raw_vectors[:, step] = vectors = sent(observation["vector"])
        policy.scale.observe(vectors)
        rollout.codes[:, step] = codes = policy.encoder(frames)
        rollout.vectors[:, step] = vectors = policy.scale(vectors)
        log_probabilities, rollout.values[:, step] = policy.decide(codes, vectors)
        if step == steps:
            break
        actions = choose(log_probabilities)
        rollout.choices[:, step] = choices = sent(one_hot(actions, policy.sizes.actions))
        rollout.log_probabilities[:, step] = (log_probabilities * choices).sum(1)
        before, restarting = observation, envs.ended
        rollout.acted[:, step] = sent(~restarting)
        observation, rewards, ended, _, truth = envs.step(actions.numpy())
        if reward:
            rewards = reward(Step(before, actions.numpy(), observation, restarting), rewards)
            if np.shape(rewards) != ended.shape or not isinstance(rewards, np.ndarray):
                raise InputError("reward must return a NumPy array with one number for each game")
        rollout.rewards[:, step] = sent(rewards)
        rollout.ended[:, step] = sent(ended)
        if patience:
            rollout.waited = np.where((rewards > 0) | restarting, 0, rollout.waited + 1)
            envs.ended |= rollout.waited >= patience
        floors = truth[envs.game.places[1]]
        endings += [(n, int(floors[n])) for n in np.flatnonzero(envs.ended).tolist()]
    return endings
