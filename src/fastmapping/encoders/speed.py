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
from fastmapping.encoders.products import LANES, ROWS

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
    """A square convolution with no padding."""

    def forward(self, input: Tensor, prepare: Prepare | None = None) -> Tensor:
        """With `prepare`, the input is uint8 frames that it `fits`, and turns into floats."""
        if not prepare and not (input.dtype == torch.float32 and self.fits(input)):
            return super().forward(input)
        maps, weights = input.permute(0, 2, 3, 1), self.weight.permute(2, 3, 1, 0)
        arguments = maps.contiguous(), weights.contiguous(), self.bias, self.stride[0]
        return Convolution.apply(*arguments, prepare or np.asarray).permute(0, 3, 1, 2)

    def fits(self, input: Tensor) -> bool:
        """Whether our kernels can take the input. They check no bounds themselves."""
        kernel, stride = self.kernel_size[0], self.stride[0]
        return (
            _is_for_kernels(input)
            and self.weight.is_cpu
            and self.weight.dtype == torch.float32
            and input.shape[1] == self.in_channels
            and min(input.shape[2:]) >= kernel + 2 * stride  # which gives at least ROWS patches
            and kernel**2 * self.in_channels >= ROWS
            and self.out_channels % LANES == 0
            and (kernel * self.in_channels % LANES == 0 or not input.requires_grad)
        )


def elu(input: Tensor) -> Tensor:
    if not (input.dtype == torch.float32 and _is_for_kernels(input)):
        return functional.elu(input)
    return Elu.apply(input.permute(0, 2, 3, 1).contiguous()).permute(0, 3, 1, 2)


def _is_for_kernels(maps: Tensor) -> bool:
    """Switching oneDNN off gives PyTorch's plain layers throughout, which `torch.func` needs."""
    is_plain = not torch.backends.mkldnn.enabled or torch.jit.is_tracing()
    return not is_plain and maps.is_cpu and maps.ndim == 4 and len(maps) > 0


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
