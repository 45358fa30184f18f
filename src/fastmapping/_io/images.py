"""Finds a user's images, and reads them as a viewer would show them, at full precision."""

import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from fastmapping._io.folders import counted, list_folder
from fastmapping.errors import InputError

# Pillow knows these formats by name, but needs another program to decode them.
NOT_DECODED = ("BUFR", "EPS", "GRIB", "HDF5", "IPTC", "MPEG", "WMF")
# In these formats, any further frames are previews, depth maps or layers of one picture.
ONE_PICTURE = ("MPO", "PSD")
# This matches the byte order in Pillow's name for a layout of 16-bit pixels.
SIXTEEN_BITS = re.compile(r"(?<=;16)[BLN]$")


# An RGB image. With more than 8 bits, it is instead an array of shape [row, column, 1 or 3], with
# values from 0 to 1.
Pixels = Image.Image | np.ndarray


class Page(NamedTuple):
    """One picture in a file. A TIFF stack or an animation has several."""

    number: int | None  # Pages count from 1. This is None if the file has only one.
    pixels: Pixels


def find_images(folder: Path) -> list[Path]:
    """Return the images in a folder and its subfolders, in the order of `list_folder`."""
    images, others = list_folder(folder, is_image)
    if not images:
        raise no_images(folder, others)
    return images


def no_images(folder: Path, others: Counter[str]) -> InputError:
    """Return the error for a folder that holds only files with the suffixes in `others`."""
    only = f", only {counted(others)}" if others else ""
    return InputError(f"{folder} holds no image that Pillow reads, such as PNG or JPEG{only}")


@cache
def _suffixes() -> set[str]:
    known = Image.registered_extensions().items()
    return {suffix for suffix, kind in known if kind in _formats() or kind == "MPO"}


@cache
def _formats() -> list[str]:
    Image.init()
    return [kind for kind in Image.ID if kind not in NOT_DECODED]


def is_image(path: Path) -> bool:
    """Judge a file by its suffix, or by its content if it has no suffix.

    Going by the suffix means that a damaged image causes an error, and is not silently skipped.
    """
    if path.suffix or not path.is_file():
        return path.suffix.lower() in _suffixes()
    try:
        with _reading(path), Image.open(path, formats=_formats()):
            return True
    except InputError as error:
        return not isinstance(error.__cause__, Image.UnidentifiedImageError)


def read_image(path: Path) -> Image.Image:
    """Return the first picture in a file, as RGB with 8 bits for each channel."""
    return eight_bit(next(read_pages(path)).pixels)


def eight_bit(pixels: Pixels) -> Image.Image:
    """Convert a page's pixels to an RGB image with 8 bits for each channel."""
    if isinstance(pixels, Image.Image):
        return pixels
    levels = np.rint(255 * pixels).astype(np.uint8)
    return Image.fromarray(np.broadcast_to(levels, (*levels.shape[:2], 3)))


def count_pages(path: Path) -> int:
    """Return how many pictures `read_pages` will find in a file, without decoding them."""
    with path.open("rb") as file, _reading(path):
        return len(_frames(path, Image.open(file, formats=_formats())))


def read_pages(path: Path) -> Iterator[Page]:
    """Yield each page of a stack, or each frame of an animation.

    A picture is rotated as its camera recorded, and transparent pixels become white.
    """
    with path.open("rb") as file, path.open("rb") as again:
        with _reading(path):
            image, twin = (Image.open(each, formats=_formats()) for each in (file, again))
            frames = _frames(path, image)
        for number, frame in enumerate(frames, start=1):
            with _reading(path):
                image.seek(frame)
                pixels = _pixels(image, twin)
            yield Page(number if len(frames) > 1 else None, pixels)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turn Pillow's errors into an `InputError` that names the file."""
    try:
        with warnings.catch_warnings():
            # Pillow warns about odd metadata, and about images over half of its limit on pixels.
            # The picture is complete in both cases.
            warnings.filterwarnings("ignore", module="PIL")
            yield
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{path} could not be read: it is damaged, or not an image") from error
    except Exception as error:  # Pillow's decoders raise many kinds of error.
        raise InputError(f"{path} could not be read: {error}") from error


