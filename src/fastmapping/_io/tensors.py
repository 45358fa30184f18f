"""Tensors in a safetensors file, with a header of ours that has a version."""

import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from fastmapping._io.files import atomic
from fastmapping.errors import InputError

FORMAT_VERSION = 2


def write_tensors(path: Path, tensors: dict[str, torch.Tensor], header: dict[str, object]) -> None:
    # One metadata entry, because safetensors orders several differently from run to run.
    metadata = {"fastmapping": json.dumps({"version": FORMAT_VERSION, **header})}
    content = save({name: each.cpu().contiguous() for name, each in tensors.items()}, metadata)
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["fastmapping"])
            if header["version"] > FORMAT_VERSION:
                raise InputError(f"{path} has format {header['version']}: upgrade fastmapping")
            return file.get_tensors(), header
    except (SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or not a fastmapping file ({error})") from error
