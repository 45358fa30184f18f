"""Dense layers that compute several independent networks at once.

Tensors have the shape [network, row, unit]. Autograd would compute a whole weight gradient for
every time step, which is slow with one example in each update. These layers instead keep their
inputs and outputs, and `set_gradients` forms each weight gradient once for each update.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

Draw = Callable[[np.random.Generator, tuple[int, int]], np.ndarray]


def uniform(fan_in: int) -> Draw:
    return lambda rng, shape: rng.uniform(-1, 1, shape) / np.sqrt(fan_in)


def normal(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.normal(size=shape)


class Dense:
    """One dense layer for each generator, with initial weights from `draw`."""

    def __init__(
        self, inputs: int, outputs: int, draw: Draw, rngs: Sequence[np.random.Generator], bias: bool
    ) -> None:
        self.parameters = [
            torch.tensor(
                np.array([draw(rng, (rows, outputs)) for rng in rngs]), dtype=torch.float32
            )
            for rows in (inputs, 1)[: 1 + bias]
        ]
        self.calls: list[tuple[Tensor, Tensor]] = []

    def __call__(self, x: Tensor) -> Tensor:
        weight, *bias = self.parameters
        y = torch.baddbmm(bias[0], x, weight) if bias else torch.bmm(x, weight)
        if torch.is_grad_enabled():
            self.calls.append((x.detach(), y.requires_grad_()))
        return y


def set_gradients(loss: Tensor, layers: Sequence[Dense], max_norm: float) -> None:
    """Set the gradient of each parameter. Each network is clipped by its own gradient's norm."""
    outputs = [y for layer in layers for _, y in layer.calls]
    slopes = iter(torch.autograd.grad(loss, outputs, materialize_grads=True))
    factors = []  # A layer's gradient is x.T @ slope, so we keep those two factors.
    for layer in layers:
        x = torch.cat([x for x, _ in layer.calls], dim=1)
        factors.append((x, torch.cat([next(slopes) for _ in layer.calls], dim=1)))
        layer.calls.clear()
    squares = [
        # A bias is the weight of an input that is always 1.
        ((x @ x.mT + (len(layer.parameters) - 1)) * (slope @ slope.mT)).sum((1, 2))
        for layer, (x, slope) in zip(layers, factors, strict=True)
    ]
    scale = (max_norm / torch.stack(squares).sum(0).clamp(min=1e-12).sqrt()).clamp(max=1)
    for layer, (x, slope) in zip(layers, factors, strict=True):
        (weight, *bias), clipped = layer.parameters, slope * scale[:, None, None]
        weight.grad = torch.bmm(x.mT, clipped, out=weight.grad)
        if bias:
            bias[0].grad = clipped.sum(1, keepdim=True)
