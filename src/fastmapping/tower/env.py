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
from fastmapping.world import Arrays, Episodes, GameBatch, Options

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def _observation_space(frame_size: int, pixels_only: bool) -> spaces.Space[Any]:
    image = spaces.Box(0, 255, (frame_size, frame_size, 3), np.uint8)
    highest = np.array([1] * KEY_SLOTS + [MAX_TIME, s.FLOORS], np.float32)
    vector = spaces.Box(np.zeros_like(highest), highest)
    return image if pixels_only else spaces.Dict(image=image, vector=vector)


def _starting(floor: int | str | None) -> Options:
    """Return the options with which an episode begins, unless `reset` is given others."""
    if floor not in (None, "any", *range(s.FLOORS)) or isinstance(floor, bool | float):
        raise InputError(f'floor must be 0 to {s.FLOORS - 1} or "any", not {floor!r}')
    return {} if floor is None else {"floor": floor}


class TowerEnv(gymnasium.Env[Any, np.ndarray]):
    """One game in the tower.

    With `pixels_only`, an observation is the image alone. Every episode starts on `floor`. Other
    keyword arguments go to `Game`.
    """

    metadata = METADATA

    def __init__(
        self,
        render_mode: str | None = None,
        pixels_only: bool = False,
        floor: int | str | None = None,
        **game: Any,
    ) -> None:
        self.game, self.render_mode = Game(1, **game), render_mode
        self.pixels_only, self.starting = pixels_only, _starting(floor)
        self.observation_space = _observation_space(self.game.frame_size, pixels_only)
        self.action_space = spaces.MultiDiscrete(list(ACTION_SIZES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.game.start(0, self.np_random, self.starting | (options or {}))
        return self._observe()

    def step(self, action: np.ndarray) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        rewards, ended = self.game.step(np.asarray(action)[None], np.ones(1, bool))
        observation, truth = self._observe()
        return observation, float(rewards[0]), bool(ended[0]), False, truth

    def render(self) -> Any:
        return self.game.observe()[0]["image"][0] if self.render_mode else None

    def _observe(self) -> tuple[Any, Arrays]:
        seen, truth = ({k: v[0] for k, v in each.items()} for each in self.game.observe())
        return seen["image"] if self.pixels_only else seen, truth


class TowerVectorEnv(Episodes, VectorEnv[Any, np.ndarray, np.ndarray]):
    """Many games that are stepped at once. It behaves as a SyncVectorEnv of `TowerEnv`s does.

    The step after an episode's end ignores its action and begins a new episode: on `floor`, or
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
        pixels_only: bool = False,
        floor: int | str | None = None,
        **settings: Any,
    ) -> None:
        if max_episode_steps is None or max_episode_steps == -1:  # as `gymnasium.make` reads it
            max_episode_steps = sys.maxsize
        if max_episode_steps < 1:
            raise InputError(f"max_episode_steps must be positive, not {max_episode_steps}")
        super().__init__(game or Game(num_envs, **settings), max_episode_steps)
        self.render_mode, self.pixels_only = render_mode, pixels_only
        self.starting = _starting(floor)
        self.restarts = dict.fromkeys(range(self.num_envs) if self.starting else (), self.starting)
        self.single_observation_space = _observation_space(self.game.frame_size, pixels_only)
        self.single_action_space = spaces.MultiDiscrete(list(ACTION_SIZES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Begin an episode in every game, or in those that the option `reset_mask` marks.

        A game whose seed is None goes on with its own generator.
        """
        options, seeds = self.starting | (options or {}), self._seed_for_each(seed)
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

    def observe(self) -> tuple[Any, dict[str, Any]]:
        seen, truth = super().observe()
        observation = seen["image"] if self.pixels_only else seen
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
