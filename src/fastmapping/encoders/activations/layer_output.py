"""Runs a model on one batch, and notes what its layers put out and how that is laid out."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence, pad_sequence

from fastmapping.encoders.activations.batches import Batch
from fastmapping.encoders.activations.unit_axes import UnitAxes
from fastmapping.errors import InputError

SequenceLayer = nn.RNNBase | nn.MultiheadAttention


@dataclass
class LayerOutput:
    """What a layer put out for one batch, and what is known of its layout."""

    values: Tensor
    unit_axis: int | None  # None if it cannot be told
    kept: Tensor | None  # [input, token], false at the padding
    is_ordered: bool  # false when the model may have sorted its inputs in order to pack them
    is_packed: bool = False  # then the inputs are on the first axis
    sequences: int | None = None  # how many the model's first sequence layer was given


class _Watcher:
    """The hooks for one layer, in one call of a model."""

    def __init__(self, name: str, batch: Batch, units: UnitAxes) -> None:
        self.name, self.batch, self.units = name, batch, units
        self.kept, self.is_ordered = _given_mask(name, batch), True
        self.outputs: list[LayerOutput] = []
        self.sequences: list[int] = []

    def before_sequence_layer(self, layer: nn.Module, args: tuple, kwargs: dict[str, Any]) -> None:
        given = (*args, *kwargs.values())
        if isinstance(given[0], PackedSequence):
            self.sequences.append(int(given[0].batch_sizes[0]))
            self._unpack(given[0])
        elif given[0].ndim == 2 and given[0].shape == self.batch.shape:
            raise self.batch.not_a_batch()
        elif isinstance(layer, SequenceLayer):
            self.sequences.append(given[0].size(0 if layer.batch_first else 1))
            if isinstance(layer, nn.MultiheadAttention) and given[0] is given[1]:
                padding = kwargs.get("key_padding_mask")
                self.kept = _given_mask(self.name, self.batch) if padding is None else padding == 0

    def after_layer(self, _layer: nn.Module, _input: Any, output: Any) -> None:
        # Recurrent and attention layers put out more, with their activations first.
        while isinstance(output, tuple | list | Mapping) and output:
            if isinstance(output, PackedSequence):
                values = self._unpack(output)
                self.outputs.append(LayerOutput(values, -1, self.kept, self.is_ordered, True))
                return
            output = next(iter(output.values() if isinstance(output, Mapping) else output))
        if not isinstance(output, Tensor):
            raise InputError(f"{self.name!r} puts out {type(output).__name__}, not a tensor")
        if output.is_nested:
            parts = list(output.unbind())
            kept = pad_sequence([each.new_ones(len(each)) for each in parts], True).bool()
            self.outputs.append(LayerOutput(pad_sequence(parts, True), -1, kept, True, True))
            return
        # Copy it, because a later ReLU(inplace=True) would change the output itself.
        values, axis = output.to(torch.float32, copy=True), self.units.axes.get(output)
        self.outputs.append(LayerOutput(values, axis, self.kept, self.is_ordered))

    def _unpack(self, packed: PackedSequence) -> Tensor:
        values, lengths = pad_packed_sequence(packed, batch_first=True)
        self.kept = torch.arange(values.size(1)) < lengths[:, None]
        came_packed = isinstance(self.batch.arguments[self.batch.main], PackedSequence)
        self.is_ordered = came_packed or packed.sorted_indices is not None
        return values.float()

    def only_output(self) -> LayerOutput:
        if (runs := len(self.outputs)) != 1:
            raise InputError(
                f"the model runs {self.name!r} {runs} times a batch: name one that runs once"
            )
        self.outputs[0].sequences = next(iter(self.sequences), None)
        return self.outputs[0]


@torch.no_grad()
def watch_layers(
    model: nn.Module, layers: Mapping[str, nn.Module], batch: Batch
) -> list[LayerOutput]:
    """Run the model once on the batch, and return the output of each of the named layers."""
    units = UnitAxes()
    watchers = [_Watcher(name, batch, units) for name in layers]
    sequential = [each for each in model.modules() if isinstance(each, SequenceLayer | nn.Conv1d)]
    with ExitStack() as hooks:
        for watcher, layer in zip(watchers, layers.values(), strict=True):
            for module in sequential:
                hook = watcher.before_sequence_layer
                hooks.enter_context(module.register_forward_pre_hook(hook, with_kwargs=True))
            hooks.enter_context(layer.register_forward_hook(watcher.after_layer))
        with units:
            batch.call(model)
    return [watcher.only_output() for watcher in watchers]


def _given_mask(layer: str, batch: Batch) -> Tensor | None:
    """Return the batch's mask of real tokens, given under Hugging Face's name or PyTorch's."""
    has_decoder = any(name.startswith(("decoder_", "tgt")) for name in batch.arguments)
    decodes = has_decoder and "encoder" not in layer.split(".")
    kept = batch.arguments.get("decoder_attention_mask" if decodes else "attention_mask")
    padding = batch.arguments.get("tgt_key_padding_mask" if decodes else "src_key_padding_mask")
    if kept is not None:
        return torch.as_tensor(kept) != 0
    return None if padding is None else padding == 0
