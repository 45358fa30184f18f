"""A batch of games in the real Obstacle Tower, each with a Unity player of its own."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from fastmapping.errors import InputError
from fastmapping.tower.settings import UnitySettings
from fastmapping.tower.state import FLOORS
from fastmapping.tower.unity.player import Player, PlayerLost, Reply, check_machine
from fastmapping.tower.vocabulary import KEY_SLOTS, PLACES
from fastmapping.world import Arrays

FRAME_SHAPES = ((84, 84, 3), (168, 168, 3))
MOST_FAILURES, STEPS_TO_RECOVER = 5, 100


class UnityGame:
    """A `GameBatch` with one Unity player for each game.

    A player that dies or hangs is replaced. `lost` then marks its game until the next episode.
    """

    places: tuple[str, ...] = PLACES[:2]
    classes: tuple[str, ...] = ()  # Unity gives no labels

    def __init__(
        self,
        count: int,
        build: Path,
        dense_reward: bool,
        unity: UnitySettings,
        towers: tuple[int, int],
    ) -> None:
        self.count, self.build = count, build.expanduser().absolute()
        self.unity, self.towers, self.dense_reward = unity, towers, dense_reward
        self.states = np.zeros(count, [(name, np.int64) for name in self.places])
        self.lost = np.zeros(count, bool)
        self.failures, self.steps_since_failure = np.zeros((2, count), int)
        self.players: list[Player] = []
        self.latest: list[Reply] = []

    def launch(self) -> None:
        """Start all the players. Call `close` afterwards, even when this fails."""
        check_machine(self.build, self.unity)
        for _ in range(self.count):
            self.players.append(Player(self.build, self.unity))
            self.players[-1].ask(reset={})
        try:
            self.latest = [player.reply() for player in self.players]
        except PlayerLost as cause:
            raise InputError(f"the player {self.build} did not start: {cause}") from None
        self.frame_size = (shape := self.latest[0].image.shape)[0]
        if shape not in FRAME_SHAPES:
            raise InputError(f"the player's frames are {shape}, and must be one of {FRAME_SHAPES}")

    def close(self) -> None:
        for player in self.players:
            player.kill()

    def start(
        self, n: int, rng: np.random.Generator, options: dict[str, Any] | None = None
    ) -> None:
        """Begin an episode. Only the option `floor` counts, as Unity starts at an entrance."""
        floor = (options or {}).get("floor", 0)
        self.states["tower"][n] = tower = int(rng.integers(*self.towers))
        parameters = {
            "tower-seed": tower,
            "starting-floor": int(rng.integers(FLOORS) if floor == "any" else floor),
            "total-floors": FLOORS,  # Unity's default is 100
            "dense-reward": int(self.dense_reward),
        }
        self.players[n].ask(reset=parameters)
        while not self._receive(n):
            self.players[n].ask(reset=parameters)

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rewards, ended = np.zeros(len(moving), np.float32), np.zeros(len(moving), bool)
        for n in np.flatnonzero(moving):  # ask all first, so that they work in parallel
            self.players[n].ask(step=actions[n].tolist())
        for n in np.flatnonzero(moving):
            if self._receive(int(n)):
                rewards[n], ended[n] = self.latest[n].reward, self.latest[n].ended
        return rewards, ended

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        chosen = np.arange(self.count) if which is None else np.flatnonzero(which)
        replies = [self.latest[n] for n in chosen]
        vectors = [[*np.eye(KEY_SLOTS)[each.keys], each.time, each.floor] for each in replies]
        seen = {
            "image": np.stack([each.image for each in replies]),
            "vector": np.array(vectors, np.float32),
        }
        truth = {name: self.states[name][chosen] for name in self.places}
        return seen, truth | {"labels": np.zeros((len(chosen), 0), bool)}

    def snapshot(self) -> None:
        """Return nothing, since Unity cannot save an episode."""

    def restore(self, snapshot: None) -> None:
        """Mark every game as lost, since Unity cannot go back into an episode."""
        self.lost[:] = True

    def _receive(self, n: int) -> bool:
        """Wait for the reply of player `n`. Return False if the player had to be replaced."""
        try:
            self.latest[n] = self.players[n].reply()
        except PlayerLost as cause:
            self._replace(n, cause)
            return False
        self.states["floor"][n], self.lost[n] = self.latest[n].floor, False
        self.steps_since_failure[n] += 1
        return True

    def _replace(self, n: int, cause: PlayerLost) -> None:
        self.players[n].kill()
        recovered = self.steps_since_failure[n] >= STEPS_TO_RECOVER
        self.failures[n] = 1 if recovered else self.failures[n] + 1
        self.steps_since_failure[n], self.lost[n] = 0, True
        if self.failures[n] == MOST_FAILURES:
            raise InputError(f"the player failed {MOST_FAILURES} times in a row; last, {cause}")
        print(f"Restarting player {n}: {cause}", file=sys.stderr, flush=True)
        self.players[n] = Player(self.build, self.unity)
