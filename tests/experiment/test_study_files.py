"""The export and the roster keep what a lab adds, and lose whoever withdraws.

Every participant here is simulated, also those whom the database takes for people.
"""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from visitors import Visitor, new_study, read_as_text, take_part

from fastmapping.experiment.export import Export
from fastmapping.experiment.terms import Terms

OUT, ROSTER = Path("participants.csv"), Path("roster.csv")


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with new_study(Path("study.db")) as store:
        yield store


@pytest.fixture
def export(command):
    def run(options=""):
        done = command(f"experiment export --roster {ROSTER} {options}")
        assert (done.code, done.err) == (0, "")
        return read_as_text(OUT), read_as_text(ROSTER).set_index("recruitment_id")

    return run


def edit(path, change, **saving):
    change(read_as_text(path)).to_csv(path, index=False, **saving)


def test_a_paid_column_is_kept_while_the_roster_moves_on(store, export):
    take_part(store, 3, "anna", Visitor())
    take_part(store, 3, "ben", Visitor(), pages=0)
    export()
    total = pd.DataFrame({"code": ["total"], "Paid €": ["=SUM(K2:K3)"]})
    edit(
        ROSTER,
        lambda t: pd.concat([t.assign(**{"Paid €": ["2,50", "-1.5"]})[::-1], total]),
        sep=";",
    )
    take_part(store, 3, "ben", Visitor())
    take_part(store, 2, "cleo", Visitor(), pages=1)
    for _ in range(2):
        _, roster = export()
        paid = {"anna": "2,50", "ben": "-1.5", "cleo": "", "": "=SUM(K2:K3)"}
        assert roster["Paid €"].to_dict() == paid
        assert list(roster.finished) == ["yes", "yes", "no", ""]
        assert roster.last_answer["ben"] >= roster.started["ben"]


def test_columns_titles_and_changed_cells_of_an_export_are_kept(store, export, command):
    take_part(store, 3, "anna", Visitor(comment="I live at 7 Mill Lane"))
    first, _ = export()
    notes = [f"note {n}" for n in first.index]
    table = first.replace("I live at 7 Mill Lane", "[removed]").assign(a=notes, b="x", c="y")
    text = table[::-1].to_csv(index=False, header=[*first, "notes", "", "notes"])
    OUT.write_text(f"Our experiment with participants\n{text}")
    take_part(store, 3, "ben", Visitor())
    assert "keeps your changes in: response" in command("experiment export").out
    title, header, *_ = OUT.read_text("utf-8-sig").splitlines()
    assert (title, header) == (
        "Our experiment with participants",
        f"{','.join(first)},notes,,notes",
    )
    again = pd.read_csv(OUT, skiprows=2, names=list(table), dtype=str, keep_default_na=False)
    annas = again[again.participant == first.participant[0]].reset_index(drop=True)
    pd.testing.assert_frame_equal(annas, table)
    assert len(again) == 2 * len(first)


def test_what_a_spreadsheet_respelt_is_restored(store, export):
    for name, comment in (("007", "1.50"), ("4917012345678", "NA"), ("c", "=12")):
        take_part(store, 3, name, Visitor(comment=comment))
    export()
    before = OUT.read_bytes(), ROSTER.read_bytes()
    respelt = {"1.50": "1.5", "NA": "", "'=12": "=12", "yes": "TRUE", "1": "1e+00"}
    respelt |= {"007": "7", "4917012345678": "4.91701E+12"}
    times = {"started": "12/29/26 1:05 PM", "last_answer": "29 December 2026 13:05"}
    in_words = {"recruitment_id": "Recruitment ID", "last_answer": "Last Answer"}
    edit(OUT, lambda t: t.replace(respelt))
    edit(ROSTER, lambda t: t.replace(respelt).assign(**times).rename(columns=in_words))
    export()
    assert (OUT.read_bytes(), ROSTER.read_bytes()) == before


