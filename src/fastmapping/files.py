"""Atomic writes: a reader finds the old file or the whole new one, never a part."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` when the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # What a killed writer left may fill a disk.
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*.partial*"):
        leftover.unlink(missing_ok=True)
    # The suffix stays last because NumPy, Pillow and matplotlib choose the format by it.
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno and not error.filename:  # a full disk, say, names no file by itself
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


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
