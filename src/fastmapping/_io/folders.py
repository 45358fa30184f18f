"""Lists the files of one kind in a user's folder."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from fastmapping._io.texts import composed, natural_key
from fastmapping.errors import InputError

MAX_FILES = 2_000_000


def list_folder(folder: Path, is_wanted: Callable[[Path], bool]) -> tuple[list[Path], Counter[str]]:
    """List the wanted files in a folder and its subfolders, and count the others by suffix.

    The files are sorted as people number them. Hidden files and folders are left out.
    """
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    wanted, others = [], Counter[str]()
    for parent, folders, files in os.walk(folder, onerror=_stop, followlinks=True):
        here = Path(parent).resolve()
        # A link to a parent folder is not followed, because the walk would never end.
        folders[:] = [
            name for name in _visible(folders) if not here.is_relative_to((here / name).resolve())
        ]
        for path in (Path(parent, name) for name in _visible(files)):
            if is_wanted(path):
                wanted.append(path)
            else:
                others[path.suffix.lower() or "no suffix"] += 1
        if len(wanted) > MAX_FILES:
            raise InputError(f"{folder} has more than the limit of {MAX_FILES:,} files")
    wanted.sort(key=lambda path: ([natural_key(composed(part)) for part in path.parts], path))
    return wanted, others


def counted(suffixes: Counter[str]) -> str:
    """Describe the most common suffixes, as in `3 .txt, 1 .heic`."""
    return ", ".join(f"{count:,} {suffix}" for suffix, count in suffixes.most_common(10))


def _stop(error: OSError) -> None:
    raise error


def _visible(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith((".", "__MACOSX"))]
