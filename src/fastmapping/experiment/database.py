"""Opens, creates and migrates the study's SQLite file. docs/formats.md describes its tables."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from fastmapping.errors import InputError
from fastmapping.experiment.entries import Entry

Access = Literal["read", "write", "create"]
FORMAT_VERSION = 3
APPLICATION_ID = 0x464D5354  # These bytes spell "FMST".
WAIT_SECONDS = 10  # We wait this long for another process, such as an export, to finish.
# SQLite's default journal keeps all committed data in one file, so that file can be copied. On
# macOS, only a full sync makes sure that the data reaches the disk.
PRAGMAS = ("synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON")

PARTICIPANT_COLUMNS = """
    id INTEGER PRIMARY KEY,
    experiment INTEGER NOT NULL,
    recruitment_id TEXT NOT NULL COLLATE NOCASE,
    pseudonym TEXT NOT NULL,
    secret_hash BLOB NOT NULL,
    simulated INTEGER NOT NULL,
    consent TEXT NOT NULL,
    plan TEXT NOT NULL,
    code TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    trial INTEGER NOT NULL,
    study_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    UNIQUE (secret_hash, trial),
    UNIQUE (recruitment_id, experiment, trial)
"""
STIMULI_TABLE = (
    "CREATE TABLE stimuli (id INTEGER PRIMARY KEY CHECK (id = 1), design TEXT NOT NULL);"
)
STUDY_TABLES = """
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    consent TEXT,
    code TEXT,
    since TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE withdrawn (experiment INTEGER NOT NULL, pseudonym TEXT NOT NULL);
CREATE TABLE exports (path BLOB PRIMARY KEY);
CREATE TABLE study (first_format INTEGER NOT NULL);
"""
NEW = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
{STIMULI_TABLE}
{STUDY_TABLES}
INSERT INTO study VALUES ({FORMAT_VERSION});
CREATE TABLE participants ({PARTICIPANT_COLUMNS});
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
FROM_FORMAT_1 = f"""
-- It held the key that turned an id into its pseudonym, even after a withdrawal.
DROP TABLE study;
{STUDY_TABLES}
INSERT INTO study VALUES (1);

CREATE TABLE migrated ({PARTICIPANT_COLUMNS});
INSERT INTO migrated
SELECT *, consent = 'This is a trial run, not for participants. '
    || 'The lab''s consent text will stand here.', '', ''
FROM participants;
DROP TABLE participants;
ALTER TABLE migrated RENAME TO participants;

-- The terms are the latest participant's. Ten of these letters, used once, were drawn for them.
INSERT INTO terms (consent, code, since)
SELECT
    CASE WHEN NOT trial THEN consent END,
    CASE WHEN code NOT GLOB '{"[A-HJKMNP-Z]" * 10}'
        OR (SELECT count(*) FROM participants WHERE code = latest.code) > 1 THEN code END,
    started
FROM (SELECT * FROM participants ORDER BY trial, id DESC LIMIT 1) AS latest;

-- Experiment 3's approved responses had the time of the summary page. Their draft has their own.
UPDATE entries SET milliseconds = (
    SELECT milliseconds FROM entries AS draft
    WHERE (draft.participant, draft.phase, draft.attempt)
        = (entries.participant, 'draft', entries.attempt)
)
WHERE phase = 'test' AND participant IN (SELECT id FROM participants WHERE experiment = 3);
"""
# The table stays empty, which stands for the paper's stimuli.
FROM_FORMAT_2 = f"{STIMULI_TABLE} PRAGMA user_version = {FORMAT_VERSION};"


@contextmanager
def connect(path: Path, access: Access) -> Iterator[sqlite3.Connection]:
    """Open a study database, and migrate it if it has an old format.

    Args:
        path: The SQLite file.
        access: With "create", a missing file is made. With "read", a file that has an old format or
            is read-only is copied into memory, so that the file itself stays unchanged.

    Raises:
        InputError: The file is missing or damaged, is another program's, or has a later format.
    """
    if access == "create" and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    if not path.is_file():
        raise InputError(f"there is no study database at {path}")
    try:
        with (
            closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as db,
            closing(sqlite3.connect(":memory:")) as copy,
        ):
            for pragma in PRAGMAS:
                db.execute(f"PRAGMA {pragma}")
            if access == "create" and not db.execute("SELECT 1 FROM sqlite_master").fetchall():
                path.chmod(0o600)
                db.executescript(f"BEGIN IMMEDIATE; {NEW} COMMIT;")
            version = _version(db, path)
            is_old = version < FORMAT_VERSION
            if access == "read" and (is_old or not _is_writable(path)):
                db.backup(copy)
                db = copy
            if is_old:
                steps = (FROM_FORMAT_1 if version < 2 else "") + FROM_FORMAT_2
                db.executescript(f"BEGIN IMMEDIATE; {steps} COMMIT;")
            # Foreign keys are switched on only after the migration. Otherwise, dropping the old
            # table of participants would delete their answers too.
            db.execute("PRAGMA foreign_keys = ON")
            yield db
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be used as a study database: {error}") from error


def _version(db: sqlite3.Connection, path: Path) -> int:
    [(application,)], [(version,)] = (
        db.execute(f"PRAGMA {name}") for name in ("application_id", "user_version")
    )
    if application != APPLICATION_ID:
        raise InputError(f"{path} is not a study database of fastmapping")
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, which needs a later fastmapping")
    return int(version)


def _is_writable(path: Path) -> bool:
    """Say whether SQLite can write the file. It also needs the folder, for its journal."""
    return all(os.access(place, os.W_OK) for place in (path, path.resolve().parent))
