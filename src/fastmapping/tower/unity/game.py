"""A batch of Unity players, with the methods of the built-in `Game`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from fastmapping.errors import InputError
from fastmapping.tower.game import KEY_SLOTS, Arrays
from fastmapping.tower.settings import TowerSettings, UnitySettings
from fastmapping.tower.unity.player import Player, PlayerLost, Reply, check_machine
from fastmapping.tower.world import FLOORS

TRAINING_TOWERS, TEST_TOWERS = (0, 90_000), (90_000, 99_999)  # Unity has no other seeds
FRAME_SHAPES = ((84, 84, 3), (168, 168, 3))
MOST_FAILURES, STEPS_TO_RECOVER = 5, 100


class UnityGame:
    """A player that dies or hangs is replaced, and `lost` marks its episode until the next."""

    places, classes = ("tower", "floor"), ()  # what `observe` knows of the truth

    def __init__(
        self, count: int, tower: TowerSettings, unity: UnitySettings, towers: tuple[int, int]
    ) -> None:
        self.build = Path(tower.build or "").expanduser().absolute()
        self.unity, self.towers, self.dense_reward = unity, towers, tower.dense_reward
        self.worlds = np.zeros(count, [(name, np.int64) for name in self.places])
        self.lost = np.zeros(count, bool)
        self.failures, self.steps_since_failure = np.zeros((2, count), int)
        self.players: list[Player] = []
        self.latest: list[Reply] = []

    def launch(self) -> None:
        """Call `close` afterwards, even when this fails."""
        check_machine(self.build, self.unity)
        for _ in self.worlds:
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
        """Of the options it takes `floor`: Unity starts every episode at a floor's entrance."""
        floor = (options or {}).get("floor", 0)
        self.worlds["tower"][n] = tower = int(rng.integers(*self.towers))
        parameters = {
            "tower-seed": tower,
            "starting-floor": int(rng.integers(FLOORS) if floor == "any" else floor),
            "total-floors": FLOORS,  # or it has 100
            "dense-reward": int(self.dense_reward),
        }
        self.players[n].ask(reset=parameters)
        while not self._receive(n):
            self.players[n].ask(reset=parameters)

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rewards, ended = np.zeros(len(moving), np.float32), np.zeros(len(moving), bool)
        for n in np.flatnonzero(moving):  # all first, so that the players work side by side
            self.players[n].ask(step=actions[n].tolist())
        for n in np.flatnonzero(moving):
            if self._receive(int(n)):
                rewards[n], ended[n] = self.latest[n].reward, self.latest[n].ended
        return rewards, ended

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        chosen = np.arange(len(self.worlds)) if which is None else np.flatnonzero(which)
        replies = [self.latest[n] for n in chosen]
        vectors = [[*np.eye(KEY_SLOTS)[each.keys], each.time, each.floor] for each in replies]
        seen = {
            "image": np.stack([each.image for each in replies]),
            "vector": np.array(vectors, np.float32),
        }
        truth = {name: self.worlds[name][chosen] for name in self.places}
        return seen, truth | {"labels": np.zeros((len(chosen), 0), bool)}

    def restore(self, _worlds: bytes) -> None:
        """Unity cannot go back into an episode."""
        self.lost[:] = True

    def _receive(self, n: int) -> bool:
        try:
            self.latest[n] = self.players[n].reply()
        except PlayerLost as cause:
            self._replace(n, cause)
            return False
        self.worlds["floor"][n], self.lost[n] = self.latest[n].floor, False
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
