"""Runs a user's model over a folder of images."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors import SafetensorError
from safetensors.torch import load_model
from torch import Tensor, nn

from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError
from fastmapping.progress import Progress
from fastmapping.user_code import blaming, find

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
MAX_IMAGES = 2_000_000
Transform = Callable[[Image.Image], Tensor]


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


def load_model_named(name: str, weights: Path | None) -> tuple[nn.Module, Transform | None]:
    """`module:name`, or the encoder in weights of ours, which comes with its own transform."""
    if name.lower().endswith(".safetensors"):
        try:
            encoder = load_network(Path(name)).encoder
        except InputError as error:
            raise InputError(f"{error}. Your own model's go to --weights") from error
        return encoder, lambda image: _pixels(image, encoder.frame_size, "RGB")
    with blaming(f"the model {name} could not be loaded"):
        found = find(name)
        model = found if isinstance(found, nn.Module) else found()
    if not isinstance(model, nn.Module):
        raise InputError(f"{name} gives a {type(model).__name__}, not a torch.nn.Module")
    if weights:
        try:
            load_model(model, weights)
        except SafetensorError as error:
            raise InputError(f"{weights} is not safetensors; pickles are never loaded") from error
        except RuntimeError as error:
            raise InputError(f"{weights} does not fit {name}: {error}") from error
    elif any(True for _ in model.parameters()):
        warnings.warn(f"no --weights: unless {name} loads its own, they are random", stacklevel=2)
    return model, None


def plain_transform(size: int | None, grey: bool) -> Transform:
    """To [channel, row, column] in 0..1; with `size`, first scaled and cut to that square."""
    return lambda image: _pixels(image, size, "L" if grey else "RGB").permute(2, 0, 1) / 255


def image_batches(paths: list[Path], transform: Transform, batch_size: int) -> Iterator[Tensor]:
    progress, shape = Progress("encode", len(paths), "images"), None
    for start in range(0, len(paths), batch_size):
        batch = []
        for path in paths[start : start + batch_size]:
            with blaming(f"{path} could not be read"), Image.open(path) as image:
                batch.append(torch.as_tensor(transform(_upright(image))))
            if batch[-1].shape != (shape := shape or batch[-1].shape):
                raise InputError(f"{path} differs in size from {paths[0]}: give --size")
        yield torch.stack(batch)
        progress.update(start + len(batch))


def _upright(image: Image.Image) -> Image.Image:
    """As a viewer shows it: turned as the camera noted, on white, in RGB of 8 bits a channel."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # convert() would clip, not scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode in ("I", "F"):
        raise ValueError("32-bit images have no fixed range; save it with 8 or 16 bits")
    return Image.alpha_composite(
        Image.new("RGBA", image.size, "white"), image.convert("RGBA")
    ).convert("RGB")


def _pixels(image: Image.Image, size: int | None, mode: str) -> Tensor:
    fitted = ImageOps.fit(image, (size, size)) if size else image
    return torch.from_numpy(np.atleast_3d(np.array(fitted.convert(mode))))
