"""Pools a layer's output over its places or tokens, and leaves their padding out."""

from typing import Literal

import torch
from torch import Tensor

from fastmapping.errors import InputError

Pooling = Literal["mean", "max", "first", "last", "flatten"]


def pool(output: Tensor, pooling: Pooling, unit_axis: int, kept: Tensor | None) -> Tensor:
    """Pool [input, ...] to [input, unit]. The mask `kept`, [input, token], is false at padding."""
    if output.ndim <= 2:
        return output.reshape(len(output), -1)
    places = output.movedim(unit_axis, -1).flatten(1, -2)  # [input, place, unit]
    if kept is None or places.shape[1] == 1 or (kept[:, 0] if pooling == "first" else kept).all():
        if pooling in ("first", "flatten"):
            return places[:, 0] if pooling == "first" else output.flatten(1)
        if pooling == "last":
            return places[:, -1]
        return places.amax(1) if pooling == "max" else places.mean(1)
    if kept.shape != places.shape[:2]:
        raise InputError(
            f"the mask has shape {tuple(kept.shape)}, and the layer gives {places.shape[1]} tokens "
            "or places, so its padding cannot be found: pass batches that need no padding, "
            "such as one input each"
        )
    kept = kept.to(places.device)
    if not kept.any(1).all():
        raise InputError("the mask marks all of an input as padding")
    if pooling == "first":
        return places[torch.arange(len(places)), kept.int().argmax(1)]
    if pooling == "last":
        return places[torch.arange(len(places)), kept.cumsum(1).argmax(1)]
    places = places.masked_fill(~kept[..., None], -torch.inf if pooling == "max" else 0)
    if pooling == "flatten":
        return places.reshape_as(output.movedim(unit_axis, -1)).movedim(-1, unit_axis).flatten(1)
    return places.amax(1) if pooling == "max" else places.sum(1) / kept.sum(1, keepdim=True)
