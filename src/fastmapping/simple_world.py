"""Builds a whole `World` from a single game, as docs/add-a-world.md shows."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol

import numpy as np

from fastmapping._runtime.user_code import blaming
from fastmapping.errors import InputError
from fastmapping.world import Arrays, Case, GameBatch, Options, World, action_sizes

FRAME_SIZES = (84, 168)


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
        numbers = np.array(view.vector, float)
        if numbers.shape != (len(world.vector),) or not np.isfinite(numbers).all():
            raise InputError(
                f"the world {world.name} must give a number for each of {world.vector}"
            )
        if unknown := sorted(set(view.shown) - set(self.classes)):
            raise InputError(f"the world {world.name} shows {unknown}, which it does not list")
        return view

    def _blaming(self) -> AbstractContextManager[None]:
        return blaming(f"the world {self.world.name} failed")
