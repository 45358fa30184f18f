"""Reads and writes the study's data. When a method returns, its changes are on disk."""

import hashlib
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fastmapping.errors import InputError
from fastmapping.experiment.database import Access, connect
from fastmapping.experiment.entries import Entry
from fastmapping.experiment.pages import Answer, Enrolment
from fastmapping.experiment.plan import Plan
from fastmapping.experiment.terms import Terms
from fastmapping.experiment.wording import NO_CONSENT_TEXT
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.designs.files import as_json, from_json

FINISHED = "EXISTS (SELECT 1 FROM entries WHERE participant = participants.id AND phase = 'survey')"


class Participant(NamedTuple):
    """One enrolment, with its row number in the database and its completion code."""

    id: int
    plan: Plan
    code: str


class AlreadyStarted(InputError):
    """Another browser has already started the experiment with this recruitment id."""


@contextmanager
def open_store(path: Path, access: Access = "read") -> Iterator["Store"]:
    """Open the study's database as a `Store`. `database.connect` explains `access`."""
    with connect(path, access) as db:
        yield Store(db, path.resolve().parent)


class Store:
    """The data of one study.

    Each enrolment belongs either to the trial run or to the real study. The two are kept apart, so
    an id from the trial run can enrol again.
    """

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self.db, self.folder = db, folder

    def __len__(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM participants").fetchone()[0])

    def remembered_terms(self) -> Terms | None:
        """Return the latest consent text and completion code, or None if none were ever set."""
        row = self.db.execute("SELECT consent, code FROM terms ORDER BY id DESC LIMIT 1").fetchone()
        return Terms(*row) if row else None

    def terms(self) -> Terms:
        return self.remembered_terms() or Terms()

    def set_terms(self, terms: Terms) -> None:
        """Put a consent text and a completion code in force.

        Participants who have not finished have not yet seen their code, so they get a changed one.
        """
        if terms == (earlier := self.remembered_terms()):
            return
        with self.db:
            self._insert("terms", **terms._asdict())
            if earlier and terms.code != earlier.code:
                query = f"SELECT id FROM participants WHERE trial = ? AND NOT {FINISHED}"
                codes = [
                    (terms.draw_code(), n) for (n,) in self.db.execute(query, [terms.is_trial])
                ]
                self.db.executemany("UPDATE participants SET code = ? WHERE id = ?", codes)

    def design(self) -> Design:
        """Return the study's stimuli. A study from an earlier format has the paper's."""
        row = self.db.execute("SELECT design FROM stimuli").fetchone()
        return from_json(row[0]) if row else PAPER

    def check_design(self, design: Design) -> None:
        """Raise an `InputError` if the study has begun with other stimuli."""
        has_begun = self.remembered_terms() or self.db.execute("SELECT 1 FROM stimuli").fetchone()
        if has_begun and design != (stored := self.design()):
            raise InputError(
                f"--stimuli differs from this study's stimuli, which are {stored.describe()}: "
                "leave it out to go on as before, or give another --db for another study"
            )

    def set_design(self, design: Design) -> None:
        """Store the study's stimuli, which can never change afterwards."""
        self.check_design(design)
        with self.db:
            self.db.execute("INSERT OR IGNORE INTO stimuli VALUES (1, ?)", [as_json(design)])

    def enrol(self, secret: str, who: Enrolment, plan: Plan) -> Participant:
        """Store a new participant, or raise `AlreadyStarted` if their id is taken."""
        terms = self.terms()
        code = terms.draw_code()
        row = {
            "experiment": plan.experiment,
            "recruitment_id": who.participant,
            "pseudonym": self._pseudonym(who, terms.is_trial),
            "secret_hash": _hashed(secret),
            "simulated": who.simulated,
            "consent": terms.consent or NO_CONSENT_TEXT,
            "plan": plan.model_dump_json(),
            "code": code,
            "trial": terms.is_trial,
            "study_id": who.study_id,
            "session_id": who.session_id,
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
        """Return the participant whose browser holds this secret, if there is one."""
        query = "SELECT id, plan, code FROM participants WHERE secret_hash = ? AND trial = ?"
        row = self.db.execute(query, [_hashed(secret), self.terms().is_trial]).fetchone()
        return Participant(row[0], Plan.model_validate_json(row[1]), row[2]) if row else None

    def answers(self, participant: Participant) -> list[Answer]:
        query = "SELECT answer FROM answers WHERE participant = ? ORDER BY step"
        return [Answer.model_validate_json(a) for (a,) in self.db.execute(query, [participant.id])]

    def add(
        self, participant: Participant, step: int, answer: Answer, entries: list[Entry]
    ) -> None:
        """Store the answer to one page, and the entries that it gives, in one transaction."""
        given = answer.model_dump_json()
        with self.db:
            self._insert("answers", participant=participant.id, step=step, answer=given)
            for entry in entries:
                self._insert("entries", participant=participant.id, **entry._asdict())

    def forget(self, recruitment_id: str, experiment: int | None = None) -> int:
        """Delete the enrolments of an id, and return how many there were.

        Their pseudonyms are kept, with nothing that leads back to the person. We need them to tell
        this person's rows in an export from the rows of another study.
        """
        theirs = "participants WHERE recruitment_id = ? AND experiment = coalesce(?, experiment)"
        values = [recruitment_id, experiment]
        with self.db:
            note = f"INSERT INTO withdrawn SELECT experiment, pseudonym FROM {theirs}"
            self.db.execute(note, values)
            deleted = self.db.execute(f"DELETE FROM {theirs}", values).rowcount
        # Another program may have left copies of the data in free pages, or switched on the
        # write-ahead log. Both are cleared here.
        self.db.execute("VACUUM")
        [(is_busy, *_)] = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise InputError(
                "another program is reading the database, so its write-ahead log still holds the "
                "deleted data: close that program, and run this command again"
            )
        return deleted

    def withdrawn(self) -> set[tuple[str, str]]:
        """Return the experiment and pseudonym of each withdrawal, as an export spells them."""
        return set(self.db.execute("SELECT CAST(experiment AS TEXT), pseudonym FROM withdrawn"))

    def knows_every_withdrawal(self) -> bool:
        """Say whether `withdrawn` is complete. Format 1 kept no record of withdrawals."""
        return bool(self.db.execute("SELECT first_format > 1 FROM study").fetchone()[0])

    def remember_export(self, path: Path) -> None:
        """Record an export's path, so that a withdrawal can clean the file.

        The path is relative to the database, so that the two can be moved together.
        """
        relative = os.fsencode(os.path.relpath(path.resolve(), self.folder))
        with self.db:
            self.db.execute("INSERT OR IGNORE INTO exports VALUES (?)", [relative])

    def exports(self) -> list[Path]:
        rows = self.db.execute("SELECT path FROM exports ORDER BY path")
        return [(self.folder / os.fsdecode(path)).resolve() for (path,) in rows]

    def entries(self, trial: bool) -> sqlite3.Cursor:
        """Return the rows of the export, for the trial run or for the study."""
        # Participants are not ordered by arrival. A recruitment platform knows that order too, so
        # it would identify them.
        return self.db.execute(
            f"SELECT pseudonym AS participant, simulated, experiment, {', '.join(Entry._fields)} "
            "FROM entries JOIN participants ON entries.participant = participants.id "
            "WHERE trial = ? ORDER BY experiment, pseudonym, entries.id",
            [trial],
        )

    def roster(self, trial: bool) -> sqlite3.Cursor:
        """Return the rows of the roster, for the trial run or for the study."""
        return self.db.execute(
            "SELECT recruitment_id, pseudonym AS participant, experiment, code, started, "
            "(SELECT max(received) FROM answers WHERE participant = participants.id) "
            f"AS last_answer, {FINISHED} AS finished, simulated, study_id, session_id "
            "FROM participants WHERE trial = ? ORDER BY id",
            [trial],
        )

    def _pseudonym(self, who: Enrolment, trial: bool) -> str:
        """Reuse the id's pseudonym from another experiment, or else draw a new one.

        A pseudonym that this experiment has already seen is never reused.
        """
        row = self.db.execute(
            "SELECT pseudonym FROM participants WHERE recruitment_id = :id AND trial = :trial "
            "EXCEPT SELECT pseudonym FROM withdrawn WHERE experiment = :n "
            "EXCEPT SELECT pseudonym FROM participants "
            "WHERE recruitment_id = :id AND experiment = :n",
            {"id": who.participant, "trial": trial, "n": who.experiment},
        ).fetchone()
        return row[0] if row else f"p{secrets.token_hex(6)}"

    def _insert(self, table: str, **row: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.db.execute(query, list(row.values())).lastrowid or 0


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
