"""Stable-Baselines3's PPO with our network, our batched tower and our settings."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from fastmapping.encoders.networks import CODE_UNITS, PAPER_SIZES, Encoder, dense
from fastmapping.encoders.settings import NetworkSettings, PpoSettings
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import TowerSettings


class Towers(VecEnv):
    """Our tower as a VecEnv. An episode restarts on the next step, which costs the same."""

    def __init__(self, envs: TowerVectorEnv) -> None:
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Any:
        return self.envs.reset(seed=0)[0]

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> Any:
        observation, rewards, ended, *_ = self.envs.step(self.actions)
        return observation, rewards, ended, [{} for _ in ended]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * self.num_envs

    def _unused(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    close = set_attr = env_method = env_is_wrapped = _unused


def plain(layers: nn.Sequential) -> list[nn.Module]:
    return [
        nn.Linear(layer.in_features, layer.out_features) if isinstance(layer, nn.Linear) else layer
        for layer in layers
    ]


class Features(BaseFeaturesExtractor):
    """Our layers and input in plain PyTorch, as a user of the library would write them."""

    def __init__(self, space: spaces.Dict, layers: Encoder) -> None:
        super().__init__(space, 2 * CODE_UNITS)
        conv1, conv2 = nn.Conv2d(3, 16, 8, stride=4), nn.Conv2d(16, 32, 4, stride=2)
        self.convolutions = nn.Sequential(conv1, nn.ELU(), conv2, nn.ELU())
        self.dense = nn.Sequential(nn.Flatten(), *plain(layers.dense), nn.SiLU())
        self.vector_encoder = nn.Sequential(
            *plain(dense(PAPER_SIZES.vector, CODE_UNITS, CODE_UNITS))
        )
        self.highest = torch.from_numpy(space["vector"].high)

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        image = seen["image"]
        contrast = image * (2 / image.mean((2, 3), keepdim=True).clamp(min=1)) - 2
        code = self.dense(self.convolutions(contrast))
        return torch.cat([code, self.vector_encoder(seen["vector"] / self.highest)], dim=1)


def sb3_agent(tower: TowerSettings, network: NetworkSettings, ppo: PpoSettings) -> PPO:
    return PPO(
        "MultiInputPolicy",
        Towers(TowerVectorEnv(ppo.worlds, **tower.of_built_in())),
        learning_rate=ppo.learning_rate,
        n_steps=ppo.steps_per_update,
        batch_size=network.batch_size,
        n_epochs=1,
        gamma=ppo.gamma,
        gae_lambda=ppo.gae_lambda,
        ent_coef=ppo.entropy_weight,
        device="cpu",
        policy_kwargs={
            "features_extractor_class": Features,
            "features_extractor_kwargs": {"layers": Encoder(tower.frame_size, network.input)},
            "net_arch": [],
            "normalize_images": False,  # the encoder does that
            "ortho_init": False,  # slow, and no part of a step
        },
    )
