"""The tower behind Gymnasium's two interfaces."""

import json
import sys
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from fastmapping.errors import InputError
from fastmapping.names import ACTION_SIZES
from fastmapping.tower import world as w
from fastmapping.tower.game import KEY_SLOTS, MAX_TIME, Arrays, Game
from fastmapping.tower.unity.game import UnityGame

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def _observation_space(frame_size: int) -> spaces.Space[Any]:
    highest = np.array([1] * KEY_SLOTS + [MAX_TIME, w.FLOORS], np.float32)
    return spaces.Dict(
        image=spaces.Box(0, 255, (frame_size, frame_size, 3), np.uint8),
        vector=spaces.Box(np.zeros_like(highest), highest),
    )


class TowerEnv(gymnasium.Env[Arrays, np.ndarray]):
    """One world. Keyword arguments go to `Game`."""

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


class TowerVectorEnv(VectorEnv[Arrays, np.ndarray, np.ndarray]):
    """Many worlds in one kernel call. It matches Gymnasium's SyncVectorEnv of `TowerEnv`s.

    The step after an episode's end ignores its action and begins a new episode: on floor 0, or
    by the reset options that `restarts` holds for that world. An episode is truncated after
    `max_episode_steps`. Other keyword arguments go to `Game`, unless an open `game` is given.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        game: Game | UnityGame | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        if max_episode_steps is None or max_episode_steps == -1:  # as `gymnasium.make` reads it
            max_episode_steps = sys.maxsize
        if max_episode_steps < 1:
            raise InputError(f"max_episode_steps must be positive, not {max_episode_steps}")
        self.game = game or Game(num_envs, **settings)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.max_episode_steps = max_episode_steps
        self.single_observation_space = _observation_space(self.game.frame_size)
        self.single_action_space = spaces.MultiDiscrete(list(ACTION_SIZES))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.rngs = [np.random.default_rng() for _ in range(num_envs)]
        self.ended = np.zeros(num_envs, bool)
        self.steps = np.zeros(num_envs, int)  # of each world's episode
        self.restarts: dict[int, dict[str, Any]] = {}

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Arrays, dict[str, Any]]:
        """Begin an episode in every world, or in those that the option `reset_mask` marks.

        A world whose seed is None goes on with its own generator.
        """
        options, seeds = dict(options or {}), self._seed_for_each(seed)
        chosen = np.array(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,) or not chosen.any():
            raise InputError(
                f"reset_mask must be {self.num_envs} booleans, at least one true, not {chosen}"
            )
        for n in np.flatnonzero(chosen).tolist():
            if seeds[n] is not None:
                self.rngs[n] = np.random.default_rng(seeds[n])
            self._start(n, options)
        self.ended = self.ended & ~chosen
        observation, truth = self.observe()
        for values in truth.values():  # Gymnasium reports on the chosen worlds alone
            values[~chosen] = 0
        return observation, truth

    def step(
        self, actions: np.ndarray
    ) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        rewards, ended = self.game.step(np.asarray(actions), moving=~self.ended)
        self.steps += 1
        for n in np.flatnonzero(self.ended).tolist():
            self._start(n, self.restarts.get(n))
        truncated = self.game.lost | (self.steps >= self.max_episode_steps)
        self.ended = ended | truncated
        observation, truth = self.observe()
        return observation, rewards, ended, truncated, truth

    def observe(self) -> tuple[Arrays, dict[str, Any]]:
        observation, truth = self.game.observe()
        # Gymnasium pairs each entry with a mask of the worlds that have it.
        return observation, truth | {f"_{name}": np.ones(self.num_envs, bool) for name in truth}

    def render(self) -> Any:
        return tuple(self.game.observe()[0]["image"]) if self.render_mode else None

    def snapshot(self) -> str:
        """Everything that `restore` needs to go on exactly from here."""
        rngs = [rng.bit_generator.state for rng in self.rngs]
        worlds = self.game.worlds.tobytes().hex()
        episodes = {"ended": self.ended.tolist(), "steps": self.steps.tolist()}
        return json.dumps({"worlds": worlds, "rngs": rngs} | episodes)

    def restore(self, snapshot: str) -> None:
        state = json.loads(snapshot)
        self.game.restore(bytes.fromhex(state["worlds"]))
        self.ended = np.array(state["ended"]) | self.game.lost
        self.steps = np.array(state["steps"])
        for rng, saved in zip(self.rngs, state["rngs"], strict=True):
            rng.bit_generator.state = saved

    def _start(self, n: int, options: dict[str, Any] | None) -> None:
        self.game.start(n, self.rngs[n], options)
        self.steps[n] = 0

    def _seed_for_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        if len(seeds) != self.num_envs:
            raise InputError(f"{len(seeds)} seeds were given for {self.num_envs} worlds")
        return seeds
