"""The store of trained networks, which all presets and output folders share.

Each entry is a folder, named by the hash of its settings and code. A run gets copies, so nothing
that Snakemake deletes or a user edits in a run's folder is the only one.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from fastmapping._io.files import atomic, write_text
from fastmapping._runtime.locks import CHECKPOINTS, claim_folder
from fastmapping._runtime.memo import Memo
from fastmapping._runtime.receipts import Receipt, stored_receipts
from fastmapping._runtime.steps import KEY_LENGTH, Step

USUAL_FOLDER = "results/store"
ENTRY = "entry.json"
LINKED_FROM_BYTES = 200_000_000  # only sets of training frames are this large

Named = Mapping[str, Path]  # files, by the name of the function's parameter


@dataclass(frozen=True)
class Entry:
    """What `fastmapping networks list` shows of an entry."""

    folder: Path
    title: str
    size: int  # in bytes
    runs: list[Path]  # those that hold it now


@dataclass
class Store:
    folder: Path
    memo: Memo = field(default_factory=Memo)

    def entry_file(self, key: str) -> Path | None:
        """The entry's own receipt, if the entry is complete and undamaged."""
        receipt = Receipt.read(path := self.folder / key / ENTRY)
        return path if receipt and receipt.is_whole(path.parent, self.memo) else None

    def hashes_in(self, key: str) -> list[str | None]:
        """The hashes of the entry's files, if it is complete and undamaged."""
        receipt = (path := self.entry_file(key)) and Receipt.read(path)
        return [each.sha256 for each in receipt.outputs] if receipt else []

    def provide(self, step: Step, outputs: Named, make: Callable[[Named], None]) -> None:
        """Copy the step's result to `outputs`. If it is not stored, first `make` it here."""
        self._fill(step, outputs, make)
        for name, path in outputs.items():
            _copy(self._place(step.key, name, path), path)

    def add(self, step: Step, files: Named) -> None:
        """Store files that exist already, as the result of `step`."""

        def copy_in(places: Named) -> None:
            for name, path in files.items():
                _copy(path, places[name])

        self._fill(step, files, copy_in)

    def add_run(self, run: Path) -> None:
        """Store whatever a run holds that is not here yet, as after `dvc pull`."""
        for receipt in stored_receipts(run):
            if not self.entry_file(receipt.step.key) and receipt.is_whole(run, self.memo):
                self.add(receipt.step, {each.name: run / each.path for each in receipt.outputs})
            self.note_user(run)

    def rescue(self, files: Named, title: str) -> None:
        """Store files that are about to be replaced, under a hash of their content."""
        hashes = [str(self.memo.sha256(path)) for path in files.values()]
        self.add(Step("", {}, "", hashes, stored_as=title), files)

    def set_aside(self, key: str) -> None:
        """Free an entry's place for a network that is to be trained again, and keep its files."""
        if (path := self.entry_file(key)) and (receipt := Receipt.read(path)):
            files = {each.name: path.parent / each.path for each in receipt.outputs}
            self.rescue(files, f"earlier {receipt.step.stored_as}")
            path.unlink()

    def note_user(self, run: Path) -> None:
        """Remember a run's folder, so that its networks are not pruned."""
        place = os.path.relpath(run.resolve(), self.folder.resolve())
        note = self.folder / "runs" / hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
        if not note.exists():
            write_text(note, place)

    def neighbours(self) -> list[Path]:
        """The folders beside a store in its usual place. They may be renamed or pulled runs."""
        return [*self.folder.parent.glob("*/")] if self.folder == Path(USUAL_FOLDER) else []

    def runs(self) -> list[Path]:
        """The folders of the runs that have used this store, and still exist."""
        places = (path.read_text("utf-8") for path in self.folder.glob("runs/[!.]*"))
        folders = [self.folder / place for place in places]
        folders += [folder for folder in self.neighbours() if any(stored_receipts(folder))]
        return sorted({folder.resolve() for folder in folders if folder.is_dir()})

    def entries(self) -> Iterator[Entry]:
        """Every entry, including those whose training has not finished."""
        held = {
            run: {r.step.key for r in stored_receipts(run) if (run / r.outputs[0].path).exists()}
            for run in self.runs()
        }
        for folder in sorted(self.folder.glob("[0-9a-f]" * KEY_LENGTH + "/")):
            receipt = Receipt.read(folder / ENTRY)
            size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
            runs = [run for run, keys in held.items() if folder.name in keys]
            yield Entry(folder, receipt.step.stored_as if receipt else "unfinished", size, runs)

    def remove(self, entry: Entry) -> None:
        with claim_folder(entry.folder):
            shutil.rmtree(entry.folder)

    def _fill(self, step: Step, like: Named, make: Callable[[Named], None]) -> None:
        folder = self.folder / step.key
        lock = FileLock(folder / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another process that is making {folder}", file=sys.stderr)
            lock.acquire()
        try:
            if not self.entry_file(step.key):
                make(places := {name: self._place(step.key, name, p) for name, p in like.items()})
                made = {name: [path] for name, path in places.items()}
                receipt = Receipt.of(step, folder, {}, made, self.memo)
                write_text(folder / ENTRY, receipt.model_dump_json(indent=1) + "\n")
            shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
        finally:
            lock.release()

    def _place(self, key: str, name: str, like: Path) -> Path:
        return self.folder / key / f"{name}{like.suffix}"


def _copy(source: Path, target: Path) -> None:
    if source.stat().st_size >= LINKED_FROM_BYTES:
        with suppress(OSError):  # such as between two file systems
            return target.hardlink_to(source)
    with atomic(target) as scratch:
        shutil.copyfile(source, scratch)