def test_comments_stay_as_text(store, export):
    safe = {"NA": "NA", "null": "null", "=12": "'=12", "+4917012345678": "'+4917012345678"}
    safe |= {"@home": "'@home", "-": "'-", "'=1": "''=1", 'a;b,"c"\n\nd': 'a;b,"c"\n\nd'}
    for n, comment in enumerate(safe):
        take_part(store, 3, f"sim{n}", Visitor(comment=comment))
    for _ in range(2):
        table, _ = export()
        assert set(table.response[table.instruction == "comments"]) == set(safe.values())


@pytest.mark.slow
@settings(max_examples=30, deadline=None)
@example([" '="])
@given(st.lists(st.text() | st.text("'\"=+-@,;|\t\n 1eNA\ufeff\u0301"), min_size=1, max_size=3))
def test_any_comment_reads_back_as_no_change_of_the_labs(tmp_path_factory, comments):
    folder = tmp_path_factory.mktemp("comments")
    with new_study(db := folder / "study.db") as store:
        for n, comment in enumerate(comments):
            take_part(store, 3, f"sim{n}", Visitor(comment=comment))
        (run := Export(store, trial=False)).write(folder / OUT, None, db)
        first = (folder / OUT).read_bytes()
        run.write(folder / OUT, None, db)
    assert ((folder / OUT).read_bytes(), run.messages) == (first, [])


def test_another_studys_rows_are_kept_and_each_study_updates_its_own(store, export, command):
    take_part(store, 3, "anna", Visitor())
    with new_study(Path("other.db")) as other:
        take_part(other, 2, "olga", Visitor(), pages=4)
        command("experiment export --db other.db --out other.csv --roster ids.csv")
        take_part(other, 2, "olga", Visitor())
    export()
    for ours, theirs in ((OUT, Path("other.csv")), (ROSTER, Path("ids.csv"))):
        ours.write_bytes(ours.read_bytes() + theirs.read_bytes())
    take_part(store, 3, "ben", Visitor())
    table, roster = export()
    olgas = table[table.experiment == "2"].reset_index(drop=True)
    pd.testing.assert_frame_equal(olgas, read_as_text("other.csv"))
    assert roster.finished.to_dict() == {"anna": "yes", "ben": "yes", "olga": "no"}
    table, roster = export("--db other.db")
    assert (set(roster.finished), set(table.excluded), len(roster)) == ({"yes"}, {""}, 3)


def test_every_reason_is_kept_as_typed(store, export):
    take_part(store, 3, "anna", Visitor(), pages=3)
    export()
    edit(OUT, lambda t: t.assign(excluded=["Knew The Paper", "", "Second Note", *t.excluded[3:]]))
    take_part(store, 3, "anna", Visitor())
    table, _ = export()
    assert table.excluded.value_counts().to_dict() == {
        "Knew The Paper": len(table) - 1,
        "Second Note": 1,
    }


@pytest.mark.parametrize(("option", "left"), [("", []), ("--experiment 3", ["2"])])
def test_whoever_was_forgotten_starts_clean(store, export, command, option, left):
    for experiment in (2, 3):
        take_part(store, experiment, "anna", Visitor())
    _, roster = export()
    assert roster.participant.nunique() == 1
    edit(OUT, lambda t: t.assign(excluded="Wrong Browser"))
    before = OUT.read_bytes()
    assert command(f"experiment forget anna {option}").code == 0
    OUT.write_bytes(before)  # as a spreadsheet that was still open would save it
    take_part(store, 3, "anna", Visitor(1))
    table, again = export()
    assert set(table.excluded[table.experiment == "3"]) == {""}
    assert list(again.experiment) == [*left, "3"]
    assert again.participant.iloc[-1] != roster.participant.iloc[0]


