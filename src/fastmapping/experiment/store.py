"""The study's SQLite file. docs/formats.md describes it. Whatever returns from here is on disk."""

import hashlib
import hmac
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from fastmapping.errors import InputError
from fastmapping.experiment.entries import Entry
from fastmapping.experiment.pages import Answer
from fastmapping.experiment.plan import Plan

FORMAT_VERSION = 1
APPLICATION_ID = 0x464D5354  # "FMST"
WAIT_SECONDS = 10  # for another process, such as an export, to finish
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"  # no spreadsheet takes these for a number or a date
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE study (pseudonym_key BLOB NOT NULL);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    experiment INTEGER NOT NULL,
    recruitment_id TEXT NOT NULL COLLATE NOCASE,
    pseudonym TEXT NOT NULL,
    secret_hash BLOB NOT NULL UNIQUE,
    simulated INTEGER NOT NULL,
    consent TEXT NOT NULL,
    plan TEXT NOT NULL,
    code TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (experiment, recruitment_id)
);
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    step INTEGER NOT NULL,
    answer TEXT NOT NULL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (participant, step)
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    {", ".join(Entry._fields)}
);
CREATE INDEX entries_of ON entries (participant);
"""


class Participant(NamedTuple):
    id: int
    plan: Plan
    code: str


class AlreadyStarted(InputError):
    """That recruitment id belongs to another browser."""


@contextmanager
def open_store(path: Path, create: bool = False) -> Iterator["Store"]:
    if create and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    if not path.is_file():
        raise InputError(f"there is no study database at {path}")
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS)) as db:
            # The default journal keeps all that is committed in one file, which can be copied.
            for pragma in ("synchronous = EXTRA", "foreign_keys = ON", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            _prepare(db, path, create)
            yield Store(db)
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be used as a study database: {error}") from error


def _prepare(db: sqlite3.Connection, path: Path, create: bool) -> None:
    if create and not db.execute("SELECT 1 FROM sqlite_master").fetchall():
        path.chmod(0o600)
        key = f"INSERT INTO study VALUES (x'{secrets.token_hex(32)}');"
        db.executescript(f"BEGIN; {SCHEMA} {key} COMMIT;")
    [(application,)], [(version,)] = (
        db.execute(f"PRAGMA {name}") for name in ("application_id", "user_version")
    )
    if application != APPLICATION_ID:
        raise InputError(f"{path} is not a study database of fastmapping")
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, which needs a later fastmapping")


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def __len__(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM participants").fetchone()[0])

    def enrol(
        self,
        secret: str,
        recruitment_id: str,
        simulated: bool,
        consent: str,
        plan: Plan,
        code: str | None,
    ) -> Participant:
        [(key,)] = self.db.execute("SELECT pseudonym_key FROM study")
        code = code or "".join(secrets.choice(CODE_LETTERS) for _ in range(10))
        row = {
            "experiment": plan.experiment,
            "recruitment_id": recruitment_id,
            "pseudonym": "p"
            + hmac.digest(key, recruitment_id.lower().encode(), "sha256")[:6].hex(),
            "secret_hash": _hashed(secret),
            "simulated": simulated,
            "consent": consent,
            "plan": plan.model_dump_json(),
            "code": code,
        }
        try:
            with self.db:
                number = self._insert("participants", **row)
                self._insert("entries", participant=number, **Entry("consent")._asdict())
        except sqlite3.IntegrityError:
            raise AlreadyStarted(
                "This participant id has already started the study in another browser. "
                "Please go on there, or write to the researchers."
            ) from None
        return Participant(number, plan, code)

    def find(self, secret: str) -> Participant | None:
        query = "SELECT id, plan, code FROM participants WHERE secret_hash = ?"
        row = self.db.execute(query, [_hashed(secret)]).fetchone()
        return Participant(row[0], Plan.model_validate_json(row[1]), row[2]) if row else None

    def answers(self, participant: Participant) -> list[Answer]:
        query = "SELECT answer FROM answers WHERE participant = ? ORDER BY step"
        return [Answer.model_validate_json(a) for (a,) in self.db.execute(query, [participant.id])]

    def add(
        self, participant: Participant, step: int, answer: Answer, entries: list[Entry]
    ) -> None:
        given = answer.model_dump_json()
        with self.db:
            self._insert("answers", participant=participant.id, step=step, answer=given)
            for entry in entries:
                self._insert("entries", participant=participant.id, **entry._asdict())

    def forget(self, recruitment_id: str) -> int:
        """Deletes all that is stored under that id. Returns in how many experiments it was."""
        with self.db:
            query = "DELETE FROM participants WHERE recruitment_id = ?"
            return self.db.execute(query, [recruitment_id]).rowcount

    def entries(self) -> sqlite3.Cursor:
        # Not by arrival, which a recruitment platform knows too.
        return self.db.execute(
            f"SELECT pseudonym AS participant, simulated, experiment, {', '.join(Entry._fields)} "
            "FROM entries JOIN participants ON entries.participant = participants.id "
            "ORDER BY experiment, pseudonym, entries.id"
        )

    def roster(self) -> sqlite3.Cursor:
        return self.db.execute(
            "SELECT recruitment_id, pseudonym AS participant, experiment, code, started, "
            "(SELECT max(received) FROM answers WHERE answers.participant = p.id) AS last_answer, "
            "EXISTS (SELECT 1 FROM entries e WHERE e.participant = p.id AND phase = 'survey') "
            "AS finished FROM participants p ORDER BY id"
        )

    def _insert(self, table: str, **row: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.db.execute(query, list(row.values())).lastrowid or 0


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
