"""The paper's encoder, and the three networks built on it."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders.inputs import contrast
from fastmapping.encoders.settings import Input
from fastmapping.names import ACTION_SIZES, CLASSES

CODE_UNITS = 256
VECTOR_SIZE = 8
WIDE_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


class QuickLinear(nn.Linear):
    """With AVX-512 it multiplies in oneDNN, which on AMD takes half the default's time."""

    def forward(self, input: Tensor) -> Tensor:
        fits = input.is_cpu and input.ndim > 1 and input.dtype == torch.float32
        if fits and WIDE_ONEDNN and torch.backends.mkldnn.enabled:
            return super().forward(input.to_mkldnn()).to_dense()
        return super().forward(input)


def dense(*widths: int) -> nn.Sequential:
    """Dense layers through those widths, each followed by swish."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [QuickLinear(inputs, outputs), nn.SiLU()]
    return nn.Sequential(*layers)


def initialise(network: nn.Module, generator: torch.Generator) -> None:
    """Draw every weight from `generator`, with variance 1 / fan-in as ML-Agents does."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv2d | nn.ConvTranspose2d) and layer.bias is not None:
            fan_in = layer.weight[0].numel()
            if isinstance(layer, nn.ConvTranspose2d):
                fan_in = layer.weight[:, 0].numel() // math.prod(layer.stride)
            gain = 0.01 if isinstance(layer, QuietLinear) else 1.0
            nn.init.normal_(layer.weight, std=gain / math.sqrt(fan_in), generator=generator)
            nn.init.zeros_(layer.bias)


class QuietLinear(nn.Linear):
    """A layer that starts near zero, so that a new policy is uniform."""


def side_by_side(weight: Tensor) -> Tensor:
    """A convolution's weight, for maps in which half a kernel's width of pixels form one column.

    In channels-last memory that is the same map, with more channels and no stride along its rows,
    and a CPU takes as little as a third of the time over it.
    """
    wide = weight.permute(0, 2, 3, 1).reshape(len(weight), weight.shape[2], 2, -1)
    return wide.permute(0, 3, 1, 2)


