"""The encodings that Clay, König, Pipa and Kühnberger released, in the layout of our own."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.downloads import Dataset
from fastmapping._io.writers import write_array, write_table
from fastmapping.names import CLASSES, CONCEPTS

AUTHORS_DATA = Dataset(
    folder="FastConceptMapping",
    address="https://raw.githubusercontent.com/vkakerbeck/FastConceptMapping/"
    "a3ac17e6d616c9059bf8f0e1ba426e8161afb274/",
    sha256={
        "data/EncAE.npy": "7deeb1e67ae0cb9c5289639dcfc34e3f49c82489dd14468789a2924d2d845d5a",
        "data/EncC.npy": "d5e9821b62482c5ae86294c505c6c7728c49d9edbb6841dc041f1804663c144a",
        "data/EncExt.npy": "7f1c39ee0e1303f8ebb693f768efb53a0211c6e0698583ad0c4951dcde08588d",
        "data/EncExtInt.npy": "ca3c95f92c5b9cea301f9a4a9293e3dd014476b92a92bfb1652fb4cb061b811a",
        "data/EncInt.npy": "34cfe9835ca309d627591968375365d9a7ca784c4125b23c238af6bca7f8522a",
        "data/labels.npy": "317379f0859ff829be33f569921c509ce6614ac2b35b17eb6e5f0d0911c28817",
        "data/outClass.npy": "8bea2a2617fc43af3e9b5236ccb08d573d817a8a9bf89a68453294a12438ad90",
    },
)
FILES = {
    "curious": "EncInt",
    "rewarded": "EncExt",
    "rewarded-curious": "EncExtInt",
    "autoencoder": "EncAE",
    "classifier": "EncC",
}
ENCODERS = (*FILES, "random")


def published_labels() -> pd.DataFrame:
    """One 0/1 column a class. The authors' first column is a door's kind, or 0 for none."""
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
