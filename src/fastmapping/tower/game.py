"""A batch of games in the built-in tower, and the rules that apply between floors."""

from typing import Any

import numpy as np

from fastmapping.errors import InputError
from fastmapping.tower import art, floors, labels
from fastmapping.tower import state as s
from fastmapping.tower.physics import step_games
from fastmapping.tower.render import render_games
from fastmapping.tower.vocabulary import ACTION_SIZES, CLASSES, KEY_SLOTS, PLACES
from fastmapping.world import Arrays

MAX_TIME = s.START_TIME + s.FLOORS * (s.FLOOR_TIME + s.MAX_ROOMS * s.ORB_TIME)


class Game:
    """A `GameBatch` of `count` games, whose tower numbers are drawn from the range `towers`."""

    places: tuple[str, ...] = PLACES
    classes: tuple[str, ...] = CLASSES

    def __init__(
        self,
        count: int,
        frame_size: int = 84,
        light_by: str = "room",
        dense_reward: bool = True,
        towers: tuple[int, int] = s.TRAINING_TOWERS,
        colours: str = "usual",
    ) -> None:
        if frame_size not in (84, 168):
            raise InputError(f"frame_size must be 84 or 168, not {frame_size!r}")
        if light_by not in ("room", "floor"):
            raise InputError(f"light_by must be 'room' or 'floor', not {light_by!r}")
        if colours not in ("usual", "shuffled"):
            raise InputError(f"colours must be 'usual' or 'shuffled', not {colours!r}")
        self.frame_size, self.dense_reward, self.towers = frame_size, dense_reward, towers
        self.light_by_room, self.shuffled = light_by == "room", colours == "shuffled"
        self.count = count
        self.states = np.zeros(count, s.STATE)
        self.lost = np.zeros(count, bool)  # only Unity's players lose episodes

    def start(
        self, n: int, rng: np.random.Generator, options: dict[str, Any] | None = None
    ) -> None:
        """Begin an episode in game `n`. docs/tower.md lists the options."""
        options = options or {}
        if unknown := set(options) - {"tower", "floor", "anywhere"}:
            raise InputError(f"unknown reset options {sorted(unknown)}: use tower, floor, anywhere")
        floor = options.get("floor", 0)
        if floor == "any":
            floor = rng.integers(s.FLOORS)
        if floor not in range(s.FLOORS):
            raise InputError(f"floor must be 0 to {s.FLOORS - 1} or 'any', not {floor!r}")
        tower = options.get("tower", rng.integers(*self.towers))
        if not isinstance(tower, int | np.integer) or not 0 <= tower < 2**63:
            raise InputError(f"tower must be a whole number from 0 to 2**63 - 1, not {tower!r}")
        state = self.states[n]
        state["tower"], state["time"], state["keys"] = tower, s.START_TIME, 0
        floors.build_floor(state, int(floor), self.light_by_room, self.shuffled)
        if options.get("anywhere"):
            floors.stand_anywhere(state, rng)

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Step the games marked `moving`. Return the rewards and which episodes ended."""
        self._check_started()
        shape = (len(self.states), len(ACTION_SIZES))
        whole = actions.dtype.kind in "iu" and actions.shape == shape
        if not whole or (actions < 0).any() or (actions >= ACTION_SIZES).any():
            raise InputError(f"an action is four whole numbers below {ACTION_SIZES}, not {actions}")
        actions = np.ascontiguousarray(actions, np.int64)
        rewards, climbed = step_games(self.states, actions, moving, self.dense_reward)
        for n in np.flatnonzero(climbed):
            state = self.states[n]
            state["time"] += s.FLOOR_TIME
            if state["floor"] + 1 < s.FLOORS:
                floors.build_floor(
                    state, int(state["floor"]) + 1, self.light_by_room, self.shuffled
                )
            else:
                state["floor"] = s.FLOORS
        return rewards, moving & ((self.states["time"] <= 0) | (self.states["floor"] == s.FLOORS))

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        """Return the observation and the ground truth of the games marked, or of all."""
        self._check_started()
        states = self.states if which is None else self.states[which]
        drawings = art.textures(self.shuffled), art.sprites(self.shuffled)
        frames, things = render_games(states, *drawings, self.frame_size)
        keys = np.eye(KEY_SLOTS)[np.minimum(states["keys"], KEY_SLOTS - 1)]
        vectors = np.column_stack([keys, np.maximum(states["time"], 0), states["floor"]])
        shares = labels.visible_shares(things)
        truth = {name: states[name].copy() for name in self.places}
        truth |= {"visible": shares, "labels": labels.labels_from(shares)}
        return {"image": frames, "vector": vectors.astype(np.float32)}, truth

    def snapshot(self) -> str:
        return self.states.tobytes().hex()

    def restore(self, snapshot: str) -> None:
        self.states[:] = np.frombuffer(bytes.fromhex(snapshot), s.STATE)

    def _check_started(self) -> None:
        # The kernels check no bounds, and a game that never started has no walls.
        if not self.states["cells"][:, 0, 0].all():
            raise InputError("call reset() first")
