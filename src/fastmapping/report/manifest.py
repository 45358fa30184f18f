"""The manifest of a folder, which lists each of its results with the hash of its content."""

import os
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from fastmapping._io.files import file_hash, write_text
from fastmapping._runtime.settings import Section

MANIFEST = "manifest.json"
MAY_BE_EMPTY = "figures/*.csv"  # a figure that shows only frames has no values


class Manifest(Section):
    version: Literal[1] = 1
    sha256: dict[str, str]  # by path from the manifest's folder


def write_manifest(results: list[Path], manifest: Path) -> None:
    hashes = {os.path.relpath(path, manifest.parent): file_hash(path) for path in results}
    content = Manifest(sha256=dict(sorted(hashes.items())))
    write_text(manifest, content.model_dump_json(indent=1) + "\n")


def listed_in(folder: Path) -> dict[str, str]:
    """The hashes in the folder's manifest. There are none if that is missing or unreadable."""
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes()).sha256
    except (OSError, ValidationError):
        return {}


def damage_in(folder: Path) -> list[str]:
    """A sentence on each result that is not as the folder's manifest lists it."""
    if not (listed := listed_in(folder)):
        return [f"{folder / MANIFEST} is missing or cannot be read"]
    faults = {folder / name: _fault(folder / name, sha256) for name, sha256 in listed.items()}
    return [f"{path} {fault}" for path, fault in faults.items() if fault]


def _fault(path: Path, sha256: str) -> str:
    if not path.is_file():
        return "is missing"
    is_same = file_hash(path) == sha256
    if not path.stat().st_size and not (is_same and path.match(MAY_BE_EMPTY)):
        return "is empty"
    return "" if is_same else "was altered after the manifest was written"
