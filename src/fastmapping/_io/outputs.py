"""The one rule for what a command may overwrite: its own earlier output, if nobody has edited it.

A hidden file in each folder, the ledger, lists the hash of everything that a command wrote there.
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
    """The files that a command will write. Make it before the work, so that it refuses at once.

    `command` names the command, such as "concepts evaluate". `inputs` are the files that it
    reads. `carried` are those of `paths` that it reads first and whose whole content it carries
    over, or refuses, so these may have been edited.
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
        """Write `path` inside this block, which then enters it in the ledger."""
        self._check(path)  # again, since the work may have taken hours
        yield path
        if not is_stream(path) and not self.is_untouched(path):
            self._ledger(path).add(entry := self._entry(path))
            # Without its entry the file is only refused next time, which loses nothing.
            with suppress(OSError), (path.resolve().parent / LEDGER).open("a") as ledger:
                ledger.write(f"{entry}\n")

    def is_untouched(self, path: Path) -> bool:
        """Whether this command wrote the file as it stands."""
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
        # With its name, so that a copy that someone made to keep is theirs.
        digest.update(os.fsencode(path.resolve().name))
        return f"{digest.hexdigest()} {self.command}"

    def _ledger(self, path: Path) -> set[str]:
        ledger = path.resolve().parent / LEDGER
        if ledger not in self.ledgers:
            text = ledger.read_text(errors="replace") if ledger.exists() else ""
            self.ledgers[ledger] = set(text.splitlines())
        return self.ledgers[ledger]
