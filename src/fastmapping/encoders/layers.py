"""Reads the activations of a named layer of any PyTorch model, as one row for each input."""

import difflib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import get_args

import numpy as np
from torch import Tensor, jit, nn

from fastmapping.encoders.activations.batches import Batch, Inputs, batches_of
from fastmapping.encoders.activations.layer_output import LayerOutput, SequenceLayer, watch_layer
from fastmapping.encoders.activations.model_state import borrowed
from fastmapping.encoders.activations.pooling import Pooling, pool
from fastmapping.errors import InputError

LISTED = 60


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
    reader = LayerReader(model, layer, pooling, unit_axis)
    with borrowed(model):
        return np.concatenate(list(reader.blocks(inputs)))


class LayerReader:
    """Reads a layer batch by batch. Use it inside `borrowed(model)`."""

    def __init__(
        self, model: nn.Module, name: str, pooling: Pooling, unit_axis: int | None
    ) -> None:
        if pooling not in get_args(Pooling):
            raise InputError(f"pooling is one of {', '.join(get_args(Pooling))}, not {pooling!r}")
        if isinstance(model, jit.ScriptModule):
            raise InputError("a TorchScript model hides its layers: pass the original module")
        self.model, self.name, self.layer = model, name, find_layer(model, name)
        self.pooling, self.unit_axis = pooling, unit_axis
        self.input_axis: int | None = None  # of the output, once a second run has shown it
        self.pooled_to: int | None = None  # the unit axis of the last output, if it had places

    def blocks(self, inputs: Inputs) -> Iterator[np.ndarray]:
        """Yield the activations of each batch in turn, [input, unit]."""
        width = None
        for rows in chain.from_iterable(map(self._rows, self._batches(inputs))):
            if rows.shape[1] != (width := width or rows.shape[1]):
                raise InputError(
                    f"{self.name!r} gave {width} units, and then {rows.shape[1]}: pool by mean"
                )
            yield rows
        if width is None:
            raise InputError("there are no inputs")

    def _batches(self, inputs: Inputs) -> Iterator[Batch]:
        batches = batches_of(inputs, self.model)
        first = list(islice(batches, 1))
        if not first or not self._takes_time_first(first[0]):
            return chain(first, batches)
        if isinstance(inputs, Tensor | np.ndarray):
            return batches_of(inputs, self.model, axis=1)
        return map(Batch.time_first, chain(first, batches))  # a stream cannot be read again

    def _takes_time_first(self, batch: Batch) -> bool:
        """Say whether the model takes [time, input, ...], as a GRU does without `batch_first`."""
        layers = (each for each in self.model.modules() if isinstance(each, SequenceLayer))
        if len(batch.shape) < 2 or all(each.batch_first for each in layers):
            return False
        if self._watch(batch).sequences != batch.shape[1]:
            return False
        if batch.shape[0] != batch.shape[1]:
            return True
        for axis in (0, 1):
            with suppress(InputError):
                if self._resized(replace(batch, axis=axis), lambda each: [each.sequences]) == [0]:
                    return axis == 1
        raise self._coincidence(batch)

    def _rows(self, batch: Batch) -> list[np.ndarray]:
        output = self._watch(batch)
        if not output.is_ordered and len(batch) > 1:
            return [self._rows(batch.only([row]))[0] for row in range(len(batch))]
        axis, dimensions = self._input_axis(batch, output), output.values.ndim
        order = [axis, *(each for each in range(dimensions) if each != axis)]
        self.pooled_to = order.index(self._unit_axis(output, order)) if dimensions > 2 else None
        rows = pool(output.values.permute(order), self.pooling, self.pooled_to or 1, output.kept)
        return [rows.cpu().numpy().copy()]  # a view would keep the whole output in memory

    def _input_axis(self, batch: Batch, output: LayerOutput) -> int:
        """Return the axis of the output that grows with the batch."""
        shape = tuple(output.values.shape)
        fitting = [axis for axis, size in enumerate(shape) if size == len(batch)]
        if self.input_axis in fitting:
            return self.input_axis
        if fitting[:1] == [0] and (fitting == [0] or len(batch) == 1 or output.is_packed):
            return 0
        grown = self._resized(batch, lambda each: list(each.values.shape)) if fitting else []
        if len(grown := [axis for axis in grown if axis in fitting]) != 1:
            raise InputError(
                f"{self.name!r} puts out shape {shape} for {len(batch)} inputs, and no one axis "
                "holds the inputs: name a layer before or after it"
            )
        self.input_axis = grown[0]
        return self.input_axis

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

    def _resized(self, batch: Batch, sizes: Callable[[LayerOutput], list]) -> list[int]:
        """Find which sizes follow the number of inputs, by running batches of two and of three."""
        for whole in (batch, replace(batch, shared=())):  # a square `mask` may be either kind
            with suppress(RuntimeError, AssertionError, ValueError, IndexError):
                two, three = (sizes(self._watch(whole.only([0] * count))) for count in (2, 3))
                return [n for n, pair in enumerate(zip(two, three, strict=False)) if pair == (2, 3)]
        raise self._coincidence(batch)

    def _coincidence(self, batch: Batch) -> InputError:
        return InputError(
            f"several axes may hold the {len(batch)} inputs of a batch, and the model does not run "
            "on a part of it, which would tell: pass batches of another size"
        )

    def _watch(self, batch: Batch) -> LayerOutput:
        return watch_layer(self.model, self.layer, self.name, batch)


def find_layer(model: nn.Module, name: str) -> nn.Module:
    """Return the layer with that name. If there is none, the error lists the model's layers."""
    named = model.named_modules(remove_duplicate=False)
    layers = {plain_name(each): module for each, module in named}
    if plain_name(name) in layers:
        return layers[plain_name(name)]
    names = [each for each in layers if each]
    listed = names if len(names) <= LISTED else difflib.get_close_matches(name, names, LISTED, 0)
    which = "Its layers" if listed is names else f"Of its {len(names)} layers, the nearest names"
    raise InputError(f"the model has no layer {name!r}. {which} are: {', '.join(listed) or 'none'}")


def plain_name(layer: str) -> str:
    """Return a layer's name without the part that torch.compile adds."""
    return ".".join(part for part in layer.split(".") if part != "_orig_mod")
