"""Trained networks as safetensors files that say what they hold. docs/formats.md has the layout."""

from pathlib import Path
from typing import TypeVar

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping.encoders.networks import Autoencoder, Classifier, Encoder, Policy
from fastmapping.errors import InputError

Network = Policy | Autoencoder | Classifier
KINDS: dict[str, type[Network]] = {
    kind.__name__: kind for kind in (Policy, Autoencoder, Classifier)
}
N = TypeVar("N", bound=Network)


def describe(encoder: Encoder) -> dict[str, object]:
    return {name: getattr(encoder, name) for name in ("frame_size", "input", "sharpness")}


def save_network(path: Path, network: Network) -> None:
    header = {"kind": type(network).__name__, **describe(network.encoder)}
    write_tensors(path, network.state_dict(), header)


def load_network(path: Path) -> Network:
    tensors, header = read_tensors(path)
    if header.get("kind") not in KINDS:
        raise InputError(f"{path} holds no finished network")
    sharpness = header.get("sharpness", 1.0)  # format 1 has none
    network = KINDS[header["kind"]](header["frame_size"], header["input"], sharpness)
    network.load_state_dict(tensors)
    return network.requires_grad_(False)


def load_as(kind: type[N], path: Path) -> N:
    network = load_network(path)
    if not isinstance(network, kind):
        raise InputError(f"{path} holds a {type(network).__name__}, not a {kind.__name__}")
    return network
