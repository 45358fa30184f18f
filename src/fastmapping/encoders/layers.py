"""Activations from a named layer of any PyTorch model, pooled to one row an input."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from fastmapping.errors import InputError

Pooling = Literal["mean", "max", "first", "flatten"]
BATCH, LISTED = 64, 60


def layer_activations(
    model: nn.Module,
    layer: str,
    inputs: Tensor | np.ndarray | Iterable[Any],
    pooling: Pooling = "mean",
    unit_axis: int | None = None,
) -> np.ndarray:
    """What `layer` puts out for each input, [input, unit]. The empty name is the whole model.

    `inputs` is an array, a Dataset, or batches: tensors, (tensor, label) pairs as from a
    DataLoader, or dictionaries of arguments, whose `attention_mask` keeps padding out of the
    pooling. The units are on axis 1 of maps [n, channel, row, column] and on the last of tokens [n,
    token, unit], unless `unit_axis` says otherwise. The model runs in eval mode, and is left as it
    was.
    """
    if pooling not in get_args(Pooling):
        raise InputError(f"pooling is one of {', '.join(get_args(Pooling))}, not {pooling!r}")
    outputs: list[Tensor] = []
    # A copy, because a later ReLU(inplace=True) would change the output itself.
    hook = find_layer(model, layer).register_forward_hook(
        lambda _layer, _input, output: outputs.append(_first_tensor(layer, output).clone())
    )
    modes = {module: module.training for module in model.modules()}
    rows = []
    try:
        model.eval()
        for batch in _batches(inputs):
            outputs.clear()
            count, mask = _run(model, batch)
            rows.append(_pool(_only(layer, outputs, count), pooling, unit_axis, mask).cpu().numpy())
    finally:
        hook.remove()
        for module, training in modes.items():
            module.training = training
    if not rows:
        raise InputError("there are no inputs")
    if len(widths := {block.shape[1] for block in rows}) > 1:
        raise InputError(
            f"{layer!r} gave {min(widths)} units, and then {max(widths)}: pool by mean"
        )
    return np.concatenate(rows)


def find_layer(model: nn.Module, name: str) -> nn.Module:
    layers = dict(model.named_modules(remove_duplicate=False))
    if name in layers:
        return layers[name]
    names = [each for each in layers if each]
    listed = names if len(names) <= LISTED else difflib.get_close_matches(name, names, LISTED, 0)
    which = "Its layers" if listed is names else f"Of its {len(names)} layers, the nearest names"
    raise InputError(f"the model has no layer {name!r}. {which} are: {', '.join(listed) or 'none'}")


def _batches(inputs: Tensor | np.ndarray | Iterable[Any]) -> Iterable[Any]:
    if isinstance(inputs, Dataset):
        return DataLoader(inputs, BATCH)
    if isinstance(inputs, pd.DataFrame):
        inputs = inputs.to_numpy()
    if isinstance(inputs, Tensor | np.ndarray):
        return (inputs[start : start + BATCH] for start in range(0, len(inputs), BATCH))
    return [inputs] if isinstance(inputs, Mapping) else inputs


@torch.no_grad()
def _run(model: nn.Module, batch: Any) -> tuple[int, Tensor | None]:
    """Returns how many inputs the batch has, and their attention mask if any."""
    weights = next((p for p in model.parameters() if p.is_floating_point()), torch.zeros(()))

    def fitting(values: Tensor | np.ndarray) -> Tensor:
        tensor = values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))
        return tensor.to(weights.device, weights.dtype if tensor.is_floating_point() else None)

    if isinstance(batch, tuple | list):
        if len(batch) > 2:
            raise InputError(
                "a batch of more than (input, label) must be a dictionary of arguments"
            )
        batch = batch[0]
    if isinstance(batch, Mapping):
        arguments = {k: fitting(v) for k, v in batch.items() if isinstance(v, Tensor | np.ndarray)}
        model(**arguments)
        return len(next(iter(arguments.values()))), arguments.get("attention_mask")
    tensor = fitting(batch)
    # PyTorch's layers accept one input alone, whose first axis would then pass for a batch.
    if tensor.is_floating_point() and tensor.ndim < weights.ndim and tensor.ndim in (1, 3):
        raise InputError(f"shape {tuple(tensor.shape)} is one input, not a batch: stack the inputs")
    model(tensor)
    return len(tensor), None


def _first_tensor(layer: str, output: Any) -> Tensor:
    """Recurrent and attention layers put out more, with their activations first."""
    while isinstance(output, tuple | list | Mapping) and output:
        output = next(iter(output.values() if isinstance(output, Mapping) else output))
    if not isinstance(output, Tensor):
        raise InputError(f"{layer!r} puts out {type(output).__name__}, not a tensor")
    return output


def _only(layer: str, outputs: list[Tensor], count: int) -> Tensor:
    if len(outputs) != 1:
        raise InputError(
            f"the model runs {layer!r} {len(outputs)} times a batch: name one that runs once"
        )
    if not outputs[0].is_nested and outputs[0].shape[:1] != (count,):
        raise InputError(
            f"{layer!r} puts out shape {tuple(outputs[0].shape)} for {count} inputs, "
            "where the inputs must be on the first axis"
        )
    return outputs[0].float()


def _pool(output: Tensor, pooling: Pooling, unit_axis: int | None, mask: Tensor | None) -> Tensor:
    if output.is_nested:  # as a TransformerEncoder makes of a padded batch
        return torch.cat([_pool(each[None], pooling, unit_axis, None) for each in output.unbind()])
    if output.ndim <= 2 or pooling == "flatten":
        return output.reshape(len(output), -1)
    axis = (-1 if output.ndim == 3 else 1) if unit_axis is None else unit_axis
    if not 0 < abs(axis) < output.ndim:
        raise InputError(f"an output of shape {tuple(output.shape)} has no unit axis {axis}")
    places = output.movedim(axis, -1).flatten(1, -2)  # [input, place, unit]
    kept = torch.ones_like(places[..., 0], dtype=torch.bool)
    if mask is not None and mask.shape == kept.shape:
        kept = mask.bool()
    if pooling == "first":
        return places[torch.arange(len(places)), kept.int().argmax(1)]
    if pooling == "max":
        return places.masked_fill(~kept[..., None], -torch.inf).amax(1)
    return places.masked_fill(~kept[..., None], 0).sum(1) / kept.sum(1, keepdim=True)