def test_forgetting_the_only_person_empties_both_files_and_their_copies(store, export, command):
    take_part(store, 3, "anna", Visitor(comment="private"))
    export()
    edit(ROSTER, lambda t: t.assign(paid="yes"))
    for path in (OUT, ROSTER):
        Path(f"copy-{path}").write_bytes(path.read_bytes())
    edit(ROSTER, lambda t: pd.concat([t, t.assign(experiment="", paid="bonus")]))
    assert command("experiment forget ANNA").code == 0
    assert read_as_text(OUT).empty and read_as_text(ROSTER).empty
    assert command(f"experiment export --out copy-{OUT} --roster copy-{ROSTER}").code == 0
    assert export()[1].columns[-1] == "paid"
    left = b"".join(path.read_bytes() for path in Path().iterdir())
    assert b"anna" not in left and b"private" not in left


def test_forgetting_reaches_rows_with_only_the_id_and_names_a_moved_file(store, export, command):
    for name in ("anna", "ben"):
        take_part(store, 3, name, Visitor())
    export()
    bonuses = pd.DataFrame({"recruitment_id": ["Anna", "ben"], "paid": "bonus"})
    edit(ROSTER, lambda t: pd.concat([t, bonuses]))
    OUT.rename("moved.csv")
    assert f"{OUT} is no longer there" in command("experiment forget anna").out
    assert list(read_as_text(ROSTER).recruitment_id) == ["ben", "ben"]


@pytest.mark.parametrize("words", ["export --roster roster.csv", "forget anna"])
def test_a_file_in_a_code_page_is_not_rewritten_on_a_guess(store, export, command, words):
    for name in ("anna", "ben"):
        take_part(store, 3, name, Visitor())
    export()
    edit(ROSTER, lambda t: t.assign(payer=["Hélène", "François"]), encoding="cp1252")
    before = ROSTER.read_bytes()
    assert 'save it as "CSV UTF-8"' in command(f"experiment {words}").err
    assert ROSTER.read_bytes() == before
    ROSTER.write_text(before.decode("cp1252"), "utf-8")
    assert command(f"experiment {words}").code == 0
    assert read_as_text(ROSTER).payer.iloc[-1] == "François"


def test_ids_taken_for_dates_and_letters_lost_in_saving_are_restored(store, export):
    take_part(store, 3, "SEPT2", Visitor(comment="Dziękuję, łatwe 😀"))
    take_part(store, 3, "3-4", Visitor(comment="łatwe"))
    export()
    edit(ROSTER, lambda t: t.assign(recruitment_id=["02-Sep", "04-Mar"]))
    edit(OUT, lambda t: t.replace("łatwe", "?????"), encoding="ascii", errors="replace")
    table, roster = export()
    assert list(roster.index) == ["SEPT2", "3-4"]
    assert {"Dziękuję, łatwe 😀", "?????"} <= set(table.response)


def test_a_corrected_id_that_looks_like_a_date_is_kept(store, export):
    take_part(store, 3, "2024-17", Visitor())
    export()
    edit(ROSTER, lambda t: t.assign(recruitment_id="2024-18"))
    assert list(export()[1].index) == ["2024-18"]


def test_forgetting_keeps_the_others_and_names_a_file_that_it_cannot_clean(store, export, command):
    for name in ("anna", "ben"):
        take_part(store, 3, name, Visitor())
    table, roster = export()
    edit(ROSTER, lambda t: t.assign(paid=["1", "2"]).rename(columns={"participant": "who"}))
    failed = command("experiment forget anna")
    assert failed.code == 2 and "roster.csv must have one column named participant" in failed.err
    bens = table[table.participant == roster.participant["ben"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_as_text(OUT), bens)
    edit(ROSTER, lambda t: t.rename(columns={"who": "participant"}))
    assert command("experiment forget anna").code == 0
    assert read_as_text(ROSTER)[["recruitment_id", "paid"]].to_numpy().tolist() == [["ben", "2"]]


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_no_free_page_or_log_holds_someone_who_withdrew(store, command, journal):
    store.db.execute(f"PRAGMA journal_mode = {journal}")
    for name in ("anna", "withdrawer"):
        take_part(store, 3, name, Visitor(comment=f"words of {name} " * 80))
    with closing(sqlite3.connect("study.db")) as browser:  # as a database browser might
        browser.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT * FROM entries; DROP TABLE t"
        )
    assert command("experiment forget withdrawer").code == 0
    left = b"".join(path.read_bytes() for path in Path().glob("study.db*"))
    assert b"withdrawer" not in left and b"words of anna" in left


