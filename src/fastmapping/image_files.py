"""Finds a user's images, and reads them as a viewer shows them."""

import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from fastmapping.errors import InputError

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
MAX_IMAGES = 2_000_000


def find_images(folder: Path) -> list[Path]:
    """In the folder and below, sorted by name. Hidden files and folders are left out."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [  # but no link back up, which would never end
            name for name in _visible(folders) if not here.is_relative_to((here / name).resolve())
        ]
        found += [Path(parent, f) for f in _visible(files) if f.lower().endswith(SUFFIXES)]
        if len(found) > MAX_IMAGES:
            raise InputError(f"{folder} has more than the limit of {MAX_IMAGES:,} images")
    if not found:
        raise InputError(f"{folder} holds no image ({', '.join(SUFFIXES)})")
    return sorted(found)


def _visible(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith((".", "__MACOSX"))]


def read_image(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return _upright(image)
    except Exception as error:  # PIL's decoders raise many kinds
        raise InputError(f"{path} could not be read: {error}") from error


def _upright(image: Image.Image) -> Image.Image:
    """Turned as the camera noted, on white, in RGB of 8 bits a channel."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # convert() would clip, not scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode in ("I", "F"):
        raise ValueError("32-bit images have no fixed range; save it with 8 or 16 bits")
    return Image.alpha_composite(
        Image.new("RGBA", image.size, "white"), image.convert("RGBA")
    ).convert("RGB")
