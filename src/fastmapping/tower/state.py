"""The state of one game, as a NumPy record that Numba kernels read and a checkpoint can copy.

Lengths are in cells. `cells[x, y]` is a map seen from above, with y pointing up.
"""

from typing import Any, TypeAlias

import numpy as np

# A thing is what a cell holds, or what a pixel shows.
NOTHING = 0
LEVEL_DOOR, GREEN_DOOR, KEY_DOOR, ENTRANCE_DOOR, PUZZLE_DOOR = 1, 2, 3, 4, 5
KEY, ORB, BLOCK, PLATE, HURDLE, AVATAR, WALL, DOORWAY = 6, 7, 8, 9, 10, 11, 12, 13
THINGS = 14
# In a shuffled tower, each floor deals one paint to each of these. The plate shares the block's.
PAINTED = (LEVEL_DOOR, GREEN_DOOR, KEY_DOOR, ENTRANCE_DOOR, PUZZLE_DOOR, KEY, ORB, BLOCK)

FLOORS = 20
GRID = 22  # three rooms of at most six cells, and their walls
MAX_ROOMS = 6
MAX_ITEMS = MAX_ROOMS + 1  # an orb in each room, and a key
HEADINGS = 20  # the camera turns 18 degrees a step

WALL_HEIGHT = 2.2
DOOR_HEIGHT = 1.4
HURDLE_HEIGHT = 0.22

START_TIME, STEP_TIME, FLOOR_TIME, ORB_TIME = 3000, 5, 1000, 500

# Tower numbers seed the floors. Training draws from one range and every test from the other.
TRAINING_TOWERS = (0, 2**30)
TEST_TOWERS = (2**30, 2**31)

STATE = np.dtype(
    [
        ("tower", "i8"),
        ("floor", "i8"),
        ("theme", "i8"),
        ("time", "i8"),
        ("keys", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("z", "f8"),
        ("rise", "f8"),  # vertical speed
        ("heading", "i8"),
        ("stride", "i8"),  # steps walked without a stop, for the avatar's legs
        ("cells", "u1", (GRID, GRID)),
        ("room_of", "u1", (GRID, GRID)),
        ("lights", "u1", (MAX_ROOMS, 3)),
        ("paints", "u1", (THINGS,)),  # the paint of each thing, from 1; 0 is its usual colour
        ("items", "u1", (MAX_ITEMS,)),  # KEY, ORB, or NOTHING once taken
        ("item_places", "f8", (MAX_ITEMS, 2)),
        ("hurdle_count", "i8"),
        ("hurdles", "f8", (MAX_ROOMS, 4)),  # x0, y0, x1, y1
        ("has_puzzle", "?"),
        ("block", "i8", (2,)),
        ("block_drawn", "f8", (2,)),  # follows `block`, so that a push looks like a slide
        ("block_range", "i8", (4,)),  # x0, y0, x1, y1, inclusive
        ("plate", "i8", (2,)),
        ("puzzle_door", "i8", (2,)),
    ],
    align=True,
)

State: TypeAlias = Any  # one record of STATE; its fields have no static types
