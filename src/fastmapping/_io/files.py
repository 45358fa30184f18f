"""Atomic writes: a reader finds the old file or the whole new one, even after a power cut."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def atomic(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a scratch path whose content goes to `path` when the block ends without an error.

    A link, a pipe or a device is written through. A file that exists keeps its permissions, and a
    new one gets `mode`, less the umask. The scratch path has the same suffix as `path`, because
    NumPy, Pillow and matplotlib choose the format by it.
    """
    try:
        with _streamed(path) if is_stream(path) else _replaced(path, mode) as scratch:
            yield scratch
    except OSError as error:
        if error.errno and not error.filename:  # a full disk, say, names no file by itself
            error.filename = str(path)
        raise


def is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


@contextmanager
def _streamed(path: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield (scratch := Path(folder, path.name))
        with scratch.open("rb") as source, path.open("wb") as stream:
            shutil.copyfileobj(source, stream)


@contextmanager
def _replaced(path: Path, mode: int) -> Iterator[Path]:
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    scratch, descriptor = _lock_scratch(target, path.suffix, 0o600 if old else mode)
    try:
        yield scratch
        if old:
            with suppress(OSError):  # only a member of the group may hand a file to it
                os.fchown(descriptor, -1, old.st_gid)
            shutil.copymode(target, scratch)
        os.fsync(descriptor)
        scratch.replace(target)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise
    finally:
        os.close(descriptor)


def _lock_scratch(target: Path, suffix: str, mode: int) -> tuple[Path, int]:
    """The first scratch file that no living writer holds. A killed writer's is used again."""
    for slot in count():
        scratch = target.with_name(f".{target.name}.{slot}.partial{suffix}")
        descriptor = os.open(scratch, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, mode)
        with suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Its last holder may have moved it into place since we opened it.
            if os.path.samestat(os.fstat(descriptor), scratch.stat()):
                os.ftruncate(descriptor, 0)
                break
        os.close(descriptor)
    return scratch, descriptor


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def file_hash(path: Path) -> str:
    """The SHA-256 of the file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
