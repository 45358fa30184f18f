"""Runs a user's model over their images."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastmapping._io.images import MAX_IMAGES, read_pages
from fastmapping._runtime.progress import Progress
from fastmapping._runtime.user_code import blaming
from fastmapping.concepts.arrays import MAX_VALUES
from fastmapping.encoders.activations.model_state import borrowed
from fastmapping.encoders.activations.named_models import NamedModel, weights_hash
from fastmapping.encoders.activations.random_weights import FirstUse
from fastmapping.encoders.activations.row_names import distinct, row_name
from fastmapping.encoders.activations.transforms import Transform
from fastmapping.encoders.layers import LayerReader, plain_name
from fastmapping.errors import InputError

BATCH_VALUES = 3 * 2**21  # 32 RGB images of 256 by 256


class Encoded(NamedTuple):
    values: np.ndarray
    names: list[str]
    origin: dict[str, str]  # what the model and its layer add to the meaning of a unit


class ImageBatches:
    """Yields the pages of those files as batches for a model. `names` grows as they are read."""

    def __init__(self, folder: Path, files: list[Path], transform: Transform, most: int) -> None:
        self.folder, self.files, self.transform, self.most = folder, files, transform, most
        self.names: list[str] = []
        self.files_read = 0

    def __iter__(self) -> Iterator[Tensor]:
        batch: list[Tensor] = []
        for image in self._images():
            batch.append(image)
            if len(batch) >= min(self.most, BATCH_VALUES // max(image.numel(), 1)):
                stacked, batch = torch.stack(batch), []
                yield stacked
        if batch:
            yield torch.stack(batch)

    def _images(self) -> Iterator[Tensor]:
        progress, shape = Progress("encode", len(self.files), "files"), None
        for path in self.files:
            self.files_read += 1
            for page, pixels in read_pages(path):
                self.names.append(row_name(path.relative_to(self.folder), page))
                if len(self.names) > MAX_IMAGES:
                    raise InputError(f"{self.folder} has over the limit of {MAX_IMAGES:,} images")
                try:
                    with blaming("the transform failed"):
                        image = self.transform(pixels)
                except InputError as error:
                    raise InputError(f"{path}: {error}") from error
                if image.shape != (shape := shape or image.shape):
                    raise InputError(
                        f"{self.names[-1]} differs in size from {self.names[0]}: give --size, or "
                        "resize in your --transform"
                    )
                yield image
                progress.update(self.files_read - 1)
        progress.update(len(self.files))


def encode_images(
    model: NamedModel, reader: LayerReader, images: ImageBatches, may_be_random: bool
) -> Encoded:
    """Return the activations that `reader` reads from the model, with a name for each row."""
    blocks = []
    with borrowed(model.network), blaming(f"{model.name} failed on the images"):
        if model.random and not may_be_random:
            _refuse_random_weights(model, reader, images)
        for block in _blocks(reader, images):
            least = len(images.names) + len(images.files) - images.files_read
            if least * block.shape[1] > MAX_VALUES:
                raise InputError(
                    f"{least:,} images by {block.shape[1]:,} units are over the limit of "
                    f"{MAX_VALUES:,} values: give a smaller --size, or pool a layer by mean"
                )
            blocks.append(block)
    origin = {
        "model": model.name,
        "weights": weights_hash(model.network),
        "layer": plain_name(reader.name),
        "pooling": reader.pooling if reader.pooled_to else "none",
        "unit axis": str(reader.pooled_to or 1) if reader.pooling != "flatten" else "1",
    }
    return Encoded(np.concatenate(blocks), distinct(images.names), origin)


def _blocks(reader: LayerReader, images: ImageBatches) -> Iterator[np.ndarray]:
    try:
        yield from reader.blocks(images)
    except (MemoryError, RuntimeError) as error:
        # On a CPU, PyTorch has no class for this error.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "can't allocate" in str(
            error
        ):
            raise InputError("memory ran out: give a smaller --size or --batch-size") from error
        raise


def _refuse_random_weights(model: NamedModel, reader: LayerReader, images: ImageBatches) -> None:
    """Raise InputError if random weights affect the layer's output.

    Random weights after the layer do no harm, such as a new head on a trained network.
    """
    first = ImageBatches(images.folder, images.files, images.transform, 1)
    with borrowed(model.network), FirstUse(model.random, reader.layer) as use:
        next(_blocks(reader, first))
    if use.found:
        raise InputError(
            f"{model.name} has random weights, such as {use.found}: give the trained ones with "
            "--weights, or ask for an untrained model with --random-weights"
        )
