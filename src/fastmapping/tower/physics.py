"""One step of every world: walking, jumping, pushing, doors, items and the clock."""

import math

import numpy as np
from numba import njit

from fastmapping.tower import world as w

SPEED = 0.25
RADIUS = 0.15
JUMP_SPEED, GRAVITY = 0.26, 0.1
PICKUP_REACH = 0.5
FLOOR_REWARD, DENSE_REWARD = 1.0, 0.1


@njit(cache=True)
def step_worlds(
    worlds: np.ndarray, actions: np.ndarray, moving: np.ndarray, dense: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Step the worlds marked `moving`. Returns the rewards, and who reached the level door."""
    rewards = np.zeros(len(worlds))
    climbed = np.zeros(len(worlds), np.bool_)
    for n in range(len(worlds)):
        if not moving[n]:
            continue
        world = worlds[n]
        walk, camera, jump, strafe = actions[n]
        world["time"] -= w.STEP_TIME
        world["heading"] = (world["heading"] + _sign(camera)) % w.HEADINGS
        _fall(world, jump == 1)
        dx, dy = _stride(world, _sign(walk), _sign(strafe))
        opened, climbed[n] = _push_door(world, dx, dy)
        _push_block(world, dx, dy)
        _slide(world, dx, dy)
        successes = opened + _take_items(world) + _settle_block(world)
        rewards[n] = FLOOR_REWARD * climbed[n] + DENSE_REWARD * dense * successes
    return rewards, climbed


@njit(cache=True)
def facing(heading: int) -> tuple[float, float]:
    angle = 2 * math.pi * heading / w.HEADINGS
    return math.cos(angle), math.sin(angle)


@njit(cache=True)
def at_hurdle(world: w.World, x: float, y: float) -> bool:
    for n in range(world["hurdle_count"]):
        x0, y0, x1, y1 = world["hurdles"][n]
        if x0 - RADIUS < x < x1 + RADIUS and y0 - RADIUS < y < y1 + RADIUS:
            return True
    return False


@njit(cache=True)
def is_open(cell: int) -> bool:
    return cell == w.NOTHING or cell == w.DOORWAY


@njit(cache=True)
def _sign(choice: int) -> int:
    return (choice == 1) - (choice == 2)


@njit(cache=True)
def _same(place: np.ndarray, other: np.ndarray) -> bool:
    return place[0] == other[0] and place[1] == other[1]


@njit(cache=True)
def _fall(world: w.World, jump: bool) -> None:
    ground = w.HURDLE_HEIGHT if at_hurdle(world, world["x"], world["y"]) else 0.0
    if jump and world["z"] <= ground:
        world["rise"] = JUMP_SPEED
    world["z"] += world["rise"]
    world["rise"] -= GRAVITY
    if world["z"] <= ground:
        world["z"], world["rise"] = ground, 0.0


@njit(cache=True)
def _stride(world: w.World, forward: int, right: int) -> tuple[float, float]:
    """The move that the avatar tries."""
    if forward == 0 and right == 0:
        world["stride"] = 0
        return 0.0, 0.0
    world["stride"] += 1
    ahead_x, ahead_y = facing(world["heading"])
    speed = SPEED / math.hypot(forward, right)
    return speed * (forward * ahead_x + right * ahead_y), speed * (
        forward * ahead_y - right * ahead_x
    )


@njit(cache=True)
def _leading_cell(world: w.World, dx: float, dy: float) -> tuple[int, int]:
    """Where a move along one axis puts the avatar's front. Its sides never catch on a door post."""
    return int(world["x"] + dx + RADIUS * np.sign(dx)), int(world["y"] + dy + RADIUS * np.sign(dy))


@njit(cache=True)
def _slide(world: w.World, dx: float, dy: float) -> None:
    """One axis at a time, so that the avatar slides along what is in its way."""
    for move_x, move_y in ((dx, 0.0), (0.0, dy)):
        x, y = world["x"] + move_x, world["y"] + move_y
        tripping = world["z"] < w.HURDLE_HEIGHT and at_hurdle(world, x, y)
        walled = not is_open(world["cells"][_leading_cell(world, move_x, move_y)])
        if not (tripping or walled or _at_block(world, x, y)):
            world["x"], world["y"] = x, y


@njit(cache=True)
def _push_door(world: w.World, dx: float, dy: float) -> tuple[int, bool]:
    """Walking into a door, not along it, opens it. Returns (doors opened, at the level door)."""
    cell = _leading_cell(world, dx, 0.0) if abs(dx) > abs(dy) else _leading_cell(world, 0.0, dy)
    door = world["cells"][cell]
    if door == w.GREEN_DOOR or (door == w.KEY_DOOR and world["keys"] > 0):
        world["keys"] -= door == w.KEY_DOOR
        world["cells"][cell] = w.DOORWAY
        return 1, False
    return 0, door == w.LEVEL_DOOR


@njit(cache=True)
def _at_block(world: w.World, x: float, y: float) -> bool:
    apart = max(abs(x - world["block"][0] - 0.5), abs(y - world["block"][1] - 0.5))
    return world["has_puzzle"] and apart < 0.5 + RADIUS


@njit(cache=True)
def _push_block(world: w.World, dx: float, dy: float) -> None:
    """Walking squarely into a resting block moves it one cell, until it is on the plate."""
    block = world["block"]
    movable = _same(block, world["block_drawn"]) and not _same(block, world["plate"])
    if not (movable and _at_block(world, world["x"] + dx, world["y"] + dy)):
        return
    axis = 0 if abs(dx) > abs(dy) else 1
    push = 1 if (dx, dy)[axis] > 0 else -1
    to_block = (block[0] + 0.5 - world["x"], block[1] + 0.5 - world["y"])
    behind = to_block[axis] * push > 0.5 and abs(to_block[1 - axis]) < 0.5
    if (
        behind
        and world["block_range"][axis] <= block[axis] + push <= world["block_range"][axis + 2]
    ):
        block[axis] += push


@njit(cache=True)
def _settle_block(world: w.World) -> int:
    """Slide the drawn block along. Returns how many doors its arrival on the plate opened."""
    block, drawn = world["block"], world["block_drawn"]
    if _same(drawn, block):
        return 0
    for axis in range(2):
        drawn[axis] += min(max(block[axis] - drawn[axis], -SPEED), SPEED)
    if not _same(drawn, world["plate"]):
        return 0
    world["cells"][world["puzzle_door"][0], world["puzzle_door"][1]] = w.DOORWAY
    return 1


@njit(cache=True)
def _take_items(world: w.World) -> int:
    """Returns how many keys were taken."""
    keys = 0
    for n in range(w.MAX_ITEMS):
        x, y = world["item_places"][n]
        if math.hypot(x - world["x"], y - world["y"]) < PICKUP_REACH:
            keys += world["items"][n] == w.KEY
            world["time"] += w.ORB_TIME * (world["items"][n] == w.ORB)
            world["items"][n] = w.NOTHING
    world["keys"] += keys
    return keys