class Encoder(nn.Module):
    """Frames (uint8, [n, row, column, channel]) to a code of `widths[-1]` units.

    The code is swish(sharpness * x) / sharpness: the paper's swish at 1, and nearer a ReLU above.
    """

    def __init__(
        self,
        frame_size: int,
        input: Input,
        sharpness: float = 1.0,
        widths: tuple[int, ...] = (CODE_UNITS, CODE_UNITS),
    ) -> None:
        super().__init__()
        self.frame_size, self.input, self.sharpness = frame_size, input, sharpness
        self.conv1 = nn.Conv2d(3, 16, 8, stride=4)
        self.conv2 = nn.Conv2d(16, 32, 4, stride=2)
        side = ((frame_size - 8) // 4 + 1 - 4) // 2 + 1
        self.dense = dense(side * side * 32, *widths)[:-1]

    def prepare(self, frames: Tensor) -> Tensor:
        """What the network sees: 0..1, or each channel's contrast with its mean over the frame."""
        if self.input == "raw":
            return frames / 255
        if frames.is_cpu:
            return torch.from_numpy(contrast(frames.contiguous().numpy()))
        values = frames.float()
        return values * (2 / values.mean((1, 2), keepdim=True).clamp(min=1)) - 2

    def encode(self, prepared: Tensor) -> tuple[Tensor, Tensor]:
        """The code, and a smooth count of the share of its units that are on."""
        maps = functional.elu(self.conv1(prepared.permute(0, 3, 1, 2)), inplace=True)
        maps = maps.permute(0, 2, 3, 1)
        if maps.shape[2] % 2:  # the second convolution never reaches an odd last column
            maps = maps[:, :, :-1]
        wide = maps.reshape(*maps.shape[:2], -1, 2 * maps.shape[3]).permute(0, 3, 1, 2)
        maps = functional.conv2d(wide, side_by_side(self.conv2.weight), self.conv2.bias, (2, 1))
        drive = self.dense(functional.elu(maps, inplace=True).permute(0, 2, 3, 1).flatten(1))
        gate = (self.sharpness * drive).sigmoid()
        return drive * gate, gate.mean()

    def forward(self, frames: Tensor) -> Tensor:
        return self.encode(self.prepare(frames))[0]


class RunningScale(nn.Module):
    """Standardises vectors by the mean and variance of all that `observe` was given."""

    count: Tensor
    sums: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("count", torch.zeros((), dtype=torch.float64))
        self.register_buffer("sums", torch.zeros(2, VECTOR_SIZE, dtype=torch.float64))

    def observe(self, vectors: Tensor) -> None:
        vectors = vectors.double()
        self.count += len(vectors)
        self.sums += torch.stack([vectors.sum(0), vectors.square().sum(0)])

    def forward(self, vectors: Tensor) -> Tensor:
        mean, mean_square = self.sums / self.count.clamp(min=1)
        spread = (mean_square - mean.square()).clamp(min=1e-2).sqrt()
        return ((vectors - mean) / spread).clamp(-5, 5).float()


class Policy(nn.Module):
    def __init__(self, frame_size: int, input: Input, sharpness: float = 1.0) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)
        self.scale = RunningScale()
        self.vector_encoder = dense(VECTOR_SIZE, CODE_UNITS, CODE_UNITS)
        self.actions = QuietLinear(2 * CODE_UNITS, sum(ACTION_SIZES))
        self.value = QuietLinear(2 * CODE_UNITS, 1)

    def forward(self, frames: Tensor, scaled_vectors: Tensor) -> tuple[Tensor, Tensor]:
        return self.decide(self.encoder(frames), scaled_vectors)

    def decide(self, codes: Tensor, scaled_vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of each choice, branch after branch, and the state's value."""
        state = torch.cat([codes, self.vector_encoder(scaled_vectors)], dim=1)
        return branch_log_softmax(self.actions(state)), self.value(state)[:, 0]


def branch_log_softmax(logits: Tensor) -> Tensor:
    return torch.cat([branch.log_softmax(-1) for branch in logits.split(ACTION_SIZES, -1)], -1)


def sample_actions(log_probabilities: Tensor, generator: torch.Generator) -> Tensor:
    """On the CPU, where the generator and the game are."""
    branches = log_probabilities.cpu().exp().split(ACTION_SIZES, -1)
    return torch.cat([torch.multinomial(branch, 1, generator=generator) for branch in branches], 1)


def one_hot(actions: Tensor) -> Tensor:
    branches = zip(actions.unbind(-1), ACTION_SIZES, strict=True)
    return torch.cat([functional.one_hot(choice, size) for choice, size in branches], -1).float()


class Autoencoder(nn.Module):
    def __init__(self, frame_size: int, input: Input, sharpness: float = 1.0) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)
        self.side, self.margin = {84: (9, 0), 168: (20, 2)}[frame_size]
        self.expand = dense(CODE_UNITS, self.side * self.side * 32)
        self.deconv1 = nn.ConvTranspose2d(32, 16, 4, stride=2)
        self.deconv2 = nn.ConvTranspose2d(16, 3, 8, stride=4)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """The reconstruction, and the prepared input that it aims at."""
        prepared = self.encoder.prepare(frames)
        return self.decode(self.encoder.encode(prepared)[0]), prepared

    def decode(self, code: Tensor) -> Tensor:
        maps = self.expand(code).view(-1, self.side, self.side, 32)
        image = _enlarge(self.deconv2, functional.elu(_enlarge(self.deconv1, maps)))
        inner = slice(self.margin, image.shape[1] - self.margin)
        return image[:, inner, inner]


def _enlarge(layer: nn.ConvTranspose2d, maps: Tensor) -> Tensor:
    """What `layer` makes of maps [n, row, column, channel], by the quicker route."""
    stride = layer.stride[0]
    assert layer.bias is not None
    weight, bias = side_by_side(layer.weight), layer.bias.repeat(stride)
    wide = functional.conv_transpose2d(maps.permute(0, 3, 1, 2), weight, bias, (stride, 1))
    return wide.permute(0, 2, 3, 1).reshape(len(maps), wide.shape[2], -1, layer.out_channels)


class Classifier(nn.Module):
    """One logit a class, which is the paper's two-way softmax without its redundant half."""

    def __init__(self, frame_size: int, input: Input, sharpness: float = 1.0) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)
        self.classes = nn.Linear(CODE_UNITS, len(CLASSES))

    def forward(self, frames: Tensor) -> Tensor:
        return self.classes(self.encoder(frames))
