"""Runs models over images or texts. Each input is read once, however many models see it."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fastmapping._runtime.progress import Progress
from fastmapping._runtime.user_code import blaming
from fastmapping.concepts.arrays import MAX_VALUES
from fastmapping.concepts.encodings import Encodings
from fastmapping.concepts.inputs import Content, Inputs
from fastmapping.encoders.activations.layer_names import plain_name
from fastmapping.encoders.activations.model_state import borrowed
from fastmapping.encoders.activations.named_models import NamedModel, weights_hash
from fastmapping.encoders.activations.pooling import Pooling
from fastmapping.encoders.activations.random_weights import FirstUse
from fastmapping.encoders.layers import Layer, LayerReader
from fastmapping.errors import InputError

BATCH_VALUES = 3 * 2**21  # 32 RGB images of 256 by 256


class Feeder:
    """Gathers inputs into batches for one model, and keeps what its layers make of them."""

    def __init__(
        self,
        model: NamedModel,
        poolings: Mapping[str, Pooling],
        unit_axis: int | None,
        batch_size: int,
    ) -> None:
        self.model, self.batch_size = model, batch_size
        self.reader = LayerReader(model.network, poolings, unit_axis)
        self.waiting: list[Any] = []
        self.blocks: list[list[np.ndarray]] = []  # by batch and layer
        self.first: tuple[str, torch.Size] | None = None  # the first image's name and shape

    def add(self, name: str, content: Content) -> None:
        """Take one input, and run the model if that fills a batch."""
        item = content if isinstance(content, str) else self._image(name, content)
        self.waiting.append(item)
        fitting = self.batch_size if isinstance(item, str) else BATCH_VALUES // (item.numel() or 1)
        if len(self.waiting) >= min(self.batch_size, fitting):
            self._run()

    def take(self) -> list[np.ndarray]:
        """Return each layer's activations for the inputs that were added since the last call."""
        self._run()
        blocks, self.blocks = self.blocks, []
        return [np.concatenate(of_layer) for of_layer in zip(*blocks, strict=True)]

    def rows(self, name: str, contents: Iterable[Content]) -> np.ndarray:
        """Return the first layer's activations for some versions of the input with that name."""
        with borrowed(self.model.network):
            for content in contents:
                self.add(name, content)
            return self.take()[0]

    def try_on(self, inputs: Inputs) -> list[Encodings]:
        """Encode the first input alone, so that whatever is wrong shows before the long work."""
        return self.encodings(inputs, self.try_one(str(inputs.path / inputs.names[0]), inputs[0]))

    def try_one(self, name: str, content: Content) -> list[np.ndarray]:
        """Return each layer's activations for one input, unless random weights shape them."""
        with borrowed(self.model.network), ExitStack() as modes:
            # Random weights after a layer do no harm, such as a new head on a trained network.
            watches = (FirstUse(self.model.random, layer.module) for layer in self.reader.layers)
            uses = [*map(modes.enter_context, watches)] if self.model.random else []
            self.add(name, content)
            rows = self.take()
        for found in filter(None, (use.found for use in uses)):
            raise InputError(
                f"{self.model.name} has random weights, such as {found}: give the trained ones "
                "with --weights, or ask for an untrained model with --random-weights"
            )
        return rows

    def encodings(self, inputs: Inputs, rows: list[np.ndarray]) -> list[Encodings]:
        """Give each layer's activations the inputs' names, and a record of how they were made."""
        pairs = zip(self.reader.layers, rows, strict=True)
        keys = {"file": inputs.names}
        return [Encodings(inputs.path, each, keys, origin=self._origin(of)) for of, each in pairs]

    @cached_property
    def _weights(self) -> str:
        return weights_hash(self.model.network)

    def _origin(self, layer: Layer) -> dict[str, str]:
        return {
            "model": self.model.name,
            "weights": self._weights,
            "layer": plain_name(layer.name),
            "pooling": layer.pooling if layer.pooled_to else "none",
            "unit axis": str(layer.pooled_to or 1) if layer.pooling != "flatten" else "1",
            **self.model.preparation,
        }

    def _image(self, name: str, pixels: Any) -> Tensor:
        assert self.model.transform
        try:
            with blaming("the transform failed"):
                image = self.model.transform(pixels)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        self.first = self.first or (name, image.shape)
        if image.shape != self.first[1] and not self.model.takes_any_size:
            raise InputError(
                f"{name} differs in size from {self.first[0]}: give --size, or resize in your "
                "--transform"
            )
        if self.waiting and image.shape != self.waiting[0].shape:
            self._run()
        return image

    def _run(self) -> None:
        if not self.waiting:
            return
        items, self.waiting = self.waiting, []
        tokenize = self.model.tokenize
        kind = "texts" if tokenize else "images"
        with blaming(f"{self.model.name} failed on the {kind}"), _minding_memory():
            self.blocks += self.reader.blocks([tokenize(items) if tokenize else torch.stack(items)])


def encode_inputs(inputs: Inputs, feeders: Sequence[Feeder]) -> list[Encodings]:
    """Return the encodings of every layer of every feeder's model, in that order."""
    units = sum(each.values.shape[1] for feeder in feeders for each in feeder.try_on(inputs))
    if len(inputs) * units > MAX_VALUES:
        raise InputError(
            f"{len(inputs):,} {inputs.kind} by {units:,} units are over the limit of "
            f"{MAX_VALUES:,} values: give a smaller --size or fewer layers, or pool by mean"
        )
    progress = Progress("encode", len(inputs), inputs.kind)
    with ExitStack() as models:
        for feeder in feeders:
            models.enter_context(borrowed(feeder.model.network))
        for done, (name, content) in enumerate(zip(inputs.names, inputs, strict=True)):
            progress.update(done)
            for feeder in feeders:
                feeder.add(str(inputs.path / name), content)
        found = [each for feeder in feeders for each in feeder.encodings(inputs, feeder.take())]
    progress.update(len(inputs))
    for model in (feeder.model for feeder in feeders):
        if model.tokenize and (cut := model.tokenize.cut_texts):
            limit = model.tokenize.limit
            warnings.warn(
                f"{model.name} reads only the first {limit} tokens. Longer texts: {len(cut):,}",
                stacklevel=2,
            )
    for each in found:
        if not (finite := np.isfinite(each.values).all(axis=1)).all():
            name = inputs.names[finite.argmin()]
            raise InputError(f"{each.origin['model']} gives NaN or infinity for {name}")
    return found


@contextmanager
def _minding_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        is_named = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if is_named or "can't allocate" in str(error):  # on a CPU, PyTorch has no class for it
            raise InputError("memory ran out: give a smaller --size or --batch-size") from error
        raise
