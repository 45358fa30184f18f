"""A batch of worlds and the rules between floors. Both Gymnasium environments wrap it."""

from typing import Any

import numpy as np

from fastmapping.errors import InputError
from fastmapping.names import ACTION_SIZES, CLASSES
from fastmapping.tower import art, floors, labels
from fastmapping.tower import world as w
from fastmapping.tower.physics import step_worlds
from fastmapping.tower.render import render_worlds

KEY_SLOTS = 6
MAX_TIME = w.START_TIME + w.FLOORS * (w.FLOOR_TIME + w.MAX_ROOMS * w.ORB_TIME)

Arrays = dict[str, np.ndarray]


class Game:
    """`count` independent worlds, whose towers are drawn from the range `towers`."""

    places, classes = ("tower", "floor", "theme"), CLASSES  # what `observe` knows of the truth

    def __init__(
        self,
        count: int,
        frame_size: int = 84,
        light_by: str = "room",
        dense_reward: bool = True,
        towers: tuple[int, int] = w.TRAINING_TOWERS,
    ) -> None:
        if frame_size not in (84, 168):
            raise InputError(f"frame_size must be 84 or 168, not {frame_size!r}")
        if light_by not in ("room", "floor"):
            raise InputError(f"light_by must be 'room' or 'floor', not {light_by!r}")
        self.frame_size, self.dense_reward, self.towers = frame_size, dense_reward, towers
        self.light_by_room = light_by == "room"
        self.worlds = np.zeros(count, w.WORLD)
        self.lost = np.zeros(count, bool)  # only Unity's players lose episodes

    def start(
        self, n: int, rng: np.random.Generator, options: dict[str, Any] | None = None
    ) -> None:
        """Begin an episode in world `n`. docs/tower.md lists the options."""
        options = options or {}
        if unknown := set(options) - {"tower", "floor", "anywhere"}:
            raise InputError(f"unknown reset options {sorted(unknown)}: use tower, floor, anywhere")
        floor = options.get("floor", 0)
        if floor == "any":
            floor = rng.integers(w.FLOORS)
        if floor not in range(w.FLOORS):
            raise InputError(f"floor must be 0 to {w.FLOORS - 1} or 'any', not {floor!r}")
        tower = options.get("tower", rng.integers(*self.towers))
        if not isinstance(tower, int | np.integer) or not 0 <= tower < 2**63:
            raise InputError(f"tower must be a whole number from 0 to 2**63 - 1, not {tower!r}")
        world = self.worlds[n]
        world["tower"], world["time"], world["keys"] = tower, w.START_TIME, 0
        floors.build_floor(world, int(floor), self.light_by_room)
        if options.get("anywhere"):
            floors.stand_anywhere(world, rng)

    def step(self, actions: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Step the worlds marked `moving`. Returns the rewards, and which episodes ended."""
        self._check_started()
        shape = (len(self.worlds), len(ACTION_SIZES))
        whole = actions.dtype.kind in "iu" and actions.shape == shape
        if not whole or (actions < 0).any() or (actions >= ACTION_SIZES).any():
            raise InputError(f"an action is four whole numbers below {ACTION_SIZES}, not {actions}")
        actions = np.ascontiguousarray(actions, np.int64)
        rewards, climbed = step_worlds(self.worlds, actions, moving, self.dense_reward)
        for n in np.flatnonzero(climbed):
            world = self.worlds[n]
            world["time"] += w.FLOOR_TIME
            if world["floor"] + 1 < w.FLOORS:
                floors.build_floor(world, int(world["floor"]) + 1, self.light_by_room)
            else:
                world["floor"] = w.FLOORS
        return rewards, moving & ((self.worlds["time"] <= 0) | (self.worlds["floor"] == w.FLOORS))

    def observe(self, which: np.ndarray | None = None) -> tuple[Arrays, Arrays]:
        """What the agent sees, and the ground truth that it does not, in the worlds marked."""
        self._check_started()
        worlds = self.worlds if which is None else self.worlds[which]
        frames, things = render_worlds(worlds, art.textures(), art.sprites(), self.frame_size)
        keys = np.eye(KEY_SLOTS)[np.minimum(worlds["keys"], KEY_SLOTS - 1)]
        vectors = np.column_stack([keys, np.maximum(worlds["time"], 0), worlds["floor"]])
        shares = labels.visible_shares(things)
        truth = {name: worlds[name].copy() for name in self.places}
        truth |= {"visible": shares, "labels": labels.labels_from(shares)}
        return {"image": frames, "vector": vectors.astype(np.float32)}, truth

    def restore(self, worlds: bytes) -> None:
        self.worlds[:] = np.frombuffer(worlds, w.WORLD)

    def _check_started(self) -> None:
        # The kernels check no bounds, and a world that never started has no walls.
        if not self.worlds["cells"][:, 0, 0].all():
            raise InputError("call reset() first")
