"""Reads and writes safetensors files that carry our own versioned JSON header."""

import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from fastmapping._io.files import atomic
from fastmapping.errors import InputError

USUAL_VERSION = 2  # a file has this version unless its header names another
NEWEST_VERSION = 3


def write_tensors(path: Path, tensors: dict[str, torch.Tensor], header: dict[str, object]) -> None:
    """Write the tensors and the header atomically. Equal contents give equal bytes."""
    # There is one metadata entry, because safetensors orders several differently from run to run.
    metadata = {"fastmapping": json.dumps({"version": USUAL_VERSION, **header})}
    content = save({name: each.cpu().contiguous() for name, each in tensors.items()}, metadata)
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict]:
    """Return the file's tensors and header. A damaged or too new file raises InputError."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["fastmapping"])
            if header["version"] > NEWEST_VERSION:
                raise InputError(f"{path} has format {header['version']}: upgrade fastmapping")
            return file.get_tensors(), header
    except (SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or not a fastmapping file ({error})") from error
