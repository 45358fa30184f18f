"""Writes tables, arrays and frames in the forms that docs/formats.md describes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from fastmapping._io.files import atomic, write_text


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, as_csv(table))


def as_csv(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")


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
