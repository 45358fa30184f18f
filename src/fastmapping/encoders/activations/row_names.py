"""Names the rows of encoded images, in a form that survives being written to a table."""

import os
import re
from collections import Counter
from pathlib import Path

import pandas as pd

from fastmapping._io.texts import composed, not_a_formula
from fastmapping._io.writers import write_table

# What a table would lose: control characters, and spaces at either end.
FRAGILE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|^\s|\s\Z")


def row_name(file: Path, page: int | None) -> str:
    """Return a name such as `cats/1.png`, or `cats/stack.tif#2` for a page of a stack."""
    return "/".join(map(_as_text, file.parts)) + (f"#{page}" if page else "")


def distinct(names: list[str]) -> list[str]:
    """Add (2), (3) and so on to repeated names. Two encodings of one accent can cause those."""
    seen, result = Counter[str](), []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result if len(seen) == len(names) else distinct(result)


def write_folder_labels(path: Path, names: list[str]) -> None:
    """Write a table of labels in which each row's class is its first folder."""
    table = pd.DataFrame({"file": names, "class": [name.partition("/")[0] for name in names]})
    write_table(path, table.map(not_a_formula))


def _as_text(name: str) -> str:
    text = composed(os.fsencode(name).decode("utf-8", "backslashreplace"))
    return FRAGILE.sub(lambda found: "".join(f"\\x{b:02x}" for b in found[0].encode()), text)
