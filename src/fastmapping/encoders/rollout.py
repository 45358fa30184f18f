"""The experience that one PPO update learns from."""

import numpy as np
import torch

from fastmapping.encoders.networks import VECTOR_SIZE, Policy, one_hot, sample_actions
from fastmapping.names import ACTION_SIZES
from fastmapping.tower.env import TowerVectorEnv


class Rollout:
    """Indexed [world, step]. Frames, vectors and values also hold the state after the last step."""

    def __init__(self, worlds: int, steps: int, frame_size: int) -> None:
        self.frames = torch.zeros(worlds, steps + 1, frame_size, frame_size, 3, dtype=torch.uint8)
        self.vectors = torch.zeros(worlds, steps + 1, VECTOR_SIZE)
        self.values = torch.zeros(worlds, steps + 1)
        self.choices = torch.zeros(worlds, steps, sum(ACTION_SIZES))  # one-hot actions
        self.log_probabilities, self.game_rewards, self.ended = torch.zeros(3, worlds, steps)
        self.acted = torch.zeros(worlds, steps)  # 0 where the step only began a new episode
        self.waited = np.zeros(worlds, int)  # steps since the game's last reward


@torch.no_grad()
def play(
    policy: Policy,
    envs: TowerVectorEnv,
    rollout: Rollout,
    generator: torch.Generator,
    patience: int | None = None,
) -> list[int]:
    """Fill the rollout. Returns the floor on which each episode ended.

    A world starts over after `patience` steps with no reward: a lost agent learns little.
    """
    observation, _ = envs.observe()
    top_floors = []
    steps = rollout.ended.shape[1]
    for step in range(steps + 1):
        frames = torch.from_numpy(observation["image"])
        vectors = torch.from_numpy(observation["vector"])
        policy.scale.observe(vectors)
        rollout.frames[:, step], rollout.vectors[:, step] = frames, policy.scale(vectors)
        log_probabilities, rollout.values[:, step] = policy(frames, rollout.vectors[:, step])
        if step == steps:
            break
        actions = sample_actions(log_probabilities, generator)
        rollout.choices[:, step] = choices = one_hot(actions)
        rollout.log_probabilities[:, step] = (log_probabilities * choices).sum(1)
        restarting = envs.ended
        rollout.acted[:, step] = torch.from_numpy(~restarting)
        observation, rewards, ended, _, truth = envs.step(actions.numpy())
        rollout.game_rewards[:, step] = torch.from_numpy(rewards)
        rollout.ended[:, step] = torch.from_numpy(ended)
        if patience:
            rollout.waited = np.where((rewards > 0) | restarting, 0, rollout.waited + 1)
            envs.ended |= rollout.waited >= patience
        top_floors += truth["floor"][envs.ended].tolist()
    return top_floors
