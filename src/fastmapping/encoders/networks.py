"""The paper's encoder, and the policy, autoencoder and classifier that are built on it.

Read `speed.Linear`, `speed.Conv2d` and the like as PyTorch's layers of the same names. They only
run faster.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping.encoders import speed
from fastmapping.encoders.settings import Input

CODE_UNITS = 256


class Sizes(NamedTuple):
    """The sizes that a world sets for a policy."""

    vector: int  # the numbers that it gets beside the frame
    actions: tuple[int, ...]  # the choices in each branch of its action


PAPER_SIZES = Sizes(vector=8, actions=(3, 3, 2, 3))
PAPER_CLASSES = 8


class Encoder(nn.Module):
    """Turns frames (uint8, [n, row, column, channel]) into codes of `widths[-1]` units.

    Two convolutions are followed by dense layers. The last layer's activation is
    swish(sharpness * x) / sharpness. A sharpness of 1 gives the paper's swish, and a higher one
    comes nearer to a ReLU.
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
        self.conv1 = speed.Conv2d(3, 16, 8, stride=4)
        self.conv2 = speed.Conv2d(16, 32, 4, stride=2)
        side = ((frame_size - 8) // 4 + 1 - 4) // 2 + 1
        self.dense = dense(side * side * 32, *widths)[:-1]  # `encode` applies the last activation

    def prepare(self, frames: Tensor) -> Tensor:
        """Return the frames as the network sees them: scaled to 0..1, or as their contrast."""
        if self.input == "raw":
            return frames / 255
        if frames.is_cpu:
            return torch.from_numpy(speed.contrast(frames.contiguous().numpy()))
        return contrast(frames)

    def encode(self, prepared: Tensor) -> tuple[Tensor, Tensor]:
        """Return the codes of prepared frames, and a smooth share of units that are on."""
        return self._finish(self.conv1(prepared.permute(0, 3, 1, 2)))

    def encode_frames(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """Prepare and encode the frames. On a CPU, doing both at once saves time."""
        maps, is_quick = frames.permute(0, 3, 1, 2), self.input == "contrast"
        is_quick &= frames.dtype == torch.uint8 and frames.shape[1] == frames.shape[2]
        if not (is_quick and self.conv1.fits(maps)):
            return self.encode(self.prepare(frames))
        return self._finish(self.conv1(maps, speed.contrast))

    def _finish(self, maps: Tensor) -> tuple[Tensor, Tensor]:
        maps = speed.elu(self.conv2(speed.elu(maps)))
        drive = self.dense(maps.permute(0, 2, 3, 1).flatten(1))
        gate = (self.sharpness * drive).sigmoid()
        return drive * gate, gate.mean()

    def forward(self, frames: Tensor) -> Tensor:
        return self.encode_frames(frames)[0]


class Policy(nn.Module):
    """The agent's network. It chooses actions from the frame's code and the encoded vector."""

    def __init__(
        self, frame_size: int, input: Input, sharpness: float = 1.0, sizes: Sizes = PAPER_SIZES
    ) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = Encoder(frame_size, input, sharpness)
        self.scale = RunningScale(sizes.vector)
        self.vector_encoder = dense(sizes.vector, CODE_UNITS, CODE_UNITS)
        self.actions = Head(2 * CODE_UNITS, sum(sizes.actions))
        self.value = Head(2 * CODE_UNITS, 1)

    def forward(self, frames: Tensor, scaled_vectors: Tensor) -> tuple[Tensor, Tensor]:
        return self.decide(self.encoder(frames), scaled_vectors)

    def decide(self, codes: Tensor, scaled_vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log-probability of each choice, branch after branch, and the state's value."""
        state = torch.cat([codes, self.vector_encoder(scaled_vectors)], dim=1)
        return branch_log_softmax(self.actions(state), self.sizes.actions), self.value(state)[:, 0]

    def sample(self, log_probabilities: Tensor, generator: torch.Generator) -> Tensor:
        """Draw one choice for each branch. The result is on the CPU, where the games run."""
        branches = log_probabilities.cpu().exp().split(self.sizes.actions, -1)
        return torch.cat([torch.multinomial(each, 1, generator=generator) for each in branches], 1)


class Autoencoder(nn.Module):
    """The encoder, and a decoder that mirrors it."""

    def __init__(self, frame_size: int, input: Input, sharpness: float = 1.0) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)
        self.side, self.margin = {84: (9, 0), 168: (20, 2)}[frame_size]
        self.expand = dense(CODE_UNITS, self.side * self.side * 32)
        self.deconv1 = speed.ConvTranspose2d(32, 16, 4, stride=2)
        self.deconv2 = speed.ConvTranspose2d(16, 3, 8, stride=4)

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        """Return the reconstruction, and the prepared frames that it should match."""
        prepared = self.encoder.prepare(frames)
        return self.decode(self.encoder.encode(prepared)[0]), prepared

    def decode(self, code: Tensor) -> Tensor:
        """Turn codes into images, [n, row, column, channel]."""
        maps = self.expand(code).view(-1, self.side, self.side, 32).permute(0, 3, 1, 2)
        image = self.deconv2(functional.elu(self.deconv1(maps))).permute(0, 2, 3, 1)
        inner = slice(self.margin, image.shape[1] - self.margin)
        return image[:, inner, inner]


class Classifier(nn.Module):
    """Gives one logit for each class, which is equivalent to the paper's two-way softmax."""

    def __init__(
        self, frame_size: int, input: Input, sharpness: float = 1.0, classes: int = PAPER_CLASSES
    ) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)
        self.classes = nn.Linear(CODE_UNITS, classes)

    def forward(self, frames: Tensor) -> Tensor:
        return self.classes(self.encoder(frames))


class Head(nn.Linear):
    """An output layer whose weights start near zero, so that a new policy acts uniformly."""


class RunningScale(nn.Module):
    """Standardises vectors by the mean and variance of all that `observe` was given."""

    count: Tensor
    sums: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("count", torch.zeros((), dtype=torch.float64))
        self.register_buffer("sums", torch.zeros(2, size, dtype=torch.float64))

    def observe(self, vectors: Tensor) -> None:
        vectors = vectors.double()
        self.count += len(vectors)
        self.sums += torch.stack([vectors.sum(0), vectors.square().sum(0)])

    def forward(self, vectors: Tensor) -> Tensor:
        mean, mean_square = self.sums / self.count.clamp(min=1)
        spread = (mean_square - mean.square()).clamp(min=1e-2).sqrt()
        return ((vectors - mean) / spread).clamp(-5, 5).float()


def dense(*widths: int) -> nn.Sequential:
    """Return dense layers through those widths, each followed by swish."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [speed.Linear(inputs, outputs), nn.SiLU()]
    return nn.Sequential(*layers)


def contrast(frames: Tensor) -> Tensor:
    """Return 2 * (channel / its mean over the frame - 1), for frames [n, row, column, channel]."""
    values = frames.float()
    return values * (2 / values.mean((1, 2), keepdim=True).clamp(min=1)) - 2


def initialise(network: nn.Module, generator: torch.Generator) -> None:
    """Draw every weight from `generator`, with variance 1 / fan-in as ML-Agents does."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv2d | nn.ConvTranspose2d) and layer.bias is not None:
            fan_in = layer.weight[0].numel()
            if isinstance(layer, nn.ConvTranspose2d):
                fan_in = layer.weight[:, 0].numel() // math.prod(layer.stride)
            gain = 0.01 if isinstance(layer, Head) else 1.0
            nn.init.normal_(layer.weight, std=gain / math.sqrt(fan_in), generator=generator)
            nn.init.zeros_(layer.bias)


def branch_log_softmax(logits: Tensor, action_sizes: tuple[int, ...]) -> Tensor:
    """Apply log-softmax to each branch of the logits separately."""
    return torch.cat([branch.log_softmax(-1) for branch in logits.split(action_sizes, -1)], -1)


def one_hot(actions: Tensor, action_sizes: tuple[int, ...]) -> Tensor:
    """Turn actions [..., branch] into one-hot choices, branch after branch."""
    branches = zip(actions.unbind(-1), action_sizes, strict=True)
    return torch.cat([functional.one_hot(choice, size) for choice, size in branches], -1).float()
