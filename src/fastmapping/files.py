"""Atomic writes: a reader finds the old file or the whole new one, even after a power cut."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np
import pandas as pd


@contextmanager
def atomic(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a scratch path whose content goes to `path` when the block ends without an error.

    A link, a pipe or a device is written through. A file that exists keeps its permissions, and a
    new one gets `mode`, less the umask. The scratch path has the same suffix as `path`, because
    NumPy, Pillow and matplotlib choose the format by it.
    """
    try:
        with _streamed(path) if is_stream(path) else _replaced(path, mode) as scratch:
            yield scratch
    except OSError as error:
        if error.errno and not error.filename:  # a full disk, say, names no file by itself
            error.filename = str(path)
        raise


def is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


@contextmanager
def _streamed(path: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield (scratch := Path(folder, path.name))
        with scratch.open("rb") as source, path.open("wb") as stream:
            shutil.copyfileobj(source, stream)


@contextmanager
def _replaced(path: Path, mode: int) -> Iterator[Path]:
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    scratch, descriptor = _lock_scratch(target, path.suffix, 0o600 if old else mode)
    try:
        yield scratch
        if old:
            with suppress(OSError):  # only a member of the group may hand a file to it
                os.fchown(descriptor, -1, old.st_gid)
            shutil.copymode(target, scratch)
        os.fsync(descriptor)
        scratch.replace(target)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise
    finally:
        os.close(descriptor)


def _lock_scratch(target: Path, suffix: str, mode: int) -> tuple[Path, int]:
    """The first scratch file that no living writer holds. A killed writer's is used again."""
    for slot in count():
        scratch = target.with_name(f".{target.name}.{slot}.partial{suffix}")
        descriptor = os.open(scratch, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, mode)
        with suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Its last holder may have moved it into place since we opened it.
            if os.path.samestat(os.fstat(descriptor), scratch.stat()):
                os.ftruncate(descriptor, 0)
                break
        os.close(descriptor)
    return scratch, descriptor


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, table.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


def write_array(path: Path, array: np.ndarray) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.save(file, array, allow_pickle=False)


@contextmanager
def frame_writer(path: Path, count: int, size: int) -> Iterator[BinaryIO]:
    """A .npy file that takes the bytes of `count` RGB frames, which never need to be in memory."""
    header = {"descr": "|u1", "fortran_order": False, "shape": (count, size, size, 3)}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        yield file
