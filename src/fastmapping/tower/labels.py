"""Labels a frame by how many of its pixels show each object. Hidden parts do not count."""

import numpy as np
from numba import njit

from fastmapping.tower import state as s
from fastmapping.tower.vocabulary import CLASSES

# A class is present when its things cover this share of the frame. At 84x84 that is 106 pixels
# of a door and 18 of a key or an orb.
DOOR_SHARE, ITEM_SHARE, PUZZLE_SHARE = 0.015, 0.0025, 0.01
SHOWN_BY = {
    "level_door": ((s.LEVEL_DOOR,), DOOR_SHARE),
    "green_door": ((s.GREEN_DOOR,), DOOR_SHARE),
    "key_door": ((s.KEY_DOOR,), DOOR_SHARE),
    "other_door": ((s.ENTRANCE_DOOR, s.PUZZLE_DOOR), DOOR_SHARE),
    "key": ((s.KEY,), ITEM_SHARE),
    "orb": ((s.ORB,), ITEM_SHARE),
    "puzzle": ((s.BLOCK, s.PLATE), PUZZLE_SHARE),
}
OBJECTS = CLASSES[1:]  # every class but `no_door`
_MEMBERS = np.array([[thing in SHOWN_BY[name][0] for name in OBJECTS] for thing in range(s.THINGS)])
_LEAST_SHARES = np.array([SHOWN_BY[name][1] for name in OBJECTS])
_IS_DOOR = np.array([name.endswith("_door") for name in OBJECTS])
_IN_EACH_BYTE = np.uint64(0x0101010101010101)


def visible_shares(things: np.ndarray) -> np.ndarray:
    """Return, for each frame, the share of its pixels that shows each of OBJECTS."""
    # The axes are swapped back into the renderer's memory order, which is quicker to read.
    return (
        _count_things(things.swapaxes(1, 2).reshape(len(things), -1, 8)) @ _MEMBERS / things[0].size
    )


def labels_from(shares: np.ndarray) -> np.ndarray:
    """Return, for each frame, whether each of CLASSES is present."""
    present = shares >= _LEAST_SHARES
    return np.column_stack([~present[:, _IS_DOOR].any(axis=1), present])


@njit(cache=True)
def _count_things(things: np.ndarray) -> np.ndarray:
    """Count the pixels of each thing in each frame.

    Pixels come in groups of eight, [frame, eight, pixel], since most groups show at most one thing.
    """
    counts, eights = np.zeros((len(things), s.THINGS), np.int64), things.view(np.uint64)
    for n in range(len(things)):
        for eight in range(things.shape[1]):
            word = eights[n, eight, 0]
            if not word:
                continue
            if word == things[n, eight, 0] * _IN_EACH_BYTE:
                counts[n, things[n, eight, 0]] += 8
            else:
                for pixel in range(8):
                    counts[n, things[n, eight, pixel]] += 1
    return counts
