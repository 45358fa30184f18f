"""The options that the `concepts` commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from fastmapping.errors import InputError

ENCODINGS = ".npy, .npz, .safetensors, CSV or TSV: one row an input, one column a unit."
LABELS = "CSV, TSV or .npy: one 0/1 column a concept, or one of class names."
METHODS = "Only svm and logistic need negatives."
Method = Literal["fcm", "prototype", "neighbours", "svm", "logistic"]
Key = Annotated[str | None, Option(help="The array to read, where a file holds several.")]
FixedActivity = Annotated[
    float | None, Option(min=0, help="One activity threshold for all units, not each one's mean.")
]


def keep_apart(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"writing {path} would overwrite another file of this command")
        taken.add(path.resolve())
