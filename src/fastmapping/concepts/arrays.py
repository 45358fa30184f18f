"""Reads and writes arrays in .npy, .npz and safetensors files. Pickles are never loaded."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from fastmapping._io.files import atomic
from fastmapping.concepts.indexes import is_index_heading
from fastmapping.errors import InputError

MAX_VALUES = 2**29
USUAL_KEY = "encodings"


class Arrays(NamedTuple):
    """The encodings in a file, with whatever else the file says about them."""

    values: np.ndarray
    names: Mapping[str, np.ndarray] = {}  # These arrays may name the rows.
    origin: np.ndarray = np.array([])  # It holds pairs of texts, such as ("layer", "3").


def write_arrays(path: Path, values: np.ndarray, names: np.ndarray, origin: np.ndarray) -> None:
    """Write the values, the names of their rows, and their origin to a .npz or .npy file.

    A .npy file gets the three arrays one after another.
    """
    with atomic(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() == ".npz":
            np.savez(file, encodings=values, names=names, origin=origin)
        else:
            for array in (values, names, origin):  # numpy.load returns only the first.
                np.save(file, array)


def read_npy(path: Path, key: str | None = None) -> Arrays:
    """Read a .npy file, whose values are memory-mapped. `key` is ignored."""
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise _unreadable(path, error) from error
    _check_size(path, values.shape)
    with path.open("rb") as file, suppress(ValueError, EOFError):
        file.seek(values.offset + values.nbytes)
        return Arrays(np.asarray(values), {"names": np.load(file)}, np.load(file))
    return Arrays(np.asarray(values))


def read_npz(path: Path, key: str | None) -> Arrays:
    """Read the array `key` of a .npz file, with the arrays that may name its rows."""
    name = ""
    try:
        with zipfile.ZipFile(path) as archive:
            headers = {n.removesuffix(".npy"): _header(archive, n) for n in archive.namelist()}
        key = _choose(path, {n: shape for n, (shape, *_) in headers.items() if n != "origin"}, key)
        with np.load(path) as archive:
            values, names, origin = archive[name := key], {}, np.array([])
            for name, (shape, _, dtype) in headers.items():
                heading = name.removesuffix("s")
                if shape == values.shape[:1] and (dtype.kind in "US" or is_index_heading(heading)):
                    names[heading] = archive[name]
                elif name == "origin":
                    _check_size(path, shape)
                    origin = archive[name]
        return Arrays(values, names, origin)
    except InputError:
        raise
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise _unreadable(path, error, name) from error


def read_safetensors(path: Path, key: str | None) -> Arrays:
    """Read the tensor `key` of a safetensors file. Types that NumPy lacks become float32."""
    # This import teaches NumPy the bfloat16 type, which many models use.
    import ml_dtypes  # noqa: F401

    try:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            shapes = {name: tuple(file.get_slice(name).get_shape()) for name in names}
            values = file.get_tensor(_choose(path, shapes, key))
    except (SafetensorError, TypeError, AttributeError) as error:
        raise _unreadable(path, error) from error
    return Arrays(values.astype(np.float32) if values.dtype.kind == "V" else values)


def _choose(path: Path, shapes: dict[str, tuple[int, ...]], key: str | None) -> str:
    """Return the name of the array to read: `key`, or the only table, or else `encodings`."""
    tables = [name for name, shape in shapes.items() if len(shape) > 1]
    if not key or len(shapes) == 1:
        key = tables[0] if len(tables) == 1 else USUAL_KEY
    if key not in shapes:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items()) or "nothing"
        raise InputError(f"{path} holds {listed}: choose the encodings with --key")
    _check_size(path, shapes[key])
    return key


def _header(archive: zipfile.ZipFile, name: str) -> tuple[tuple[int, ...], bool, np.dtype]:
    """Read only an array's shape, order and type, so that a huge one is never unpacked."""
    with archive.open(name) as file:
        if np.lib.format.read_magic(file) == (1, 0):
            return np.lib.format.read_array_header_1_0(file)
        return np.lib.format.read_array_header_2_0(file)


def _check_size(path: Path, shape: Sequence[int]) -> None:
    if (values := np.prod(shape, dtype=float)) > MAX_VALUES:
        raise InputError(f"{path} has {values:,.0f} values; the limit is {MAX_VALUES:,}")


def _unreadable(path: Path, error: Exception, name: str = "") -> InputError:
    if "object" not in str(error).lower():
        return InputError(f"{path} is not a whole {path.suffix} file ({error})")
    return InputError(
        f"{f'the array {name!r} in ' * bool(name)}{path} holds pickled objects, which are never "
        "loaded: save it after .astype(str) or .astype(float)"
    )
