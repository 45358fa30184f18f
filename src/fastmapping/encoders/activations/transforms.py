"""Turns a picture into a model's input."""

from collections.abc import Callable

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor

from fastmapping._io.images import Pixels, eight_bit
from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError

Transform = Callable[[Pixels], Tensor]
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # as Pillow makes grey


def plain_transform(size: int | None, grey: bool) -> Transform:
    """Return a transform to [channel, row, column] in 0..1. `size` scales and crops to a square."""

    def transform(pixels: Pixels) -> Tensor:
        if isinstance(pixels, Image.Image):
            values = np.array(_fitted(pixels, size).convert("L" if grey else "RGB"))
            return torch.from_numpy(np.atleast_3d(values)).permute(2, 0, 1) / 255
        if grey and pixels.shape[2] == 3:
            pixels = (pixels @ LUMA)[..., None]
        planes = [_fitted(Image.fromarray(each), size) for each in pixels.transpose(2, 0, 1)]
        return torch.from_numpy(np.array(planes).clip(0, 1)).expand(1 if grey else 3, -1, -1)

    return transform


def frame_transform(size: int) -> Transform:
    """Return a transform to the frames that our encoders take: uint8, [row, column, channel]."""
    return lambda pixels: torch.from_numpy(np.array(_fitted(eight_bit(pixels), size)))


def named_transform(name: str) -> Transform:
    """Load a user's transform. It gets a PIL image in RGB, or in I;16 for grey of over 8 bits."""
    with blaming(f"the transform {name} could not be loaded"):
        function = find(name)

    def transform(pixels: Pixels) -> Tensor:
        if isinstance(pixels, Image.Image):
            return torch.as_tensor(function(pixels))
        if pixels.shape[2] == 3:
            raise InputError(
                "a PIL image cannot hold its 16-bit colour: leave out --transform, and do that "
                "work in the model"
            )
        levels = np.rint(65535 * pixels[..., 0]).astype(np.uint16)
        result = torch.as_tensor(function(Image.fromarray(levels)))
        clipped = Image.fromarray(levels.clip(max=255))
        if np.ptp(levels.clip(min=255)) and result.equal(torch.as_tensor(function(clipped))):
            raise InputError(
                f"{name} cuts off its 16-bit values at 255, as Pillow's convert() does: "
                "read them with numpy.asarray(image) / 65535"
            )
        return result

    return transform


def _fitted(image: Image.Image, size: int | None) -> Image.Image:
    return ImageOps.fit(image, (size, size)) if size else image
