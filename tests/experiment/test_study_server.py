"""The study's routes and its store, through a real server on loopback."""

import hashlib
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest
import requests
from visitors import Client, Visitor, exported, new_study

from fastmapping.experiment import jspsych, server
from fastmapping.experiment.store import open_store

GO_ON = {"button": "Continue"}


def rows(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


def test_a_repeated_request_is_stored_once(study):
    client = Client(study.url)
    assert client.page().json()["step"] is None
    assert rows(study.db, "SELECT * FROM participants") == []
    assert client.enrol(2, "A1").json() == client.enrol(2, "A1").json()
    practice = client.put("answers/0", GO_ON).json()
    answer = Visitor().answer(practice["page"])
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: client.put("answers/1", answer), range(8)))
    assert {reply.text for reply in replies} == {client.page().text}
    assert list(exported(study.db).phase) == ["consent", "practice"]
    for step, given in ((1, answer | {"circles": [["RED"]]}), (3, GO_ON), (-1, answer)):
        assert client.put(f"answers/{step}", given).status_code == 412
    assert len(rows(study.db, "SELECT * FROM answers")) == 2


def test_knowing_an_id_gives_no_access_and_no_address_is_kept(study):
    first, second = Client(study.url), Client(study.url)
    first.session.headers["X-Forwarded-For"] = "192.0.2.7"
    first.enrol(1, "Worker7")
    assert second.enrol(1, "worker7").status_code == 409
    assert second.put("answers/0", GO_ON).status_code == 403
    assert second.page().json()["page"]["title"] == "Consent"
    second.enrol(1, "Worker8")
    second.put("answers/0", GO_ON)
    assert (first.page().json()["step"], second.page().json()["step"]) == (0, 1)
    for path in ("api/export", "docs", "openapi.json", study.db.name, "?name=../store.py"):
        assert first.session.get(f"{study.url}/{path}").status_code == 404
    stored, log = study.db.read_bytes(), study.log.read_text()
    assert not any(text.encode() in stored for text in ("127.0.0.1", "192.0.2.7", first.secret))
    assert "192.0.2.7" not in log and "/api/" not in log
    assert study.db.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_size_and_rate_are_limited_for_each_participant(study):
    greedy, other = Client(study.url), Client(study.url)
    greedy.enrol(3, "greedy"), other.enrol(3, "other")
    large = b" " * (server.MAX_BODY_BYTES + 1)
    assert greedy.put("answers/0", data=large).status_code == 413
    assert greedy.put("answers/0", data=iter([large[:9000], large[:9000]])).status_code == 413
    json = {"headers": {"Content-Type": "application/json"}}
    for body in (b"[" * 9000, b"{", b'{"button": "\\ud800"}', b'{"\\ud800": 1}', b"\xff"):
        assert greedy.put("answers/0", data=body, **json).status_code in (400, 422)
    assert Client(study.url).enrol(3, "=1+1").status_code == 422
    statuses = [greedy.page().status_code for _ in range(300)]
    assert (statuses[0], statuses[-1]) == (200, 429)
    assert other.put("answers/0", GO_ON).status_code == 200
    assert "Traceback" not in study.log.read_text()


@pytest.mark.slow
def test_a_hundred_at_once_lose_nothing_when_the_server_is_killed(study):
    acknowledged, outages, all_here = [], [], threading.Barrier(100)

    def insist(send, *arguments):
        for _ in range(600):
            try:
                reply = send(*arguments)
                assert reply.status_code == 200, reply.text
                return reply.json()
            except requests.RequestException:
                outages.append(1)
                time.sleep(0.2)
        pytest.fail("the server did not come back")

    def visit(number):
        client, visitor = Client(study.url), Visitor(seed=number)
        all_here.wait()
        place = insist(client.enrol, 1 + number % 3, f"sim{number}")
        while place["page"]["buttons"]:
            step = place["step"]
            place = insist(client.put, f"answers/{step}", visitor.answer(place["page"]))
            assert place["step"] == step + 1
            acknowledged.append((f"sim{number}", step))
        return visitor.entered

    with ThreadPoolExecutor(100) as pool:
        visits = [pool.submit(visit, number) for number in range(100)]
        for moment in (500, 1500):
            while len(acknowledged) < moment and not all(visit.done() for visit in visits):
                time.sleep(0.01)
            study.kill()
            so_far = set(acknowledged)
            steps = "SELECT recruitment_id, step FROM answers JOIN participants ON participant = id"
            assert so_far <= set(rows(study.db, steps))
            study.start()
        entered = [visit.result() for visit in visits]
    assert len(outages) > 100
    assert sorted(rows(study.db, steps)) == sorted(acknowledged)
    table = exported(study.db).query("phase in ('study', 'catch', 'test')")
    pseudonyms = dict(rows(study.db, "SELECT recruitment_id, pseudonym FROM participants"))
    for number, given in enumerate(entered):
        own = table[table.participant == pseudonyms[f"sim{number}"]]
        assert list(zip(own.phase, own.shown_instruction, own.shown_response, strict=True)) == given


