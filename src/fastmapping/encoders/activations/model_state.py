"""Runs a caller's model in eval mode, and then puts it back exactly as it was."""

import copy
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from fastmapping.encoders.activations.unit_axes import plain_tensors
from fastmapping.errors import InputError


@contextmanager
def borrowed(model: nn.Module) -> Iterator[None]:
    """Put the model in eval mode for the block. Afterwards, restore its state and its hooks."""
    if any(map(nn.parameter.is_lazy, model.parameters())):
        raise InputError("the model has lazy layers with no weights yet: load them, or run it once")
    containers = [(each, copy.copy(each)) for each in _containers(model)]
    flags = [(weight, weight.requires_grad) for weight in model.parameters()]
    tensors = [(each, each.data, each.data.to("cpu", copy=True)) for each in _changeable(model)]
    try:
        # Compiled code calls no hook that was added after it was compiled.
        with torch.compiler.set_stance("force_eager"), torch.random.fork_rng(devices=[]):
            model.eval()
            yield
    finally:
        for container, contents in containers:
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(contents)
        for tensor, data, values in tensors:
            tensor.data = data
            if not torch.equal(data.cpu(), values):
                data.copy_(values)
        for weight, flag in flags:
            if weight.requires_grad != flag:
                weight.requires_grad_(flag)


def _changeable(model: nn.Module) -> set[Tensor]:
    """Return the tensors that can change in eval mode. Copying all would double a large model."""
    tensors = set(model.buffers())
    for module in model.modules():
        # A train() of its own may merge weights, and Embedding rescales them to max_norm.
        if type(module).train is not nn.Module.train or getattr(module, "max_norm", None):
            tensors.update(module.parameters())
    return {each for each in plain_tensors(list(tensors)) if not each.is_meta}


def _containers(model: nn.Module) -> Iterator[Any]:
    """Yield each module's attributes, and the containers of its parts, hooks and state."""
    for module in model.modules():
        yield vars(module)
        yield from (v for v in vars(module).values() if type(v) in (dict, OrderedDict, list, set))
