"""Names the rows of encoded inputs, in a form that survives being written to a table."""

import os
import re
from collections import Counter
from pathlib import Path

from fastmapping._io.texts import composed

# What a table would lose: control characters, and spaces at either end.
FRAGILE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|^\s|\s\Z")


def row_name(file: Path, part: int | None) -> str:
    """Return a name such as `cats/1.png`, or `cats/stack.tif#2` for a page or a line."""
    return "/".join(map(_as_text, file.parts)) + (f"#{part}" if part else "")


def distinct(names: list[str]) -> list[str]:
    """Add (2), (3) and so on to repeated names. Two encodings of one accent can cause those."""
    seen, result = Counter[str](), []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result if len(seen) == len(names) else distinct(result)


def _as_text(name: str) -> str:
    text = composed(os.fsencode(name).decode("utf-8", "backslashreplace"))
    return FRAGILE.sub(lambda found: "".join(f"\\x{b:02x}" for b in found[0].encode()), text)
