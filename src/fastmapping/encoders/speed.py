"""Faster forms of the layers in networks.py.

Each class has the same weights as the PyTorch layer that it extends, and gives the same result up
to rounding. Nothing here changes what a network computes.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders.convolution import Convolution, Elu, Prepare
from fastmapping.encoders.products import LANES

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
    """A convolution with no padding, whose filters are a multiple of LANES."""

    def forward(self, input: Tensor, prepare: Prepare | None = None) -> Tensor:
        """With `prepare`, the input is uint8 frames on the CPU, which it turns into floats."""
        assert self.bias is not None
        (kernel, _), (stride, _) = self.kernel_size, self.stride
        has_gradient = kernel * self.in_channels % LANES == 0 or not input.requires_grad
        # The kernels check no bounds, so anything unusual is left to PyTorch.
        is_usual = (prepare or _is_plain(input)) and _is_plain(self.weight) and has_gradient
        if not is_usual or input.shape[1] != self.in_channels or min(input.shape[2:]) < 2 * kernel:
            return super().forward(input)
        maps, weights = input.permute(0, 2, 3, 1), self.weight.permute(2, 3, 1, 0)
        out = Convolution.apply(
            maps.contiguous(), weights.contiguous(), self.bias, stride, prepare or np.asarray
        )
        return out.permute(0, 3, 1, 2)


def elu(input: Tensor) -> Tensor:
    if not _is_plain(input):
        return functional.elu(input)
    return Elu.apply(input.permute(0, 2, 3, 1).contiguous()).permute(0, 3, 1, 2)


def _is_plain(maps: Tensor) -> bool:
    return maps.is_cpu and maps.dtype == torch.float32 and maps.ndim == 4 and len(maps) > 0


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


@njit(cache=True, nogil=True)
def contrast(frames: np.ndarray) -> np.ndarray:
    """Compute `networks.contrast` of contiguous uint8 frames, in one pass over their bytes."""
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
