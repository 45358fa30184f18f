"""The tower as a Gymnasium environment, both single and vectorised."""

import sys
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from fastmapping.errors import InputError
from fastmapping.tower import state as s
from fastmapping.tower.game import MAX_TIME, Game
from fastmapping.tower.vocabulary import ACTION_SIZES, KEY_SLOTS
from fastmapping.world import Arrays, Episodes, GameBatch

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def _observation_space(frame_size: int) -> spaces.Space[Any]:
    highest = np.array([1] * KEY_SLOTS + [MAX_TIME, s.FLOORS], np.float32)
    return spaces.Dict(
        image=spaces.Box(0, 255, (frame_size, frame_size, 3), np.uint8),
        vector=spaces.Box(np.zeros_like(highest), highest),
    )


class TowerEnv(gymnasium.Env[Arrays, np.ndarray]):
    """One game in the tower. The keyword arguments go to `Game`."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **game: Any) -> None:
        self.game, self.render_mode = Game(1, **game), render_mode
        self.observation_space = _observation_space(self.game.frame_size)
        self.action_space = spaces.MultiDiscrete(list(ACTION_SIZES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        self.game.start(0, self.np_random, options)
        return self._observe()

    def step(self, action: np.ndarray) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        rewards, ended = self.game.step(np.asarray(action)[None], np.ones(1, bool))
        observation, truth = self._observe()
        return observation, float(rewards[0]), bool(ended[0]), False, truth

    def render(self) -> Any:
        return self._observe()[0]["image"] if self.render_mode else None

    def _observe(self) -> tuple[Arrays, Arrays]:
        seen, truth = self.game.observe()
        return {k: v[0] for k, v in seen.items()}, {k: v[0] for k, v in truth.items()}


class TowerVectorEnv(Episodes, VectorEnv[Arrays, np.ndarray, np.ndarray]):
    """Many games that are stepped at once. It behaves as a SyncVectorEnv of `TowerEnv`s does.

    The step after an episode's end ignores its action and begins a new episode: on floor 0, or
    by the reset options that `restarts` holds for that game. An episode is truncated after
    `max_episode_steps`. Other keyword arguments go to `Game`, unless an open `game` is given.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        game: GameBatch | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        if max_episode_steps is None or max_episode_steps == -1:  # as `gymnasium.make` reads it
            max_episode_steps = sys.maxsize
        if max_episode_steps < 1:
            raise InputError(f"max_episode_steps must be positive, not {max_episode_steps}")
        super().__init__(game or Game(num_envs, **settings), max_episode_steps)
        self.render_mode = render_mode
        self.single_observation_space = _observation_space(self.game.frame_size)
        self.single_action_space = spaces.MultiDiscrete(list(ACTION_SIZES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Arrays, dict[str, Any]]:
        """Begin an episode in every game, or in those that the option `reset_mask` marks.

        A game whose seed is None goes on with its own generator.
        """
        options, seeds = dict(options or {}), self._seed_for_each(seed)
        chosen = np.array(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,) or not chosen.any():
            raise InputError(
                f"reset_mask must be {self.num_envs} booleans, at least one true, not {chosen}"
            )
        self.begin(seeds, options, chosen)
        observation, truth = self.observe()
        for values in truth.values():  # Gymnasium reports on the chosen games alone
            values[~chosen] = 0
        return observation, truth

    def observe(self) -> tuple[Arrays, dict[str, Any]]:
        observation, truth = super().observe()
        # Gymnasium pairs each entry with a mask of the games that have it.
        return observation, truth | {f"_{name}": np.ones(self.num_envs, bool) for name in truth}

    def render(self) -> Any:
        return tuple(self.game.observe()[0]["image"]) if self.render_mode else None

    def _seed_for_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        if len(seeds) != self.num_envs:
            raise InputError(f"{len(seeds)} seeds were given for {self.num_envs} worlds")
        return seeds
