"""Keeps the finished parts of a battery on disk, so that a stopped one can go on."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from fastmapping.errors import InputError

# The exclusive lock keeps a second run out. It also lets the log work on a network's disk.
SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS done (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class Journal:
    """Results that fit JSON, each under its key."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def __contains__(self, key: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM done WHERE key = ?", [key]).fetchone())

    def __len__(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM done").fetchone()[0])

    def recall(self, key: str, work: Callable[[], Any]) -> Any:
        """Return the result under a key. If there is none yet, call `work` and store its result."""
        if key not in self:
            self.db.execute("INSERT INTO done VALUES (?, ?)", [key, json.dumps(work())])
        [(value,)] = self.db.execute("SELECT value FROM done WHERE key = ?", [key])
        return json.loads(value)


@contextmanager
def open_journal(path: Path | None) -> Iterator[Journal]:
    """Open or create a journal. With no path it lies in memory.

    The file is deleted when the block ends without an error, or with nothing stored.
    """
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    is_needed = True
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)) as db:
            db.executescript(SETUP)
            try:
                yield (journal := Journal(db))
            finally:
                is_needed = len(journal) > 0
        is_needed = False
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"the same battery is already running, and holds {path}") from None
        raise InputError(f"{path} cannot be used ({error}); deleting it starts over") from None
    finally:
        if path and not is_needed:
            path.unlink(missing_ok=True)
