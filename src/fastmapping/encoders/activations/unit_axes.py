"""Finds the axis of a layer's output that holds its units, which its shape alone does not tell.

A convolution puts its units on axis 1, and a dense layer puts them last. From there the axis is
followed through each later operation, such as a ReLU, a transposition or a residual sum.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakIdKeyDictionary

CHANNELS_FIRST = re.compile(r"conv(_transpose)?\dd|(batch|group|instance)_norm|\w+_pool\dd")
UNITS_LAST = re.compile(r"linear|embedding|gru|lstm|rnn_\w+|multi_head_attention_forward")


class UnitAxes(TorchFunctionMode):
    """Notes the unit axis of each tensor that is computed inside its `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self.axes = WeakIdKeyDictionary()

    def __torch_function__(
        self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        for tensor in plain_tensors(result):
            if CHANNELS_FIRST.fullmatch(name):
                self.axes[tensor] = 1
            elif UNITS_LAST.fullmatch(name) or _normalises_one_axis(name, args):
                self.axes[tensor] = tensor.ndim - 1
            elif tensor not in self.axes:
                known = (each for each in plain_tensors(args) if each in self.axes)
                found = {_follow(each, self.axes[each], tensor) for each in known} - {None}
                if len(found) == 1:
                    self.axes[tensor] = found.pop()
        return result


def plain_tensors(value: Any) -> Iterator[Tensor]:
    """Yield the dense tensors in a value, or in its lists and tuples."""
    if isinstance(value, tuple | list):
        for each in value:
            yield from plain_tensors(each)
    elif isinstance(value, Tensor) and value.layout == torch.strided and not value.is_nested:
        yield value


def _normalises_one_axis(name: str, args: tuple) -> bool:
    return name in ("layer_norm", "rms_norm") and len(args) > 1 and len(args[1]) == 1


def _is_view(result: Tensor, source: Tensor) -> bool:
    try:
        return result.untyped_storage() is source.untyped_storage()
    except NotImplementedError:  # inside torch.vmap
        return False


def _follow(source: Tensor, axis: int, result: Tensor) -> int | None:
    """Return the axis of `result` that came from that axis of `source`, if it can be told."""
    if axis >= source.ndim:
        return None
    alike = [each for each in range(result.ndim) if result.size(each) == source.size(axis)]
    if _is_view(result, source):  # a view keeps an axis's stride
        # It may be cut or merged. Where it is split, nothing says which part holds the units.
        wide = [a for a in range(result.ndim) if result.size(a) > 1 and result.ndim <= source.ndim]
        return next(
            (a for a in alike[::-1] + wide if result.stride(a) == source.stride(axis)), None
        )
    if result.ndim == source.ndim:
        return axis
    if (from_the_end := axis + result.ndim - source.ndim) in alike and axis == source.ndim - 1:
        return from_the_end
    return axis if axis in alike else alike[0] if len(alike) == 1 else None
