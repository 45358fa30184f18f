"""What training, collecting and scoring need from a world.

A world is a family of games with labelled concepts, such as the tower. `World` describes it, and
opens a `GameBatch` to play in. `Episodes` keeps the games of a batch running.
`fastmapping.simple_world` builds a whole world from a single game.

The workflow imports this module on every run, so it must not load PyTorch, Numba or pandas.
"""

import json
import re
import sys
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from fastmapping._runtime.settings import Section
from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError

Arrays = dict[str, np.ndarray]
Options = dict[str, Any]


class WorldChoice(Section):
    """Names a world in a form that a job can be given."""

    factory: str  # `module:name` of a class or function that returns the world
    settings: dict[str, Any] = Field(default_factory=dict)  # its keyword arguments


class GameBatch(Protocol):
    """Independent games that are stepped together. Every array has one row for each game."""

    count: int
    frame_size: int
    places: tuple[str, ...]  # the same as the world's
    classes: tuple[str, ...]  # the world's, or none when the games cannot label their frames
    lost: np.ndarray  # marks the games whose episode broke off, as when a process crashes

    def start(self, n: int, rng: np.random.Generator, options: Options | None = None) -> None:
        """Begin an episode in game `n`, with every random choice drawn from `rng`.

        The option `floor="any"` asks for a start at any stage of progress. `anywhere=True` asks
        for any position within that stage. A game may ignore both.
        """

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Step the games marked `moving`. Return each game's reward and whether it has ended."""

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        """Return the observation and the ground truth of the games marked, or of all.

        The observation has `image` (uint8) and `vector` (float32). The ground truth has an entry
        for each of `places`, and `labels` with a boolean column for each of `classes`.
        """

    def snapshot(self) -> Any:
        """Return the state of all the games, in a form that fits JSON."""

    def restore(self, snapshot: Any) -> None:
        """Go back to a snapshot. A game that cannot do so marks itself as lost."""


class Case(NamedTuple):
    """One frame of the test set, which tests one concept."""

    concept: str
    present: bool
    image: np.ndarray
    place: Sequence[int]  # a number for each of the world's places
    labels: np.ndarray  # whether the frame shows each of the world's classes
    share: float | None = None  # of the frame that the concept covers, if that is known


class World(Protocol):
    """A family of games, with the names of all that an agent sees, does and is tested on."""

    name: str  # the `source` in tables, in small letters and hyphens
    concepts: tuple[str, ...]  # figures feature the first
    actions: Mapping[str, tuple[str, ...]]  # the names of the choices in each branch of an action
    vector: tuple[str, ...]  # the names of the numbers that an agent gets beside the frame
    # The columns that say where a frame is. The first is the layout, which is sampled
    # independently for each episode. The second is the progress that the episode has made.
    places: tuple[str, ...]
    frames_a_visit: int = 8  # how many training frames are collected after each start
    games_at_once: int = sys.maxsize  # the most games to open for collecting and for test runs

    @property
    def classes(self) -> tuple[str, ...]:
        """The classifier's outputs, which include all the concepts."""
        return self.concepts

    @abstractmethod
    def open_games(self, count: int, for_test: bool = False) -> AbstractContextManager[GameBatch]:
        """Open `count` games. No layout that is used `for_test` is ever used for training."""

    @abstractmethod
    def test_cases(self, frames_per_concept: int, seed: int) -> Iterator[Case]:
        """Yield that many frames with each concept and as many without it, from test layouts."""


def load_world(choice: WorldChoice, machine: dict[str, Any] | None = None) -> World:
    """Call the world's factory and return the world, once it is checked against the protocol.

    `machine` holds further keyword arguments that change no result, such as a timeout.
    """
    with blaming(f"the world {choice.factory} could not be loaded"):
        world = find(choice.factory)(**choice.settings, **(machine or {}))
    if problem := _problem_with(world):
        raise InputError(f"the world {choice.factory} {problem}: see docs/add-a-world.md")
    return world