def _frames(path: Path, image: Any) -> list[int]:
    """Return the numbers of the frames that are real pictures, and not previews."""
    if image.format in ONE_PICTURE:
        return [image.tell()]
    if image.format != "TIFF":
        return list(range(getattr(image, "n_frames", 1)))
    frames = []
    with warnings.catch_warnings():
        # If a stack was cut short, Pillow only warns and then gives fewer pages.
        warnings.filterwarnings("error", "Corrupt EXIF data|Truncated File Read")
        with TiffImageFile(path) as stack:
            for frame in range(stack.n_frames):
                stack.seek(frame)
                # These two bits mark a thumbnail and a mask.
                if not stack.tag_v2.get(Tag.NewSubfileType, 0) & 0b101:
                    frames.append(frame)
    return frames or [0]


def _pixels(image: Any, twin: Any) -> Image.Image | np.ndarray:
    if image.mode.startswith(("I", "F")):
        return _deep_grey(image)
    if _has_deep_colour(image):
        twin.seek(image.tell())
        return _deep_colour(image, twin)
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _deep_grey(image: Any) -> np.ndarray:
    """Read a grey image with more than 8 bits, as values from 0 to 1."""
    tags = getattr(image, "tag_v2", {})
    is_16_bits = image.mode.startswith("I;16") or image.format == "PPM"
    (bits,) = tags.get(Tag.BitsPerSample, (16 if is_16_bits else 32,))
    values = np.asarray(ImageOps.exif_transpose(image), np.float32)
    if image.mode != "F" and bits <= 16:
        is_signed = tags.get(Tag.SampleFormat) == (2,)
        values = (values + is_signed * 2 ** (bits - 1)) / (2**bits - 1)
        if tags.get(Tag.PhotometricInterpretation) == 0:  # In such a file, 0 is white.
            values = 1 - values
    elif image.mode != "F" or not 0 <= values.min() <= values.max() <= 1:
        raise ValueError("32-bit images have no fixed range: save it with 16 bits, or within 0..1")
    return values[..., None]


def _has_deep_colour(image: Any) -> bool:
    if image.format == "TIFF":
        return max(image.tag_v2.get(Tag.BitsPerSample, (1,))) > 8
    if image.format == "PPM":
        return any(isinstance(t.args[-1], int) and t.args[-1] > 255 for t in image.tile)
    return image.format == "PNG" and any(SIXTEEN_BITS.search(tile.args) for tile in image.tile)


def _deep_colour(image: Any, twin: Any) -> np.ndarray:
    """Read a 16-bit colour image, as values from 0 to 1.

    Pillow keeps only the upper byte of each value. `twin` is the same file, opened again. We decode
    it with the byte order reversed, which gives the lower bytes.
    """
    layouts = [tile.args if image.format == "PNG" else tile.args[0] for tile in twin.tile]
    is_planar = getattr(image, "tag_v2", {}).get(Tag.PlanarConfiguration) == 2
    is_film = image.format == "PNG" and image.is_animated
    if is_planar or is_film or not re.fullmatch(r"RGB[AX]?;16[BLN]", layouts[0]):
        raise ValueError(
            "Pillow would keep only 8 of its 16 bits: save it as a PNG in grey, RGB or RGBA"
        )
    order = layouts[0][-1].replace("N", sys.byteorder[0].upper())
    turned = SIXTEEN_BITS.sub("L" if order == "B" else "B", layouts[0])
    twin.tile = [
        tile._replace(args=turned if image.format == "PNG" else (turned, *tile.args[1:]))
        for tile in twin.tile
    ]
    upper, lower = (np.asarray(ImageOps.exif_transpose(each), np.float32) for each in (image, twin))
    values = (256 * upper + lower) / 65535
    return (
        values[..., :3] * values[..., 3:] + (1 - values[..., 3:])
        if image.mode == "RGBA"
        else values[..., :3]
    )
