"""Faster forms of the layers in networks.py.

Each class has the same weights as the PyTorch layer that it extends, and gives the same result up
to rounding. Nothing here changes what a network computes.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn
from torch.nn import functional

WIDE_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


class Linear(nn.Linear):
    """With AVX-512 it multiplies in oneDNN, which on AMD takes half of the default's time."""

    def forward(self, input: Tensor) -> Tensor:
        fits = input.is_cpu and input.ndim > 1 and input.dtype == torch.float32
        if fits and WIDE_ONEDNN and torch.backends.mkldnn.enabled:
            return super().forward(input.to_mkldnn()).to_dense()
        return super().forward(input)


class Conv2d(nn.Conv2d):
    """A convolution with no padding, whose kernel is twice as wide as its stride."""

    def forward(self, input: Tensor) -> Tensor:
        stride, maps = self.stride[0], input.permute(0, 2, 3, 1)
        if spare := maps.shape[2] % stride:  # the kernel never reaches these last columns
            maps = maps[:, :, :-spare]
        wide = maps.reshape(*maps.shape[:2], -1, stride * maps.shape[3]).permute(0, 3, 1, 2)
        return functional.conv2d(wide, _side_by_side(self.weight), self.bias, (stride, 1))


class ConvTranspose2d(nn.ConvTranspose2d):
    """A transposed convolution with no padding, whose kernel is twice as wide as its stride."""

    def forward(self, input: Tensor, output_size: list[int] | None = None) -> Tensor:
        assert self.bias is not None and output_size is None
        stride = self.stride[0]
        weight, bias = _side_by_side(self.weight), self.bias.repeat(stride)
        wide = functional.conv_transpose2d(input, weight, bias, (stride, 1))
        maps = wide.permute(0, 2, 3, 1).reshape(len(input), wide.shape[2], -1, self.out_channels)
        return maps.permute(0, 3, 1, 2)


def _side_by_side(weight: Tensor) -> Tensor:
    """Rearrange a kernel for maps in which each stride's width of pixels forms one column.

    In channels-last memory, such a map has the same bytes as the original. It has more channels
    and needs no stride along its rows, so a CPU takes as little as a third of the time over it.
    """
    wide = weight.permute(0, 2, 3, 1).reshape(len(weight), weight.shape[2], 2, -1)
    return wide.permute(0, 3, 1, 2)


def contrast(frames: Tensor) -> Tensor:
    """Compute `networks.contrast` of uint8 frames on the CPU, in one pass over their bytes."""
    return torch.from_numpy(_contrast(frames.contiguous().numpy()))


@njit(cache=True)
def _contrast(frames: np.ndarray) -> np.ndarray:
    count, size = frames.shape[:2]
    # The loops take whole rows, since loops over a last axis of 3 would not be vectorised.
    rows = frames.reshape(count, size, 3 * size)
    result = np.empty(rows.shape, np.float32)
    sums, scales = np.empty(3 * size, np.uint32), np.empty(3 * size, np.float32)
    for n in range(count):
        sums[:] = 0
        for row in range(size):
            for place in range(3 * size):
                sums[place] += rows[n, row, place]
        for channel in range(3):
            scales[channel::3] = 2 / max(sums[channel::3].sum() / size**2, 1)
        for row in range(size):
            for place in range(3 * size):
                result[n, row, place] = rows[n, row, place] * scales[place] - np.float32(2)
    return result.reshape(frames.shape)
