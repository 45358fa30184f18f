"""Reads the activations of named layers of any PyTorch model, as one row for each input."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import get_args

import numpy as np
from torch import Tensor, jit, nn

from fastmapping.encoders.activations.batches import Batch, Inputs, batches_of
from fastmapping.encoders.activations.layer_names import find_layer
from fastmapping.encoders.activations.layer_output import LayerOutput, SequenceLayer, watch_layers
from fastmapping.encoders.activations.model_state import borrowed
from fastmapping.encoders.activations.pooling import Pooling, pool
from fastmapping.errors import InputError


def layer_activations(
    model: nn.Module,
    layer: str,
    inputs: Inputs,
    pooling: Pooling = "mean",
    unit_axis: int | None = None,
) -> np.ndarray:
    """Run a model over the inputs, and return what one of its layers puts out for each.

    The model runs in eval mode. Afterwards, it and the inputs are as they were.

    Args:
        model: Any PyTorch module.
        layer: A name from `model.named_modules()`. The empty name means the whole model.
        inputs: An array, a Dataset, a DataLoader, or an iterable of batches. A batch is a tensor,
            a packed sequence, an (input, label) pair, or a dictionary of arguments.
        pooling: How the places or tokens of an output become one row. Padding is left out.
        unit_axis: The axis of the output that holds the units. By default, the units are the
            channels or features of the last layer that made any.

    Returns:
        An array [input, unit]. The rows are in the data set's order, even if a DataLoader shuffles.
    """
    reader = LayerReader(model, {layer: pooling}, unit_axis)
    with borrowed(model):
        return np.concatenate([rows for (rows,) in reader.blocks(inputs)])


@dataclass
class Layer:
    """A layer to read, and what the batches so far have shown of it."""

    name: str
    module: nn.Module
    pooling: Pooling
    input_axis: int | None = None  # of the output, once a second run has shown it
    pooled_to: int | None = None  # the unit axis of the last output, if it had places
    units: int | None = None


class LayerReader:
    """Reads several layers in one run of the model on each batch.

    `poolings` gives the pooling for each layer's name. Use it inside `borrowed(model)`.
    """

    def __init__(
        self, model: nn.Module, poolings: Mapping[str, Pooling], unit_axis: int | None
    ) -> None:
        for pooling in set(poolings.values()) - set(get_args(Pooling)):
            raise InputError(f"pooling is one of {', '.join(get_args(Pooling))}, not {pooling!r}")
        if isinstance(model, jit.ScriptModule):
            raise InputError("a TorchScript model hides its layers: pass the original module")
        self.model, self.unit_axis = model, unit_axis
        self.layers = [Layer(name, find_layer(model, name), how) for name, how in poolings.items()]
        self.is_time_first: bool | None = None  # until the first batch

    def blocks(self, inputs: Inputs) -> Iterator[list[np.ndarray]]:
        """For each batch in turn, yield every layer's activations as [input, unit]."""
        for batch in self._batches(inputs):
            yield from self._blocks_of(batch)
        if self.layers[0].units is None:
            raise InputError("there are no inputs")

    def _batches(self, inputs: Inputs) -> Iterator[Batch]:
        batches = batches_of(inputs, self.model)
        first = list(islice(batches, 1))
        if first and self.is_time_first is None:
            self.is_time_first = self._takes_time_first(first[0])
        if not self.is_time_first:
            return chain(first, batches)
        if isinstance(inputs, Tensor | np.ndarray):
            return batches_of(inputs, self.model, axis=1)
        return map(Batch.time_first, chain(first, batches))  # a stream cannot be read again

    def _takes_time_first(self, batch: Batch) -> bool:
        """Say whether the model takes [time, input, ...], as a GRU does without `batch_first`."""
        layers = (each for each in self.model.modules() if isinstance(each, SequenceLayer))
        if len(batch.shape) < 2 or all(each.batch_first for each in layers):
            return False
        if self._watch(batch, self.layers[:1])[0].sequences != batch.shape[1]:
            return False
        if batch.shape[0] != batch.shape[1]:
            return True
        for axis in (0, 1):
            with suppress(InputError):
                turned = replace(batch, axis=axis)
                if self._resized(self.layers[0], turned, lambda each: [each.sequences]) == [0]:
                    return axis == 1
        raise self._coincidence(batch)

    def _blocks_of(self, batch: Batch) -> Iterator[list[np.ndarray]]:
        outputs = self._watch(batch, self.layers)
        if len(batch) == 1 or all(output.is_ordered for output in outputs):
            yield [self._rows(batch, *each) for each in zip(self.layers, outputs, strict=True)]
            return
        for row in range(len(batch)):
            yield from self._blocks_of(batch.only([row]))

    def _rows(self, batch: Batch, layer: Layer, output: LayerOutput) -> np.ndarray:
        axis, dimensions = self._input_axis(batch, layer, output), output.values.ndim
        order = [axis, *(each for each in range(dimensions) if each != axis)]
        layer.pooled_to = order.index(self._unit_axis(output, order)) if dimensions > 2 else None
        rows = pool(output.values.permute(order), layer.pooling, layer.pooled_to or 1, output.kept)
        layer.units = layer.units or rows.shape[1]
        if rows.shape[1] != layer.units:
            raise InputError(
                f"{layer.name!r} gave {layer.units} units, and then {rows.shape[1]}: pool by mean"
            )
        return rows.cpu().numpy().copy()  # a view would keep the whole output in memory

    def _input_axis(self, batch: Batch, layer: Layer, output: LayerOutput) -> int:
        """Return the axis of the output that grows with the batch."""
        shape = tuple(output.values.shape)
        fitting = [axis for axis, size in enumerate(shape) if size == len(batch)]
        if layer.input_axis in fitting:
            return layer.input_axis
        if fitting[:1] == [0] and (fitting == [0] or len(batch) == 1 or output.is_packed):
            return 0
        grown = self._resized(layer, batch, lambda each: [*each.values.shape]) if fitting else []
        if len(grown := [axis for axis in grown if axis in fitting]) != 1:
            raise InputError(
                f"{layer.name!r} puts out shape {shape} for {len(batch)} inputs, and no one axis "
                "holds the inputs: name a layer before or after it"
            )
        layer.input_axis = grown[0]
        return layer.input_axis

    def _unit_axis(self, output: LayerOutput, order: list[int]) -> int:
        if self.unit_axis is None:
            found = None if output.unit_axis is None else output.unit_axis % len(order)
            return found if found in order[1:] else order[-1 if len(order) == 3 else 1]
        if (
            not -len(order) <= self.unit_axis < len(order)
            or self.unit_axis % len(order) == order[0]
        ):
            shape = tuple(output.values.shape)
            raise InputError(f"an output of shape {shape} has no unit axis {self.unit_axis}")
        return self.unit_axis % len(order)

    def _resized(
        self, layer: Layer, batch: Batch, sizes: Callable[[LayerOutput], list]
    ) -> list[int]:
        """Find which sizes follow the number of inputs, by running batches of two and of three."""
        for whole in (batch, replace(batch, shared=())):  # a square `mask` may be either kind
            with suppress(RuntimeError, AssertionError, ValueError, IndexError):
                two, three = (sizes(*self._watch(whole.only([0] * n), [layer])) for n in (2, 3))
                return [n for n, pair in enumerate(zip(two, three, strict=False)) if pair == (2, 3)]
        raise self._coincidence(batch)

    def _coincidence(self, batch: Batch) -> InputError:
        return InputError(
            f"several axes may hold the {len(batch)} inputs of a batch, and the model does not run "
            "on a part of it, which would tell: pass batches of another size"
        )

    def _watch(self, batch: Batch, layers: list[Layer]) -> list[LayerOutput]:
        return watch_layers(self.model, {each.name: each.module for each in layers}, batch)
