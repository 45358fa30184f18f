"""Puts the authors' encodings and labels into the layout of our own."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_array, write_table
from fastmapping.papers.fcm.dataset import AUTHORS_DATA, CLASSES, CONCEPTS, FILES


def published_labels() -> pd.DataFrame:
    """The labels of the authors' frames, with a column of 0s and 1s for each class."""
    # Their first column is a door's kind, or 0 for none.
    door, *others = np.load(AUTHORS_DATA.fetch() / "data/labels.npy").T
    columns = [door == kind for kind in range(5)] + others
    return pd.DataFrame(dict(zip(CLASSES, columns, strict=True))).astype(int)


def unpack_published(encodings: list[Path], labels: Path, cases: Path, answers: Path) -> None:
    """Write one file for each of ENCODERS. Every frame without a concept is a negative for it."""
    folder, table = AUTHORS_DATA.fetch() / "data", published_labels()
    codes = [np.load(folder / f"{name}.npy") for name in FILES.values()]
    codes.append(np.random.default_rng(0).integers(2, size=codes[0].shape).astype(np.float32))
    for path, code in zip(encodings, codes, strict=True):
        write_array(path, code)
    table = table.rename_axis("frame").reset_index()
    write_table(labels, table)
    write_table(cases, table.melt("frame", list(CONCEPTS), "concept", "present"))
    write_table(answers, pd.DataFrame(np.load(folder / "outClass.npy"), columns=list(CLASSES)))
