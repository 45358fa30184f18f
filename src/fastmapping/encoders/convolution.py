"""A convolution with no padding and an ELU, for a CPU. They work on one frame at a time.

A frame then stays in the cache, which makes them about twice as fast as PyTorch's on layers as
narrow as the paper's. Maps are indexed [frame, row, column, channel].
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.autograd.function import once_differentiable

from fastmapping._runtime.cores import in_parts
from fastmapping.encoders.products import add_product

FEW_FRAMES = 4  # which fit in the second-level cache once they are prepared
FEW_PATCHES = 81  # whose pixels fit in the first-level cache

Prepare = Callable[[np.ndarray], np.ndarray]


class Convolution(torch.autograd.Function):
    """Its weights are indexed [row, column, channel, filter].

    `prepare` turns a few frames into float32 maps, just before they are needed. That is quicker
    than writing a whole batch of floats to memory and reading it back.
    """

    @staticmethod
    def forward(
        ctx: Any, maps: Tensor, weights: Tensor, bias: Tensor, stride: int, prepare: Prepare
    ) -> Tensor:
        ctx.save_for_backward(maps, weights)
        patches, taps = _offsets(*maps.shape[1:], len(weights), stride)
        ctx.prepare, ctx.offsets = prepare, (patches.ravel(), taps)
        out = bias.new_empty(len(maps), *patches.shape, len(bias))
        fixed = _flat(weights, 2), np.tile(bias.detach().numpy(), patches.size), *ctx.offsets
        in_parts(_by_few, [maps.detach().numpy(), _flat(out)], prepare, _convolve, *fixed)
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (maps, weights), (patches, taps) = ctx.saved_tensors, ctx.offsets
        by_patch = gradient.contiguous().flatten(1, 2).numpy()

        def of_part(some_maps: np.ndarray, gradients: np.ndarray) -> np.ndarray:
            sums = np.zeros((len(taps), by_patch.shape[2]), np.float32)
            _by_few(some_maps, gradients, ctx.prepare, _add_weight_gradient, sums, patches, taps)
            return sums

        sums = torch.from_numpy(sum(in_parts(of_part, [maps.detach().numpy(), by_patch])))
        of_maps = torch.empty_like(maps) if ctx.needs_input_grad[0] else None
        if of_maps is not None:
            by_row = weights.flatten(1, 2).transpose(1, 2).contiguous().numpy()
            in_parts(
                _input_gradient, [by_patch, _flat(of_maps)], by_row, patches, maps[0, 0].numel()
            )
        of_bias = gradient.flatten(1).sum(0).view(len(patches), -1).sum(0)
        return of_maps, sums.view_as(weights), of_bias, None, None


class Elu(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, maps: Tensor) -> Tensor:
        ctx.save_for_backward(out := torch.empty_like(maps))
        in_parts(_elu, [_flat(maps), _flat(out)])
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        result = torch.empty_like(out := ctx.saved_tensors[0])
        in_parts(_elu_gradient, [_flat(out), _flat(gradient.contiguous()), _flat(result)])
        return result


def _flat(tensor: Tensor, axes_in_rows: int = 0) -> np.ndarray:
    """View a contiguous tensor as a matrix, whose rows run over its first axes."""
    return tensor.detach().flatten(axes_in_rows + 1).flatten(0, axes_in_rows).numpy()


def _by_few(
    maps: np.ndarray, others: np.ndarray, prepare: Prepare, kernel: Any, *more: Any
) -> None:
    for first in range(0, len(maps), FEW_FRAMES):
        prepared = prepare(maps[first : first + FEW_FRAMES])
        kernel(prepared.reshape(len(prepared), -1), others[first : first + FEW_FRAMES], *more)


@cache
def _offsets(
    rows: int, columns: int, channels: int, kernel: int, stride: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return where in a frame each patch starts, and where in a patch each weight applies."""
    places = np.arange(rows * columns * channels).reshape(rows, columns, channels)
    patches = places[: rows - kernel + 1 : stride, : columns - kernel + 1 : stride, 0]
    return patches.copy(), places[:kernel, :kernel].ravel()


@njit(cache=True, nogil=True)
def _convolve(
    maps: np.ndarray,
    out: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    patches: np.ndarray,
    taps: np.ndarray,
) -> None:
    places = np.arange(len(patches)) * weights.shape[1]
    for n in range(len(maps)):
        for place in range(len(biases)):
            out[n, place] = biases[place]
        add_product(out[n], places, maps[n], patches, taps, weights)


@njit(cache=True, nogil=True)
def _add_weight_gradient(
    maps: np.ndarray, gradient: np.ndarray, sums: np.ndarray, patches: np.ndarray, taps: np.ndarray
) -> None:
    places = np.arange(len(taps)) * sums.shape[1]
    for n in range(len(maps)):
        for first in range(0, len(patches), FEW_PATCHES):
            few = slice(first, first + FEW_PATCHES)
            add_product(sums, places, maps[n], taps, patches[few], gradient[n, few])


@njit(cache=True, nogil=True)
def _input_gradient(
    gradient: np.ndarray, out: np.ndarray, weights: np.ndarray, patches: np.ndarray, row_size: int
) -> None:
    """`weights` is indexed [row, filter, column and channel]."""
    filters = np.arange(gradient.shape[2])
    places = np.arange(len(patches)) * len(filters)
    for n in range(len(out)):
        out[n] = 0
        for row in range(len(weights)):
            add_product(
                out[n, row * row_size :], patches, gradient[n], places, filters, weights[row]
            )


@njit(cache=True, nogil=True, fastmath={"contract"})
def _elu(maps: np.ndarray, out: np.ndarray) -> None:
    # Numba does not vectorise exp. A short series gives exp(x / 32) - 1, which is squared back up.
    real = np.float32
    for n in range(len(maps)):
        for place in range(maps.shape[1]):
            x = maps[n, place]
            y = (real(-20) if x < -20 else x) * real(1 / 32)
            y += y * y * (real(1 / 2) + y * (real(1 / 6) + y * (real(1 / 24) + y * real(1 / 120))))
            for _ in range(5):
                y *= y + real(2)
            out[n, place] = x if x > 0 else y


@njit(cache=True, nogil=True)
def _elu_gradient(values: np.ndarray, gradient: np.ndarray, out: np.ndarray) -> None:
    for n in range(len(values)):
        for place in range(values.shape[1]):
            value, change = values[n, place], gradient[n, place]
            out[n, place] = change if value > 0 else change * (value + np.float32(1))