def test_forgetting_leaves_no_trace_and_frees_the_id(study, command):
    leaving, staying = Client(study.url), Client(study.url)
    staying.enrol(2, "Staying"), leaving.enrol(2, "Leaving")
    leaving.put("answers/0", GO_ON)
    assert command(f"experiment forget leaving --db {study.db}").code == 0
    assert b"Leaving" not in study.db.read_bytes()
    assert len(exported(study.db)) == 1
    assert Client(study.url).enrol(2, "Leaving").json()["step"] == 0
    assert "no participant" in command(f"experiment forget nobody --db {study.db}").err


def test_files_that_are_no_study_are_named_and_left_alone(tmp_path, command, jspsych_archive):
    (tmp_path / "notes.db").write_text("some notes, long enough to fill SQLite's header\n" * 5)
    rows(tmp_path / "other.db", "CREATE TABLE theirs (x)")
    with new_study(tmp_path / "later.db") as store:
        store.db.execute("PRAGMA user_version = 4")
    for name, cause in (("notes", "not a database"), ("other", "not a study"), ("later", "later")):
        before = (path := tmp_path / f"{name}.db").read_bytes()
        for line in ("serve --port 0", f"export --out {tmp_path}/out.csv"):
            assert cause in command(f"experiment {line} --db {path}").err.replace(str(path), "")
        assert path.read_bytes() == before
    assert "no study database" in command(f"experiment export --db {tmp_path}/none.db").err
    with new_study(path := tmp_path / "study.csv"):
        assert "another file" in command(f"experiment export --db {path} --out {path}").err
    assert not (tmp_path / "none.db").exists()


def test_serving_others_needs_a_consent_text_and_a_taken_port_is_named(study, command, tmp_path):
    line = f"experiment serve --db {tmp_path}/new.db"
    assert "--consent" in command(f"{line} --host 0.0.0.0 --port 0").err
    assert "in use" in command(f"{line} --port {study.port}").err
    (tmp_path / "consent.txt").write_text(" \n")
    assert "must hold" in command(f"{line} --consent {tmp_path}/consent.txt").err
    assert not (tmp_path / "new.db").exists()


def test_sqlite_is_told_to_wait_for_the_disk_itself(tmp_path):
    """On macOS a plain sync leaves the data in the drive's cache."""
    with open_store(tmp_path / "study.db", "create") as store:
        settings = [
            store.db.execute(f"PRAGMA {n}").fetchone() for n in ("fullfsync", "synchronous")
        ]
    assert settings == [(1,), (3,)]


def test_an_empty_study_exports_its_header(study, command, tmp_path):
    assert "0 started" in command(f"experiment export --db {study.db} --out {tmp_path}/p.csv").out
    assert "excluded" in pd.read_csv(tmp_path / "p.csv").columns


def test_jspsych_is_fetched_once_and_checked(loopback, tmp_path, monkeypatch, command):
    (archive := tmp_path / "served/jspsych/-" / jspsych.ARCHIVE).parent.mkdir(parents=True)
    archive.write_bytes(b"a package")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", loopback)
    assert "npm pack" in command("experiment fetch").err  # offline, as all tests are
    monkeypatch.delenv("FASTMAPPING_OFFLINE")
    for line in ("experiment fetch", f"experiment fetch --from {archive}"):
        assert "wrong SHA-256" in command(line).err
    monkeypatch.setattr(jspsych, "SHA256", hashlib.sha256(b"a package").hexdigest())
    assert jspsych.fetch().read_bytes() == b"a package"
    archive.unlink()
    assert jspsych.fetch().is_relative_to(tmp_path / "cache")
