"""Remembers what was worked out from a file, for as long as the file is untouched."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from fastmapping._io.files import file_hash, write_text

T = TypeVar("T")


class Memo:
    """A cache that spares a run with nothing to do from reading every result and module again.

    It lasts between processes if it is given a `file`. Losing that file costs only time.
    """

    def __init__(self, file: Path | None = None) -> None:
        self.file, self.has_changed = file, False
        self.known: dict[str, Any] = {}
        if file:
            with suppress(OSError, ValueError):
                self.known = json.loads(file.read_bytes())

    def of(self, path: Path, work: Callable[[Path], T], topic: str) -> T:
        """`work(path)`, which must fit JSON. `topic` tells one kind of work from another."""
        status, name = path.stat(), f"{topic} {path}"
        # Unlike the modification time, the time of the last change cannot be set back.
        signature = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if name not in self.known or self.known[name][0] != signature:
            self.known[name], self.has_changed = [signature, work(path)], True
        return self.known[name][1]

    def sha256(self, path: Path) -> str | None:
        """The hash of a file's content, or None if there is no such file."""
        return self.of(path, file_hash, "sha256") if path.is_file() else None

    def save(self) -> None:
        if self.file and self.has_changed:
            with suppress(OSError):  # a dry run may look at a folder that it cannot write to
                write_text(self.file, json.dumps(self.known))
        self.has_changed = False
