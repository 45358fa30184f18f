"""What training, collecting and scoring need from a world.

A world is a family of games with labelled concepts, such as the tower. `World` describes it, and
opens a `GameBatch` to play in. `Episodes` keeps the games of a batch running. `SimpleWorld`
builds a whole world from a single game, as docs/add-a-world.md shows.

The workflow imports this module on every run, so it must not load PyTorch, Numba or pandas.
"""

import json
import re
import sys
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from fastmapping._runtime.settings import Section
from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError

Arrays = dict[str, np.ndarray]
Options = dict[str, Any]

FRAME_SIZES = (84, 168)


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
        return self.game.observe()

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


class View(NamedTuple):
    """What a single game shows at one moment."""

    image: np.ndarray  # uint8, [row, column, channel]
    shown: Collection[str]  # the classes that are in the image
    vector: Sequence[float] = (0,)
    progress: int = 0


class Episode(Protocol):
    """One episode of a single game. Its layout and its actions must decide all that happens."""

    def step(self, action: Sequence[int]) -> tuple[float, bool]:
        """Take one choice for each branch. Return the reward and whether the episode has ended."""

    def view(self) -> View:
        """Return what the game shows now."""


class SimpleWorld(World):
    """A world made from a single game.

    A subclass gives `name`, `concepts`, `actions` and `new_episode`. The rest has defaults.
    """

    vector: tuple[str, ...] = ("unused",)
    places: tuple[str, ...] = ("layout", "progress")
    frames_a_visit = 32  # its episodes always start at the beginning, so visits must be longer
    frame_size = 84
    max_steps = 1000  # after which an episode ends, since a test run waits for every episode

    @abstractmethod
    def new_episode(self, layout: int) -> Episode:
        """Return a new episode. The number `layout` must seed all of its random choices."""

    def open_games(self, count: int, for_test: bool = False) -> AbstractContextManager[GameBatch]:
        return nullcontext(_SimpleBatch(self, count, for_test))

    def test_cases(self, frames_per_concept: int, seed: int) -> Iterator[Case]:
        """Play at random. An episode gives a concept at most one frame with it and one without."""
        rng, game = np.random.default_rng(seed), _SimpleBatch(self, 1, for_test=True)
        missing = dict.fromkeys(self.concepts, frames_per_concept)
        fruitless = 0  # episodes since the last one that gave a pair
        while lacking := [concept for concept, count in missing.items() if count]:
            if fruitless == 200:
                raise InputError(
                    f"in {fruitless} episodes of random play, the world {self.name} never had "
                    f"frames both with and without {', '.join(lacking)}"
                )
            fruitless += 1
            walk = game.play_at_random(rng)
            for concept in lacking:
                shows = walk["labels"][:, self.classes.index(concept)]
                if shows.all() or not shows.any():
                    continue
                missing[concept], fruitless = missing[concept] - 1, 0
                for present in (True, False):
                    step = rng.choice(np.flatnonzero(shows == present))
                    place = [walk[name][step] for name in self.places]
                    yield Case(concept, present, walk["image"][step], place, walk["labels"][step])


class _SimpleBatch:
    """The `GameBatch` of a `SimpleWorld`. It restores a snapshot by replaying the actions."""

    def __init__(self, world: SimpleWorld, count: int, for_test: bool) -> None:
        if world.frame_size not in FRAME_SIZES:
            raise InputError(f"the world {world.name} needs a frame_size of 84 or 168")
        self.world, self.count, self.frame_size = world, count, world.frame_size
        self.places, self.classes = world.places, world.classes
        self.layout_range = (2**30, 2**31) if for_test else (0, 2**30)
        self.lost = np.zeros(count, bool)
        self.layouts = [0] * count
        self.actions: list[list[list[int]]] = [[] for _ in range(count)]
        self.episodes: dict[int, Episode] = {}

    def start(self, n: int, rng: np.random.Generator, options: Options | None = None) -> None:
        self._replay(n, int(rng.integers(*self.layout_range)), [])

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rewards, ended = np.zeros(self.count, np.float32), np.zeros(self.count, bool)
        with self._blaming():
            for n in np.flatnonzero(moving).tolist():
                self.actions[n].append(actions[n].tolist())
                rewards[n], ended[n] = self.episodes[n].step(actions[n].tolist())
                ended[n] |= len(self.actions[n]) >= self.world.max_steps
        return rewards, ended

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        chosen = [n for n in range(self.count) if which is None or which[n]]
        with self._blaming():
            views = [self._checked(self.episodes[n].view()) for n in chosen]
        seen = {
            "image": np.stack([view.image for view in views]),
            "vector": np.array([view.vector for view in views], np.float32),
        }
        truth = {
            self.places[0]: np.array([self.layouts[n] for n in chosen]),
            self.places[1]: np.array([view.progress for view in views]),
            "labels": np.array([[name in view.shown for name in self.classes] for view in views]),
        }
        return seen, truth

    def snapshot(self) -> Any:
        return list(zip(self.layouts, self.actions, strict=True))

    def restore(self, snapshot: Any) -> None:
        for n, (layout, actions) in enumerate(snapshot):
            self._replay(n, layout, actions)

    def play_at_random(self, rng: np.random.Generator) -> Arrays:
        """Play one episode in a batch of one. Return the observation and truth of every step."""
        self.start(0, rng)
        sizes, steps, ended = action_sizes(self.world), [], False
        while not ended:
            seen, truth = self.observe()
            steps.append(seen | truth)
            ended = self.step(rng.integers(sizes)[None], np.ones(1, bool))[1][0]
        return {name: np.concatenate([step[name] for step in steps]) for name in steps[0]}

    def _replay(self, n: int, layout: int, actions: list[list[int]]) -> None:
        self.layouts[n], self.actions[n] = layout, actions
        with self._blaming():
            self.episodes[n] = self.world.new_episode(layout)
            for action in actions:
                self.episodes[n].step(action)

    def _checked(self, view: View) -> View:
        shape, world = (self.frame_size, self.frame_size, 3), self.world
        if view.image.shape != shape or view.image.dtype != np.uint8:
            given = f"{view.image.dtype} of shape {view.image.shape}"
            raise InputError(f"the world {world.name} must draw uint8 of {shape}, not {given}")
        if len(view.vector) != len(world.vector):
            raise InputError(
                f"the world {world.name} must give a number for each of {world.vector}"
            )
        if unknown := sorted(set(view.shown) - set(self.classes)):
            raise InputError(f"the world {world.name} shows {unknown}, which it does not list")
        return view

    def _blaming(self) -> AbstractContextManager[None]:
        return blaming(f"the world {self.world.name} failed")
