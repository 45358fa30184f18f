"""The rules of one step: walking, jumping, pushing, doors, items and the clock."""

import math

import numpy as np
from numba import njit

from fastmapping.tower import state as s

SPEED = 0.25
RADIUS = 0.15
JUMP_SPEED, GRAVITY = 0.26, 0.1
PICKUP_REACH = 0.5
FLOOR_REWARD, DENSE_REWARD = 1.0, 0.1


@njit(cache=True)
def step_games(
    states: np.ndarray, actions: np.ndarray, moving: np.ndarray, dense: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Step the games marked `moving`. Return the rewards and which reached the level door."""
    rewards = np.zeros(len(states))
    climbed = np.zeros(len(states), np.bool_)
    for n in range(len(states)):
        if not moving[n]:
            continue
        state = states[n]
        walk, camera, jump, strafe = actions[n]
        state["time"] -= s.STEP_TIME
        state["heading"] = (state["heading"] + _sign(camera)) % s.HEADINGS
        _fall(state, jump == 1)
        dx, dy = _stride(state, _sign(walk), _sign(strafe))
        opened, climbed[n] = _push_door(state, dx, dy)
        _push_block(state, dx, dy)
        _slide(state, dx, dy)
        successes = opened + _take_items(state) + _settle_block(state)
        rewards[n] = FLOOR_REWARD * climbed[n] + DENSE_REWARD * dense * successes
    return rewards, climbed


@njit(cache=True)
def facing(heading: int) -> tuple[float, float]:
    angle = 2 * math.pi * heading / s.HEADINGS
    return math.cos(angle), math.sin(angle)


@njit(cache=True)
def at_hurdle(state: s.State, x: float, y: float) -> bool:
    for n in range(state["hurdle_count"]):
        x0, y0, x1, y1 = state["hurdles"][n]
        if x0 - RADIUS < x < x1 + RADIUS and y0 - RADIUS < y < y1 + RADIUS:
            return True
    return False


@njit(cache=True)
def is_open(cell: int) -> bool:
    return cell == s.NOTHING or cell == s.DOORWAY


@njit(cache=True)
def _sign(choice: int) -> int:
    return (choice == 1) - (choice == 2)


@njit(cache=True)
def _same(place: np.ndarray, other: np.ndarray) -> bool:
    return place[0] == other[0] and place[1] == other[1]


@njit(cache=True)
def _fall(state: s.State, jump: bool) -> None:
    ground = s.HURDLE_HEIGHT if at_hurdle(state, state["x"], state["y"]) else 0.0
    if jump and state["z"] <= ground:
        state["rise"] = JUMP_SPEED
    state["z"] += state["rise"]
    state["rise"] -= GRAVITY
    if state["z"] <= ground:
        state["z"], state["rise"] = ground, 0.0


@njit(cache=True)
def _stride(state: s.State, forward: int, right: int) -> tuple[float, float]:
    """Return the move that the avatar tries to make."""
    if forward == 0 and right == 0:
        state["stride"] = 0
        return 0.0, 0.0
    state["stride"] += 1
    ahead_x, ahead_y = facing(state["heading"])
    speed = SPEED / math.hypot(forward, right)
    return speed * (forward * ahead_x + right * ahead_y), speed * (
        forward * ahead_y - right * ahead_x
    )


@njit(cache=True)
def _leading_cell(state: s.State, dx: float, dy: float) -> tuple[int, int]:
    """Return the cell of the avatar's front after a move along one axis.

    Only its front counts, so that its sides never catch on a door post.
    """
    return int(state["x"] + dx + RADIUS * np.sign(dx)), int(state["y"] + dy + RADIUS * np.sign(dy))


@njit(cache=True)
def _slide(state: s.State, dx: float, dy: float) -> None:
    """Move along one axis at a time, so that the avatar slides along what is in its way."""
    for move_x, move_y in ((dx, 0.0), (0.0, dy)):
        x, y = state["x"] + move_x, state["y"] + move_y
        tripping = state["z"] < s.HURDLE_HEIGHT and at_hurdle(state, x, y)
        walled = not is_open(state["cells"][_leading_cell(state, move_x, move_y)])
        if not (tripping or walled or _at_block(state, x, y)):
            state["x"], state["y"] = x, y


@njit(cache=True)
def _push_door(state: s.State, dx: float, dy: float) -> tuple[int, bool]:
    """Open a door that the avatar walks into, but not one that it walks along.

    Return the number of doors opened, and whether the avatar is at the level door.
    """
    cell = _leading_cell(state, dx, 0.0) if abs(dx) > abs(dy) else _leading_cell(state, 0.0, dy)
    door = state["cells"][cell]
    if door == s.GREEN_DOOR or (door == s.KEY_DOOR and state["keys"] > 0):
        state["keys"] -= door == s.KEY_DOOR
        state["cells"][cell] = s.DOORWAY
        return 1, False
    return 0, door == s.LEVEL_DOOR


@njit(cache=True)
def _at_block(state: s.State, x: float, y: float) -> bool:
    apart = max(abs(x - state["block"][0] - 0.5), abs(y - state["block"][1] - 0.5))
    return state["has_puzzle"] and apart < 0.5 + RADIUS


@njit(cache=True)
def _push_block(state: s.State, dx: float, dy: float) -> None:
    """Move a resting block by one cell if it is pushed squarely and is not yet on the plate."""
    block = state["block"]
    movable = _same(block, state["block_drawn"]) and not _same(block, state["plate"])
    if not (movable and _at_block(state, state["x"] + dx, state["y"] + dy)):
        return
    axis = 0 if abs(dx) > abs(dy) else 1
    push = 1 if (dx, dy)[axis] > 0 else -1
    to_block = (block[0] + 0.5 - state["x"], block[1] + 0.5 - state["y"])
    behind = to_block[axis] * push > 0.5 and abs(to_block[1 - axis]) < 0.5
    if (
        behind
        and state["block_range"][axis] <= block[axis] + push <= state["block_range"][axis + 2]
    ):
        block[axis] += push


@njit(cache=True)
def _settle_block(state: s.State) -> int:
    """Slide the drawn block along. Return how many doors its arrival on the plate opened."""
    block, drawn = state["block"], state["block_drawn"]
    if _same(drawn, block):
        return 0
    for axis in range(2):
        drawn[axis] += min(max(block[axis] - drawn[axis], -SPEED), SPEED)
    if not _same(drawn, state["plate"]):
        return 0
    state["cells"][state["puzzle_door"][0], state["puzzle_door"][1]] = s.DOORWAY
    return 1


@njit(cache=True)
def _take_items(state: s.State) -> int:
    """Pick up the items within reach. Return how many of them were keys."""
    keys = 0
    for n in range(s.MAX_ITEMS):
        x, y = state["item_places"][n]
        if math.hypot(x - state["x"], y - state["y"]) < PICKUP_REACH:
            keys += state["items"][n] == s.KEY
            state["time"] += s.ORB_TIME * (state["items"][n] == s.ORB)
            state["items"][n] = s.NOTHING
    state["keys"] += keys
    return keys
