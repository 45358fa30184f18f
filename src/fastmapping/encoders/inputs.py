"""What a network sees of a frame. Frames stay uint8 until this one pass over them."""

import numpy as np
from numba import njit


@njit(cache=True)
def contrast(frames: np.ndarray) -> np.ndarray:
    """2 * (channel / its mean over the frame - 1), for frames [n, row, column, channel]."""
    count, size = frames.shape[:2]
    # Whole rows at a time: loops over a last axis of 3 would not become vector instructions.
    rows = frames.reshape(count, size, 3 * size)
    result = np.empty(rows.shape, np.float32)
    sums, scales = np.empty(3 * size, np.uint32), np.empty(3 * size, np.float32)
    for n in range(count):
        sums[:] = 0
        for row in range(size):
            for place in range(3 * size):
                sums[place] += rows[n, row, place]
        for channel in range(3):
            scales[channel::3] = 2 / max(sums[channel::3].sum() / size**2, 1)
        for row in range(size):
            for place in range(3 * size):
                result[n, row, place] = rows[n, row, place] * scales[place] - np.float32(2)
    return result.reshape(frames.shape)
