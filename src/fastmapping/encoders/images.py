"""Runs a user's model over a folder of images."""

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
from fastmapping.image_files import read_image
from fastmapping.progress import Progress
from fastmapping.user_code import blaming, find

Transform = Callable[[Image.Image], Tensor]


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
            with blaming(f"{path} could not be read"):
                batch.append(torch.as_tensor(transform(read_image(path))))
            if batch[-1].shape != (shape := shape or batch[-1].shape):
                raise InputError(f"{path} differs in size from {paths[0]}: give --size")
        yield torch.stack(batch)
        progress.update(start + len(batch))


def _pixels(image: Image.Image, size: int | None, mode: str) -> Tensor:
    fitted = ImageOps.fit(image, (size, size)) if size else image
    return torch.from_numpy(np.atleast_3d(np.array(fitted.convert(mode))))
