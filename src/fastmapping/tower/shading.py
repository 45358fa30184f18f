"""Turns a drawn frame into colours, in loops that the compiler can vectorise.

A texel's bytes are red, green, blue and glow. A tint's are the light's three colours and fog.
"""

import numpy as np
from numba import njit

FOG_SHIFT = 24


@njit(cache=True)
def look_up(texels: np.ndarray, surfaces: np.ndarray) -> None:
    """Replace each position in `surfaces` by the texel there. Two at a time is quicker."""
    pairs, half = texels.view(np.uint64), np.uint64(32)
    for n in range(len(pairs)):
        low, high = surfaces[np.uint32(pairs[n])], surfaces[pairs[n] >> half]
        pairs[n] = np.uint64(low) | np.uint64(high) << half


@njit(cache=True)
def shade(texels: np.ndarray, tints: np.ndarray) -> None:
    """Turn the texels into colours, in place."""
    for n in range(len(texels)):
        texel, tint = texels[n], tints[n]
        texels[n] = _channel(texel, tint, 0) | _channel(texel, tint, 8) | _channel(texel, tint, 16)


@njit(cache=True)
def _channel(texel: int, tint: int, shift: int) -> np.uint32:
    glow = texel >> 24
    strength = (tint >> shift & 255) * (tint >> FOG_SHIFT) * (256 - glow) + (glow << 16)
    # The casts keep the vector instructions at 32 bits a pixel, which is twice as quick.
    return np.uint32(np.uint32((texel >> shift & 255) * strength) >> 24 << shift)


@njit(cache=True)
def unpack(colours: np.ndarray, frame: np.ndarray) -> None:
    """Copy the colours into an RGB frame. Four pixels of three bytes make three words."""
    words = frame.reshape(-1).view(np.uint32).reshape(len(frame), -1, 3)
    fours = colours.reshape(-1, 4, len(frame))
    for row in range(len(frame)):  # writing in order is quicker than reading in order
        for n in range(len(fours)):
            a, b, c, d = fours[n, 0, row], fours[n, 1, row], fours[n, 2, row], fours[n, 3, row]
            words[row, n, 0] = a | b << 24
            words[row, n, 1] = b >> 8 | c << 16
            words[row, n, 2] = c >> 16 | d << 8
