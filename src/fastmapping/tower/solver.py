"""A scripted player that reads the map. It checks floors and gathers the test frames."""

import math
from collections import deque

import numpy as np

from fastmapping.tower import state as s
from fastmapping.tower.floors import DIRECTIONS, Place
from fastmapping.tower.physics import SPEED, at_hurdle

# (walk, strafe) for each eighth of a turn to the left of the camera.
MOVES = ((1, 0), (1, 2), (0, 2), (2, 2), (2, 0), (2, 1), (0, 1), (1, 1))


def solver_action(state: s.State) -> np.ndarray:
    """Return the next action towards the level door, by way of the key and the puzzle."""
    x, y = float(state["x"]), float(state["y"])
    next_x, next_y = _next_cell(state, (int(x), int(y)))
    bearing = math.atan2(next_y + 0.5 - y, next_x + 0.5 - x)
    notch = 2 * math.pi / s.HEADINGS
    to_left = math.remainder(bearing - int(state["heading"]) * notch, 2 * math.pi)
    turn = 0 if abs(to_left) < 0.75 * notch else 1 if to_left > 0 else -1
    walk, strafe = MOVES[round((to_left - turn * notch) / (math.pi / 4)) % 8]
    reach = 1.5 * SPEED
    jump = at_hurdle(state, x + reach * math.cos(bearing), y + reach * math.sin(bearing))
    return np.array([walk, turn % 3, jump, strafe])


def _next_cell(state: s.State, here: Place) -> Place:
    cells, came_from = state["cells"], _search(state, here)
    keys = state["item_places"][state["items"] == s.KEY].astype(int).tolist()
    goals = [tuple(cell) for cell in np.argwhere(cells == s.LEVEL_DOOR).tolist() + keys]
    goal = next((cell for cell in goals if cell in came_from), None)
    if goal is None:
        block, plate = state["block"], state["plate"]
        if (block == plate).all():
            return here  # the block is still sliding home
        push = np.sign(plate - block) * ((1, 0) if plate[0] != block[0] else (0, 1))
        goal = tuple((block - push).tolist())
        if goal == here:
            return int(block[0]), int(block[1])
    while came_from[goal] != here:
        goal = came_from[goal]
    return goal


def _search(state: s.State, start: Place) -> dict[Place, Place]:
    """Search breadth first. Map each cell that can be reached now to the cell before it."""
    passable = {s.NOTHING, s.DOORWAY, s.GREEN_DOOR, s.LEVEL_DOOR}
    if state["keys"]:
        passable.add(s.KEY_DOOR)
    cells, block = state["cells"].tolist(), tuple(state["block"].tolist())
    came_from, frontier = {start: start}, deque([start])
    while frontier:
        x, y = cell = frontier.popleft()
        if cells[x][y] == s.LEVEL_DOOR:
            break
        for dx, dy in DIRECTIONS:
            neighbour = (x + dx, y + dy)
            if (
                neighbour not in came_from
                and neighbour != block
                and cells[x + dx][y + dy] in passable
            ):
                came_from[neighbour] = cell
                frontier.append(neighbour)
    return came_from
