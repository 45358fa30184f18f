"""Loads a user's own model, or an encoder from our workflow."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model
from torch import nn

from fastmapping._runtime.user_code import blaming, find, standard_name
from fastmapping.encoders.activations.pooling import Pooling
from fastmapping.encoders.activations.random_weights import Draws
from fastmapping.encoders.activations.tokens import Tokenize
from fastmapping.encoders.activations.transforms import Transform, frame_transform
from fastmapping.encoders.weights import describe, load_network
from fastmapping.errors import InputError


@dataclass(frozen=True)
class NamedModel:
    """A network, with the way in which inputs reach it. It takes either images or texts."""

    network: nn.Module
    name: str  # the same for every way to name it
    transform: Transform | None = None
    tokenize: Tokenize | None = None
    preparation: dict[str, str] = field(default_factory=dict)  # how encodings record those two
    random: dict[int, str] = field(default_factory=dict)  # names of random tensors, by their `id`
    pooling: Pooling = "mean"  # what suits its output. Inner layers are pooled by their mean
    takes_any_size: bool = False  # its own preprocessing may leave images of different sizes


def load_our_encoder(path: Path) -> NamedModel:
    """Load the encoder from a weights file that our workflow wrote."""
    try:
        encoder = load_network(path).encoder
    except InputError as error:
        raise InputError(f"{error}. Your own model's go to --weights") from error
    settings = ", ".join(f"{key} {value}" for key, value in describe(encoder).items())
    name = f"fastmapping's encoder ({settings})"
    return NamedModel(encoder, name, frame_transform(encoder.frame_size))


def load_own_model(name: str, weights: Path | None, transform: Transform) -> NamedModel:
    """Load `module:name`, which is a model, or a class or function that builds one."""
    # PyTorch's layers draw from its global generator. Seeded, they are the same in every run.
    with torch.random.fork_rng(devices=[]), Draws() as draws:
        torch.manual_seed(0)
        with blaming(f"the model {name} could not be loaded"):
            found = find(name)
            model = found if isinstance(found, nn.Module) else found()
        if not isinstance(model, nn.Module):
            raise InputError(f"{name} gives a {type(model).__name__}, not a torch.nn.Module")
        if weights:
            _load_weights(model, name, weights)
    return NamedModel(model, standard_name(name), transform, random=draws.names_in(model))


def _load_weights(model: nn.Module, name: str, weights: Path) -> None:
    try:
        load_model(model, weights)
    except SafetensorError as error:
        raise InputError(f"{weights} is not safetensors; pickles are never loaded") from error
    except RuntimeError as error:
        raise InputError(f"{weights} does not fit {name}: {error}") from error


def weights_hash(model: nn.Module) -> str:
    """Return a hash of the model's values alone, whichever file they came from."""
    digest = hashlib.sha256()
    for tensor in (*model.parameters(), *model.buffers()):
        digest.update(f"{tensor.dtype} {tuple(tensor.shape)}".encode())
        values = tensor.detach().cpu().to_dense().contiguous()
        digest.update(values.reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()[:16]