def test_a_trial_run_is_kept_apart_from_the_study(store, export, command):
    store.set_terms(Terms())
    for name in ("tester", "anna"):
        take_part(store, 3, name, Visitor(comment="trying"), simulated=False)
    _, tried = export()
    store.set_terms(Terms("The real text."))
    take_part(store, 3, "anna", Visitor(), pages=0, simulated=False)
    table, roster = export()
    assert (list(table.phase), list(roster.index)) == (["consent"], ["anna"])
    assert roster.participant["anna"] not in set(tried.participant)
    assert "only other participants" in command("experiment export --trial").err
    assert "2 finished" in command("experiment export --trial --out trial.csv").out
    edit(Path("trial.csv"), lambda t: t.assign(notes="too slow"))
    assert "your notes on the trial run" in command("experiment export --out trial.csv").err


def test_modes_are_kept_and_links_written_through(store, export):
    take_part(store, 3, "anna", Visitor())
    Path("shared").mkdir()
    for path in (OUT, ROSTER):
        path.symlink_to("shared" / path)
    export()
    assert ROSTER.stat().st_mode & 0o777 == 0o600
    OUT.chmod(0o600), ROSTER.chmod(0o640)
    take_part(store, 3, "ben", Visitor())
    export()
    assert [path.lstat().st_mode & 0o777 for path in sorted(Path("shared").glob("*.csv"))] == [
        0o600,
        0o640,
    ]
    assert [read_as_text("shared" / path).participant.nunique() for path in (OUT, ROSTER)] == [2, 2]


def test_a_read_only_database_is_exported_and_left_as_it_is(store, export, monkeypatch):
    take_part(store, 3, "anna", Visitor())
    before = Path("study.db").read_bytes()
    # Permissions would not hold back root, who may be running the tests.
    monkeypatch.setattr(
        os, "access", lambda path, mode: (Path(path).name, mode) != ("study.db", os.W_OK)
    )
    assert list(export()[1].index) == ["anna"]
    assert Path("study.db").read_bytes() == before


def test_pipes_are_written_through(store, export, command):
    take_part(store, 3, "anna", Visitor())
    export()
    pipes = Path("one"), Path("two")
    for pipe in pipes:
        os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.map(Path.read_bytes, pipes)
        done = command("experiment export --out one --roster two")
        assert list(received) == [OUT.read_bytes(), ROSTER.read_bytes()]
    assert (done.code, done.out) == (0, "") and all(map(Path.is_fifo, pipes))


def test_status_says_whom_to_pay(store, export, command):
    store.set_terms(Terms())
    take_part(store, 3, "tester", Visitor(), simulated=False)
    assert "Finished, to pay" not in command("experiment status").out
    store.set_terms(Terms("The real text.", "C1"))
    take_part(store, 2, "careless", Visitor(missed_catches=2), simulated=False)
    take_part(store, 3, "anna", Visitor(), simulated=False)
    take_part(store, 3, "quitter", Visitor(), pages=2, simulated=False)
    take_part(store, 3, "robot", Visitor())
    terms, counts, *groups = command("experiment status").out.split("\n\n")
    assert "The real text." in terms and "Completion code: C1" in terms and "--trial" in terms
    assert [line.split() for line in counts.splitlines()[1:]] == [
        ["1", "0", "0", "0", "0"], ["2", "1", "1", "0", "1"], ["3", "3", "2", "1", "1"],
    ]  # fmt: skip
    listed = {
        title: [row.split()[:3] for row in rows] for title, _, *rows in map(str.splitlines, groups)
    }
    assert listed == {
        "Finished, to pay:": [["careless", "2", "C1"], ["anna", "3", "C1"]],
        "Started, but not finished:": [["quitter", "3", "C1"]],
        "Simulated and finished, not to pay:": [["robot", "3", "C1"]],
    }
    assert list(export()[1].simulated) == ["no", "no", "no", "yes"]
