"""The paper's encoder, and the three networks built on it."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders.settings import Input
from fastmapping.names import ACTION_SIZES, CLASSES

CODE_UNITS = 256
VECTOR_SIZE = 8


def dense(*widths: int) -> nn.Sequential:
    """Dense layers through those widths, each followed by swish."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.SiLU()]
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


class Encoder(nn.Module):
    """Frames (uint8, [n, row, column, channel]) to a code of `widths[-1]` units."""

    def __init__(
        self, frame_size: int, input: Input, widths: tuple[int, ...] = (CODE_UNITS, CODE_UNITS)
    ) -> None:
        super().__init__()
        self.frame_size, self.input = frame_size, input
        self.conv1 = nn.Conv2d(3, 16, 8, stride=4)
        self.conv2 = nn.Conv2d(16, 32, 4, stride=2)
        side = ((frame_size - 8) // 4 + 1 - 4) // 2 + 1
        self.dense = dense(side * side * 32, *widths)

    def prepare(self, frames: Tensor) -> Tensor:
        """What the network sees: 0..1, or each channel's contrast with its mean over the frame."""
        # Whole rows at a time: arithmetic over a last axis of 3 is several times slower.
        rows = frames.flatten(2).float()
        if self.input == "raw":
            return rows.div_(255).view(frames.shape)
        means = rows.mean(1).unflatten(1, (-1, 3)).mean(1).clamp_(min=1)
        return rows.mul_((2 / means).repeat(1, self.frame_size)[:, None]).sub_(2).view(frames.shape)

    def encode(self, prepared: Tensor) -> Tensor:
        maps = functional.elu(self.conv1(prepared.permute(0, 3, 1, 2)), inplace=True)
        maps = functional.elu(self.conv2(maps), inplace=True)
        return self.dense(maps.permute(0, 2, 3, 1).flatten(1))

    def forward(self, frames: Tensor) -> Tensor:
        return self.encode(self.prepare(frames))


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
    def __init__(self, frame_size: int, input: Input) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input)
        self.scale = RunningScale()
        self.vector_encoder = dense(VECTOR_SIZE, CODE_UNITS, CODE_UNITS)
        self.actions = QuietLinear(2 * CODE_UNITS, sum(ACTION_SIZES))
        self.value = QuietLinear(2 * CODE_UNITS, 1)

    def forward(self, frames: Tensor, scaled_vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of each choice, branch after branch, and the state's value."""
        state = torch.cat([self.encoder(frames), self.vector_encoder(scaled_vectors)], dim=1)
        return branch_log_softmax(self.actions(state)), self.value(state)[:, 0]


def branch_log_softmax(logits: Tensor) -> Tensor:
    return torch.cat([branch.log_softmax(-1) for branch in logits.split(ACTION_SIZES, -1)], -1)


def sample_actions(log_probabilities: Tensor, generator: torch.Generator) -> Tensor:
    branches = log_probabilities.exp().split(ACTION_SIZES, -1)
    return torch.cat([torch.multinomial(branch, 1, generator=generator) for branch in branches], 1)


def one_hot(actions: Tensor) -> Tensor:
    branches = zip(actions.unbind(-1), ACTION_SIZES, strict=True)
    return torch.cat([functional.one_hot(choice, size) for choice, size in branches], -1).float()


class Autoencoder(nn.Module):
    def __init__(self, frame_size: int, input: Input) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input)
        self.side, self.margin = {84: (9, 0), 168: (20, 2)}[frame_size]
        self.expand = dense(CODE_UNITS, self.side * self.side * 32)
        self.deconv1 = nn.ConvTranspose2d(32, 16, 4, stride=2)
        self.deconv2 = nn.ConvTranspose2d(16, 3, 8, stride=4)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """The reconstruction, and the prepared input that it aims at."""
        prepared = self.encoder.prepare(frames)
        return self.decode(self.encoder.encode(prepared)), prepared

    def decode(self, code: Tensor) -> Tensor:
        maps = self.expand(code).view(-1, self.side, self.side, 32).permute(0, 3, 1, 2)
        maps = functional.elu(self.deconv1(maps), inplace=True)
        # `deconv2`, with four neighbouring pixels as twelve channels: a third of the time on a CPU.
        weight = self.deconv2.weight.permute(0, 2, 3, 1).reshape(16, 8, 2, 12).permute(0, 3, 1, 2)
        assert self.deconv2.bias is not None
        wide = functional.conv_transpose2d(maps, weight, self.deconv2.bias.repeat(4), stride=(4, 1))
        image = wide.permute(0, 2, 3, 1).reshape(len(code), wide.shape[2], -1, 3)
        inner = slice(self.margin, image.shape[1] - self.margin)
        return image[:, inner, inner]


class Classifier(nn.Module):
    """One logit a class, which is the paper's two-way softmax without its redundant half."""

    def __init__(self, frame_size: int, input: Input) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input)
        self.classes = nn.Linear(CODE_UNITS, len(CLASSES))

    def forward(self, frames: Tensor) -> Tensor:
        return self.classes(self.encoder(frames))
