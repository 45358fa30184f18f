"""Crops and recolours frames at random, for contrastive learning."""

import numpy as np
from numba import njit

GREY = np.full((3, 3), 1 / 3)  # replaces each channel with the mean of the three
QUARTER_TURN = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)  # of the hue


def augment(
    frames: np.ndarray, smallest_crop: float, colour_jitter: float, rng: np.random.Generator
) -> np.ndarray:
    """Return a changed copy of each uint8 frame, [n, row, column, channel].

    A crop's side is at least `smallest_crop` of the frame's. A `colour_jitter` of 1 allows any
    hue, and anything from no saturation to twice as much.
    """
    count, size = frames.shape[:2]
    sides = rng.uniform(smallest_crop, 1, (count, 1, 1))
    starts = rng.uniform(0, size * (1 - sides), (count, 2, 1))
    sources = (starts + sides * (np.arange(size) + 0.5)).astype(np.int64)
    hue, saturation = colour_jitter * rng.uniform(-1, 1, (2, count, 1, 1))
    turned = np.cos(np.pi * hue) * (np.eye(3) - GREY) + np.sin(np.pi * hue) * QUARTER_TURN
    return _resample(frames, sources, (GREY + (1 + saturation) * turned).astype(np.float32))


@njit(cache=True)
def _resample(frames: np.ndarray, sources: np.ndarray, mixes: np.ndarray) -> np.ndarray:
    """Take the rows `sources[n, 0]` and columns `sources[n, 1]`, and mix their channels."""
    result = np.empty_like(frames)
    for n in range(len(frames)):
        mix = mixes[n]
        for y, from_y in enumerate(sources[n, 0]):
            row = frames[n, from_y]
            for x, from_x in enumerate(sources[n, 1]):
                red, green, blue = row[from_x, 0], row[from_x, 1], row[from_x, 2]
                for channel in range(3):
                    value = mix[channel, 0] * red + mix[channel, 1] * green + mix[channel, 2] * blue
                    result[n, y, x, channel] = min(max(int(value + 0.5), 0), 255)
    return result