def _problem_with(world: Any) -> str:
    """Say how the object breaks the `World` protocol, or return "" if it does not."""
    parts = (*World.__annotations__, "classes", "open_games", "test_cases")
    if missing := [part for part in parts if not hasattr(world, part)]:
        return f"lacks {', '.join(missing)}"
    if not re.fullmatch(r"[a-z]+(-[a-z]+)*", str(world.name)):
        return f"needs a name of small letters and hyphens, not {world.name!r}"
    for part in ("concepts", "classes", "vector", "places"):
        if not (names := getattr(world, part)) or isinstance(names, str):
            return f"needs a tuple of names as its {part}, not {names!r}"
    if not (isinstance(world.actions, Mapping) and world.actions):
        return "needs a mapping from each branch to the names of its choices as its actions"
    if len(world.places) < 2:
        return "needs two places, the layout and the progress"
    if strays := [name for name in world.concepts if name not in world.classes]:
        return f"has concepts that are not among its classes ({', '.join(strays)})"
    columns = [*world.places, *world.actions, *world.classes]  # these share one table
    if repeated := sorted({name for name in columns if columns.count(name) > 1}):
        return f"uses {', '.join(repeated)} twice among its places, branches and classes"
    return ""


def action_sizes(world: World) -> tuple[int, ...]:
    """Return the number of choices in each branch of the world's action."""
    return tuple(len(choices) for choices in world.actions.values())


class Episodes:
    """Runs one episode after another in each game of a batch, as a Gymnasium vector env does.

    The step after an episode's end ignores its action and begins a new episode, with the options
    that `restarts` holds for that game. An episode is truncated after `max_episode_steps`.
    """

    def __init__(self, game: GameBatch, max_episode_steps: int = sys.maxsize) -> None:
        self.game, self.num_envs, self.max_episode_steps = game, game.count, max_episode_steps
        self.rngs = [np.random.default_rng() for _ in range(game.count)]
        self.ended = np.zeros(game.count, bool)
        self.steps = np.zeros(game.count, int)  # of each game's current episode
        self.restarts: dict[int, Options] = {}
        self.hidden: list[int] = []  # the places in the vector that are always observed as 0

    def begin(
        self,
        seeds: Sequence[int | None] | None = None,
        options: Options | None = None,
        chosen: np.ndarray | None = None,
    ) -> None:
        """Begin an episode in the chosen games, or in all. One with no seed keeps its generator."""
        chosen = np.ones(self.num_envs, bool) if chosen is None else chosen
        for n in np.flatnonzero(chosen).tolist():
            if seeds is not None and seeds[n] is not None:
                self.rngs[n] = np.random.default_rng(seeds[n])
            self._start(n, options)
        self.ended = self.ended & ~chosen

    def step(
        self, actions: np.ndarray
    ) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Return the observation, the rewards, what ended, what was truncated, and the truth."""
        rewards, ended = self.game.step(np.asarray(actions), ~self.ended)
        self.steps += 1
        for n in np.flatnonzero(self.ended).tolist():
            self._start(n, self.restarts.get(n))
        truncated = self.game.lost | (self.steps >= self.max_episode_steps)
        self.ended = ended | truncated
        observation, truth = self.observe()
        return observation, rewards, ended, truncated, truth

    def observe(self) -> tuple[Arrays, dict[str, Any]]:
        """Return the observation and the ground truth of every game."""
        observation, truth = self.game.observe()
        if self.hidden:
            observation["vector"] = observation["vector"].copy()
            observation["vector"][:, self.hidden] = 0
        return observation, truth

    def snapshot(self) -> str:
        """Return everything that `restore` needs to go on exactly from here."""
        rngs = [rng.bit_generator.state for rng in self.rngs]
        episodes = {"ended": self.ended.tolist(), "steps": self.steps.tolist()}
        return json.dumps({"games": self.game.snapshot(), "rngs": rngs} | episodes)

    def restore(self, snapshot: str) -> None:
        """Go back to a snapshot. Games that cannot do so begin a new episode at the next step."""
        state = json.loads(snapshot)
        self.game.restore(state["games"])
        self.ended = np.array(state["ended"]) | self.game.lost
        self.steps = np.array(state["steps"])
        for rng, saved in zip(self.rngs, state["rngs"], strict=True):
            rng.bit_generator.state = saved

    def _start(self, n: int, options: Options | None) -> None:
        self.game.start(n, self.rngs[n], options)
        self.steps[n] = 0
