"""The third-person camera, and how points project into its frame.

The camera looks level, and the horizon is drawn above the middle of the frame. That imitates a
downward tilt. Walls stay vertical, so one ray serves a whole column of pixels.
"""

import math
from typing import NamedTuple

from numba import njit

from fastmapping.tower import state as s
from fastmapping.tower.physics import facing, is_open

FIELD_OF_VIEW = math.radians(70)
HEIGHT = 1.05  # below the lintels, so that they never hide an object
PROBE = 0.02
FARTHEST, CLEARANCE = 75, 5  # in probes: 1.5 cells behind the avatar, and 0.1 from a wall
HORIZON = 0.36  # of the frame, from its top


class Camera(NamedTuple):
    x: float
    y: float
    ahead_x: float
    ahead_y: float
    focal: float
    horizon: float
    size: int


@njit(cache=True)
def follow(state: s.State, size: int) -> Camera:
    """Return the camera behind the avatar, pulled closer where a wall is in the way."""
    ahead_x, ahead_y = facing(state["heading"])
    free = 0  # probes behind the avatar that are not in a wall; the camera takes one of them
    while free < FARTHEST + CLEARANCE:
        probe = (free + 1) * PROBE
        x, y = state["x"] - probe * ahead_x, state["y"] - probe * ahead_y
        if not is_open(state["cells"][int(x), int(y)]):
            break
        free += 1
    back = max(free - CLEARANCE, 0) * PROBE
    focal = size / 2 / math.tan(FIELD_OF_VIEW / 2)
    x, y = state["x"] - back * ahead_x, state["y"] - back * ahead_y
    return Camera(x, y, ahead_x, ahead_y, focal, HORIZON * size, size)


@njit(cache=True, error_model="numpy")
def ray(camera: Camera, column: int) -> tuple[float, float]:
    """Return the column's direction, scaled so that one unit along it is one unit of depth."""
    right = (column + 0.5 - camera.size / 2) / camera.focal
    x, y = camera.ahead_x + right * camera.ahead_y, camera.ahead_y - right * camera.ahead_x
    return x if x else 1e-12, y if y else 1e-12  # callers divide by both


@njit(cache=True, error_model="numpy")
def columns_around(camera: Camera, x0: float, y0: float, x1: float, y1: float) -> tuple[int, int]:
    """Return a range that holds every column whose ray can cross that rectangle of the ground."""
    first, end, behind = float(camera.size), 0.0, 0
    for x, y in ((x0, y0), (x0, y1), (x1, y0), (x1, y1)):
        depth = (x - camera.x) * camera.ahead_x + (y - camera.y) * camera.ahead_y
        right = (x - camera.x) * camera.ahead_y - (y - camera.y) * camera.ahead_x
        column = camera.size / 2 + right * camera.focal / depth
        first, end, behind = min(first, column), max(end, column + 1), behind + (depth <= 0)
    if behind:
        return 0, 0 if behind == 4 else camera.size
    return int(max(first, 0)), int(min(end, camera.size))


@njit(cache=True, error_model="numpy")
def row_of(camera: Camera, height: float, depth: float) -> int:
    """Return the first row of pixels below a point, kept within the frame."""
    row = camera.horizon + camera.focal * (HEIGHT - height) / depth
    return int(min(max(row + 0.5, 0.0), camera.size))


@njit(cache=True, error_model="numpy")
def height_at(camera: Camera, row: int, depth: float) -> float:
    """Return the height of what a row shows on an upright surface at that depth."""
    return HEIGHT - (row + 0.5 - camera.horizon) * depth / camera.focal


@njit(cache=True, error_model="numpy")
def depth_at(camera: Camera, row: int, height: float) -> float:
    """Return the depth of what a row shows on a level surface at that height."""
    return camera.focal * (HEIGHT - height) / (row + 0.5 - camera.horizon)
