"""Databases of formats 1 and 2, with simulated participants, and the files exported from them.

The code of each format wrote its `study-format-*` files. They must never be rewritten.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from visitors import Inducer, Visitor, exported, new_study, read_as_text, take_part

from fastmapping.experiment import database
from fastmapping.experiment.course import Course
from fastmapping.experiment.store import open_store
from fastmapping.experiment.terms import Terms
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import PAPER

HERE = Path(__file__).parents[1] / "data"


def restored(db, name="study-format-1-mixed.sql", change=""):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((HERE / name).read_text() + change)
    return db


def rows(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def old(tmp_path, monkeypatch):
    """A lab's folder, with its last export and roster."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(HERE / "study-format-1-export.csv", "participants.csv")
    shutil.copy(HERE / "study-format-1-roster.csv", "roster.csv")
    return restored(Path("study.db"))


def test_it_exports_and_resumes(tmp_path):
    table = exported(db := restored(tmp_path / "old.db", "study-format-1.sql"))
    assert table.groupby("experiment").excluded.max().to_dict() == {"1": "unfinished", "3": ""}
    assert table.response.iloc[-1] == "'=1+1"
    with open_store(db, "write") as store:
        for experiment, title in ((1, "Part 1 of 4: test"), (3, "Finished")):
            who = store.find(f"sim {experiment}")
            assert Course(who.plan, who.code, store.answers(who)).page.title == title


@pytest.mark.parametrize("access", ["read", "write"])
def test_it_gives_the_same_answers_with_the_trial_run_apart(old, command, access):
    table, roster, before = (
        read_as_text("participants.csv"),
        read_as_text("roster.csv"),
        old.read_bytes(),
    )
    with open_store(old, access) as store:
        assert store.terms() == Terms("Our consent text.", "C1OLD")
    assert "changes" not in command("experiment export --roster roster.csv").out
    command("experiment export --trial --out trial.csv --roster testers.csv")
    assert (old.read_bytes() == before) == (access == "read")
    # The two corrections: the time is that of the commands' page, and a number is no formula.
    table.loc[(table.experiment == "3") & (table.phase == "test"), "milliseconds"] = "4000"
    table = table.replace("+4917012345678", "'+4917012345678")
    is_tester = table.participant == roster.participant[0]
    for name, expected in (
        ("participants.csv", table[~is_tester]),
        ("trial.csv", table[is_tester]),
        ("roster.csv", roster[1:]),
        ("testers.csv", roster[:1]),
    ):
        found = read_as_text(name)[expected.columns]
        pd.testing.assert_frame_equal(found, expected.reset_index(drop=True))


def test_a_migrated_database_is_whole_and_goes_on_like_a_new_one(old, command):
    answers = rows(old, "SELECT * FROM answers")
    [(key,)] = rows(old, "SELECT pseudonym_key FROM study")
    with open_store(old, "write") as store, new_study(Path("new.db")):
        assert rows(old, "SELECT * FROM answers") == answers
        take_part(store, 3, "ben", Visitor())
        take_part(store, 1, "anna", Visitor(), pages=0)
    layout = "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
    assert rows(old, layout) == rows("new.db", layout)
    assert rows(old, "PRAGMA user_version") == [(3,)] and key not in old.read_bytes()
    assert len(rows(old, "SELECT DISTINCT pseudonym FROM participants WHERE NOT trial")) == 2
    assert command("experiment forget anna").code == 0
    assert rows(old, "PRAGMA foreign_key_check") == [] and b"+49170" not in old.read_bytes()
    assert command("experiment export --roster roster.csv").code == 0
    assert list(read_as_text("roster.csv").recruitment_id) == ["ben"]
    assert set(read_as_text("participants.csv").excluded) == {""}


@pytest.mark.parametrize(
    ("change", "terms"),
    [
        ("UPDATE participants SET code = 'ABCDEFGHJK'", Terms("Our consent text.", "ABCDEFGHJK")),
        ("UPDATE participants SET code = 'ABCDEFGHJK' WHERE id = 4", Terms("Our consent text.")),
        ("UPDATE participants SET id = 9 WHERE id = 1", Terms("Our consent text.", "C1OLD")),
        ("DELETE FROM participants WHERE id > 1", Terms()),
        ("DELETE FROM participants", None),
    ],
)
def test_its_terms_are_those_of_the_latest_participant(tmp_path, change, terms):
    with open_store(restored(tmp_path / "old.db", change=change)) as store:
        assert store.remembered_terms() == terms


def test_someone_who_was_forgotten_in_format_1_is_not_taken_for_another_studys(old, command):
    with closing(sqlite3.connect(old)) as db:
        db.executescript("PRAGMA foreign_keys = ON; DELETE FROM participants WHERE id = 4")
    assert "forgotten before this database had format 2" in command("experiment export").err


def test_a_migration_that_fails_changes_nothing(old, command, monkeypatch):
    before = old.read_bytes()
    monkeypatch.setattr(database, "FROM_FORMAT_1", database.FROM_FORMAT_1 + "SELECT nonsense;")
    assert command("experiment forget anna").code == 2
    assert old.read_bytes() == before


@pytest.fixture
def second(tmp_path, monkeypatch):
    """A lab's folder with a database of format 2, in which anna is half-way through."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(HERE / "study-format-2-export.csv", "participants.csv")
    return restored(Path("study.db"), "study-format-2.sql")


def test_format_2_is_exported_as_it_was_and_left_unchanged(second, command):
    before = second.read_bytes()
    assert command("experiment export --out again.csv").code == 0
    assert Path("again.csv").read_bytes() == Path("participants.csv").read_bytes()
    assert second.read_bytes() == before


def test_format_2_is_migrated_whole_and_goes_on_with_the_papers_stimuli(second):
    tables = [name for (name,) in rows(second, "SELECT name FROM sqlite_master WHERE type='table'")]
    before = {name: rows(second, f"SELECT * FROM {name}") for name in tables}
    with open_store(second, "write") as store, new_study(Path("new.db")):
        assert {name: rows(second, f"SELECT * FROM {name}") for name in tables} == before
        assert store.design() == PAPER and len(store.withdrawn()) == 1
        visitor = Inducer()
        for block in store.find("anna 1").plan.blocks:  # what anna saw before the migration
            names = Assignment(block.shown_as)
            visitor.seen |= {names.rename(w): names.rename(m) for w, m in block.study}
        take_part(store, 1, "anna", visitor)
    layout = "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
    assert rows(second, layout) == rows("new.db", layout)
    assert rows(second, "PRAGMA user_version") == [(3,)]
    assert (
        list(exported(second).query("phase == 'test' and experiment == '1'").correct)
        == ["yes"] * 10
    )


def test_an_earlier_study_takes_no_other_stimuli(second, command):
    before = second.read_bytes()
    result = command(f"experiment serve --port 0 --stimuli {HERE}/stimuli.yaml")
    assert "stimuli, which are the paper's" in result.err
    assert second.read_bytes() == before
