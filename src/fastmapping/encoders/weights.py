"""Saves and loads trained networks as safetensors files. docs/formats.md has the layout."""

from pathlib import Path
from typing import Any, TypeVar

from torch import Tensor, nn

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping.encoders.networks import (
    PAPER_CLASSES,
    PAPER_SIZES,
    Autoencoder,
    Classifier,
    Encoder,
    Policy,
    Sizes,
)
from fastmapping.encoders.settings import Input
from fastmapping.errors import InputError


class Custom(nn.Module):
    """The encoder of a network that an objective defined for itself, without the other layers."""

    def __init__(self, frame_size: int, input: Input, sharpness: float = 1.0) -> None:
        super().__init__()
        self.encoder = Encoder(frame_size, input, sharpness)

    def forward(self, frames: Tensor) -> Tensor:
        return self.encoder(frames)


Network = Policy | Autoencoder | Classifier | Custom
N = TypeVar("N", bound=Network)


def describe(encoder: Encoder) -> dict[str, object]:
    """Return the arguments with which the encoder can be built again."""
    return {name: getattr(encoder, name) for name in ("frame_size", "input", "sharpness")}


def save_network(path: Path, network: nn.Module) -> None:
    """Write a network that has an `encoder`. It gets format 2 if that can describe it, else 3."""
    assert isinstance(network.encoder, Encoder)
    is_standard = type(network).__module__ == Encoder.__module__
    kind = type(network).__name__ if is_standard else "Custom"
    header = {"kind": kind, **describe(network.encoder)}
    sizes = _sizes_of(network) if is_standard else {}
    if sizes or not is_standard:
        header |= {"version": 3, **sizes}
    write_tensors(path, network.state_dict(), header)


def _sizes_of(network: Any) -> dict[str, object]:
    """Return the header fields for the sizes that differ from the paper's."""
    if getattr(network, "sizes", PAPER_SIZES) != PAPER_SIZES:
        return {"vector_size": network.sizes.vector, "action_sizes": network.sizes.actions}
    if hasattr(network, "classes") and network.classes.out_features != PAPER_CLASSES:
        return {"classes": network.classes.out_features}
    return {}


def load_network(path: Path) -> Network:
    """Return the trained network in a weights file, on the CPU and with gradients off.

    Its `encoder` turns uint8 frames, [n, row, column, channel], into codes.
    """
    tensors, header = read_tensors(path)
    if "kind" not in header:
        raise InputError(f"{path} holds no finished network")
    sharpness = header.get("sharpness", 1.0)  # format 1 has none
    encoder = header["frame_size"], header["input"], sharpness
    network: Network
    match header["kind"]:
        case "Policy":
            vector = header.get("vector_size", PAPER_SIZES.vector)
            actions = tuple(header.get("action_sizes", PAPER_SIZES.actions))
            network = Policy(*encoder, Sizes(vector, actions))
        case "Autoencoder":
            network = Autoencoder(*encoder)
        case "Classifier":
            network = Classifier(*encoder, header.get("classes", PAPER_CLASSES))
        case "Custom":
            network = Custom(*encoder)
            tensors = {name: each for name, each in tensors.items() if name.startswith("encoder.")}
        case _:
            raise InputError(f"{path} holds no finished network")
    network.load_state_dict(tensors)
    return network.requires_grad_(False)


def load_as(kind: type[N], path: Path) -> N:
    """Load a network as `load_network` does, and raise InputError if it is of another kind."""
    network = load_network(path)
    if not isinstance(network, kind):
        raise InputError(f"{path} holds a {type(network).__name__}, not a {kind.__name__}")
    return network
