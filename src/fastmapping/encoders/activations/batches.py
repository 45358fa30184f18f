"""Turns a caller's inputs into batches for their model, keeping the inputs' order."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence
from torch.utils.data import DataLoader, Dataset, default_collate

from fastmapping.encoders.activations.loaders import in_order
from fastmapping.errors import InputError

BATCH = 64
Inputs = Tensor | np.ndarray | Iterable[Any]
# PyTorch's names for masks [token, token], which all the inputs of a batch share.
SHARED = ("mask", "attn_mask", "src_mask", "tgt_mask", "memory_mask")


@dataclass(frozen=True)
class Batch:
    """The arguments of one call of a model. The argument named "" is passed by position."""

    arguments: dict[str, Any]
    main: str  # the argument that holds the inputs
    axis: int = 0  # the axis along which it holds them
    shared: tuple[str, ...] = SHARED  # arguments that belong to no one input, if they are square
    is_stacked: bool = False  # true if a DataLoader stacked it, which always puts the inputs first

    @property
    def shape(self) -> tuple[int, ...]:
        values = self.arguments[self.main]
        if isinstance(values, PackedSequence):
            return (int(values.batch_sizes[0]),)
        return (values.size(0),) if values.is_nested else tuple(values.shape)

    def __len__(self) -> int:
        return self.shape[self.axis]

    def call(self, model: nn.Module) -> None:
        """Call the model on copies of the arguments, since it may change them in place."""
        weights = next((p for p in model.parameters() if p.is_floating_point()), torch.zeros(()))
        arguments = _copied(self.arguments, weights)
        if "" not in arguments:
            model(**arguments)
            return
        # PyTorch's layers accept one input alone, whose first axis would then pass for a batch.
        values = arguments[""]
        is_short = (
            isinstance(values, Tensor) and values.ndim in (1, 3) and values.ndim < weights.ndim
        )
        if is_short and values.is_floating_point():
            raise self.not_a_batch()
        model(values)

    def not_a_batch(self) -> InputError:
        return InputError(f"shape {self.shape} is one input, not a batch: stack the inputs")

    def only(self, rows: list[int]) -> "Batch":
        """Return a batch of only those inputs."""

        def part(name: str, value: Any) -> Any:
            if isinstance(value, list) and len(value) == len(self):
                return [value[row] for row in rows]
            if not isinstance(value, Tensor) or (name in self.shared and _is_square(value)):
                return value
            if self.axis and value.shape[:2] == self.shape[:2] and "padding" not in name:
                return value[:, rows]
            return value[rows] if value.shape[:1] == (len(self),) else value

        return replace(self, arguments={k: part(k, v) for k, v in self.arguments.items()})

    def time_first(self) -> "Batch":
        """Return this batch for a model that takes [time, input, ...]."""
        if not self.is_stacked:
            return replace(self, axis=1)
        values = self.arguments[self.main].transpose(0, 1).contiguous()
        return Batch(self.arguments | {self.main: values}, self.main, 1)


def batches_of(inputs: Inputs, model: nn.Module, axis: int = 0) -> Iterator[Batch]:
    """Yield the inputs as batches. An array is cut into batches along `axis`."""
    if isinstance(inputs, pd.DataFrame):
        inputs = inputs.to_numpy()
    if isinstance(inputs, Dataset):
        inputs = DataLoader(inputs, BATCH)
    is_stacked = isinstance(inputs, DataLoader) and inputs.collate_fn is default_collate
    if isinstance(inputs, DataLoader):
        inputs = in_order(inputs, lambda batch: _values(_as_batch(batch, model)))
    elif isinstance(inputs, Mapping | PackedSequence):
        inputs = [inputs]
    elif isinstance(inputs, Tensor | np.ndarray):
        inputs = _slices(inputs, axis)
    for each in inputs:
        yield replace(_as_batch(each, model), axis=axis, is_stacked=is_stacked)


def _slices(array: Tensor | np.ndarray, axis: int) -> Iterator[Tensor | np.ndarray]:
    for start in range(0, array.shape[axis], BATCH):
        yield array[:, start : start + BATCH] if axis else array[start : start + BATCH]


def _values(batch: Batch) -> Tensor:
    values = batch.arguments[batch.main]
    return pad_packed_sequence(values)[0] if isinstance(values, PackedSequence) else values


def _as_batch(batch: Any, model: nn.Module) -> Batch:
    if isinstance(batch, tuple | list) and not isinstance(batch, PackedSequence):
        if len(batch) > 2:
            raise InputError(
                "a batch of more than (input, label) must be a dictionary of arguments"
            )
        batch = batch[0]
    if not isinstance(batch, Mapping):
        is_ready = isinstance(batch, Tensor | PackedSequence)
        return Batch({"": batch if is_ready else torch.from_numpy(np.array(batch))}, "")
    taken = inspect.signature(model.forward).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in taken.values())
    arguments = {
        name: torch.from_numpy(np.array(value)) if isinstance(value, np.ndarray) else value
        for name, value in batch.items()
        if takes_any or name in taken or not isinstance(value, list | tuple)  # such as the texts
    }
    for name in (*taken, *arguments):
        value = arguments.get(name)
        if isinstance(value, PackedSequence) or (isinstance(value, Tensor) and value.ndim):
            return Batch(arguments, name)
    raise InputError(f"a batch holds no tensor, only {', '.join(batch) or 'nothing'}")


def _copied(value: Any, weights: Tensor) -> Any:
    if isinstance(value, PackedSequence):
        data, sizes, *orders = value  # PyTorch wants the sizes on the CPU
        return PackedSequence(_copied(data, weights), sizes, *_copied(orders, weights))
    if isinstance(value, Tensor):
        dtype = weights.dtype if value.is_floating_point() else value.dtype
        return value.to(weights.device, dtype, copy=True)
    if type(value) is dict:
        return {name: _copied(each, weights) for name, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_copied(each, weights) for each in value)
    return value


def _is_square(value: Tensor) -> bool:
    return value.ndim == 2 and value.shape[0] == value.shape[1]
