"""Folders of labelled pictures, as a user of Unity's tower would bring them."""

import numpy as np
from PIL import Image


def save_picture(path, mark, number):
    """A pattern that looks like no other, with the two numbers in its first pixel."""
    blocks = np.random.default_rng([mark, number]).integers(256, size=(4, 4, 3), dtype=np.uint8)
    blocks[0, 0] = mark, *divmod(number, 256)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(blocks).resize((40, 30), Image.Resampling.NEAREST).save(path)


def fill_folders(root, counts):
    """Each image's mark is its folder's place in `counts`."""
    for place, (name, count) in enumerate(counts.items()):
        for n in range(count):
            save_picture(root / name / f"{n}.png", place, n)
