"""Lets a command overwrite only its own earlier output, and only if that is unedited.

Each output folder has a hidden file, the ledger. It lists the hash of every file that a command
wrote there.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fastmapping._io.files import is_stream
from fastmapping.errors import InputError

LEDGER = ".fastmapping-outputs"
NEVER_WRITTEN = (".xlsx", ".xls", ".parquet", ".gz")


class Outputs:
    """The files that a command is going to write.

    Create this before the command starts its work, so that a file in the way is refused at once.

    Args:
        command: The command's name, such as "concepts evaluate".
        paths: The files that it will write. None is ignored, here and in the next two.
        inputs: The files that it reads. They may never be overwritten.
        carried: Those of `paths` that may have been edited. The command must read each one first,
            and either carry its whole content over or refuse it.

    Raises:
        InputError: One of the paths cannot be written, or holds a file that we must not replace.
    """

    def __init__(
        self,
        command: str,
        paths: Iterable[Path | None],
        inputs: Iterable[Path | None] = (),
        carried: Iterable[Path | None] = (),
    ) -> None:
        self.command, self.carried = command, set(carried)
        self.ledgers: dict[Path, set[str]] = {}
        taken = {path.resolve() for path in inputs if path}
        for path in filter(None, paths):
            if path.resolve() in taken and not is_stream(path):
                raise InputError(f"writing {path} would overwrite another file of this command")
            if path.suffix.lower() in NEVER_WRITTEN:
                raise InputError(f"tables are written as CSV, so {path} needs another extension")
            taken.add(path.resolve())
            self._check(path)

    @contextmanager
    def writing(self, path: Path) -> Iterator[Path]:
        """Enter `path` in the ledger, once the block inside has written it."""
        self._check(path)  # We check again, because the work may have taken hours.
        yield path
        if not is_stream(path) and not self.is_untouched(path):
            self._ledger(path).add(entry := self._entry(path))
            # If the ledger cannot be written, the file is refused next time. That loses nothing.
            with suppress(OSError), (path.resolve().parent / LEDGER).open("a") as ledger:
                ledger.write(f"{entry}\n")

    def is_untouched(self, path: Path) -> bool:
        """Say whether this command wrote the file, and nobody has changed it since."""
        entry = self._entry(path)
        return entry in self._ledger(path)

    def _check(self, path: Path) -> None:
        if is_stream(path):
            return
        target = path.resolve()
        folder = next(parent for parent in target.parents if parent.exists())
        if target.is_dir():
            raise InputError(f"{path} is a folder, and a file is to be written there")
        if not folder.is_dir():
            raise InputError(f"{path} cannot be written, since {folder} is not a folder")
        for place in (folder, target):
            if place.exists() and not os.access(place, os.W_OK):
                raise InputError(f"{path} cannot be written, since {place} is read-only")
        has_content = target.exists() and target.stat().st_size
        if has_content and path not in self.carried and not self.is_untouched(path):
            raise InputError(
                f"{path} exists, and `fastmapping {self.command}` overwrites only its own "
                "unedited output: move or delete that file, or choose another name"
            )

    def _entry(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        # The hash includes the file's name, so that a copy which someone made counts as theirs.
        digest.update(os.fsencode(path.resolve().name))
        return f"{digest.hexdigest()} {self.command}"

    def _ledger(self, path: Path) -> set[str]:
        ledger = path.resolve().parent / LEDGER
        if ledger not in self.ledgers:
            text = ledger.read_text(errors="replace") if ledger.exists() else ""
            self.ledgers[ledger] = set(text.splitlines())
        return self.ledgers[ledger]
