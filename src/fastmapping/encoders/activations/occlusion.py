"""Finds where a concept's evidence comes from, by hiding one part of an input at a time.

This needs no gradient, which FCM does not have, and works for any model, layer and read-out.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
from PIL import Image

from fastmapping._io.images import Pixels
from fastmapping.concepts.inputs import Content

CELLS = 6  # along each side of an image
MOST_WORDS = 80

Evidence = Callable[[Iterable[Content]], np.ndarray]


def falls_in(content: Content, evidence: Evidence) -> np.ndarray:
    """Return how far the evidence falls without each word of a text, or each cell of an image.

    A window of two by two cells covers every place in turn, and may hang over the edge. A cell's
    value is the mean over the four windows that cover it.
    """
    whole = evidence([content])[0]
    if isinstance(content, str):
        words = content.split()
        if len(words) == 1:  # a model need not accept an empty text
            return np.ones(1)
        rests = (" ".join(words[:n] + words[n + 1 :]) for n in range(len(words[:MOST_WORDS])))
        return whole - evidence(rests)
    falls = whole - evidence(_covered(content)).reshape(CELLS + 1, CELLS + 1)
    return (falls[:-1, :-1] + falls[:-1, 1:] + falls[1:, :-1] + falls[1:, 1:]) / 4


def _covered(pixels: Pixels) -> Iterator[Pixels]:
    values = np.asarray(pixels)
    # The median is often the background's colour, so the cover adds little that is new.
    fill = np.median(values[:: len(values) // 64 + 1], axis=(0, 1))
    rows, columns = (
        np.linspace(0, side, CELLS + 1).round().astype(int) for side in values.shape[:2]
    )
    for row, column in product(range(CELLS + 1), repeat=2):
        copy = values.copy()
        copy[_window(rows, row), _window(columns, column)] = fill
        yield Image.fromarray(copy) if isinstance(pixels, Image.Image) else copy


def _window(edges: np.ndarray, middle: int) -> slice:
    return slice(edges[max(middle - 1, 0)], edges[min(middle + 1, CELLS)])
