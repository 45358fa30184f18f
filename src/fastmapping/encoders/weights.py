"""Trained networks as safetensors files that say what they hold. docs/formats.md has the layout."""

import json
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from fastmapping.encoders.networks import Autoencoder, Classifier, Encoder, Policy
from fastmapping.errors import InputError
from fastmapping.files import atomic

FORMAT_VERSION = 2
Network = Policy | Autoencoder | Classifier
KINDS: dict[str, type[Network]] = {
    kind.__name__: kind for kind in (Policy, Autoencoder, Classifier)
}
N = TypeVar("N", bound=Network)


def write_tensors(path: Path, tensors: dict[str, torch.Tensor], header: dict[str, object]) -> None:
    # One metadata entry, because safetensors orders several differently from run to run.
    metadata = {"fastmapping": json.dumps({"version": FORMAT_VERSION, **header})}
    with atomic(path) as scratch:
        save_file(
            {name: tensor.contiguous() for name, tensor in tensors.items()}, scratch, metadata
        )


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["fastmapping"])
            if header["version"] > FORMAT_VERSION:
                raise InputError(f"{path} has format {header['version']}: upgrade fastmapping")
            return file.get_tensors(), header
    except (SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or not a fastmapping file ({error})") from error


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
