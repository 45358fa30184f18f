"""`record` and `published labels` replace only what they wrote themselves."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from damaging import reseal
from project import ROOT

from fastmapping._io.outputs import Outputs

EXPECTED = ROOT / "results/expected"
FIGURE = "figures/items-instructions.png"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def run(built, tmp_path, monkeypatch):
    """The smoke run, with one of its figures."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(built.results, "run", ignore=shutil.ignore_patterns("models", "figures"))
    Path("run/figures").mkdir()
    shutil.copy(built.results / FIGURE, "run/figures")
    reseal(Path("run"))


@pytest.mark.parametrize("name", ["config.yaml", FIGURE, "seeds/claims.csv"])
def test_record_writes_nothing_where_one_file_is_the_users(run, command, name):
    (mine := Path("mine", name)).parent.mkdir(parents=True)
    mine.write_text("mine")
    result = command("record run --expected mine/")
    assert (result.code, contents("mine")) == (2, {mine: b"mine"})
    assert f"{mine} exists" in result.err


def test_record_replaces_its_own_record_until_that_is_edited(run, command):
    assert command("record run --expected kept").code == 0
    Path("run/report.html").write_text("newer")
    assert "report.html was altered" in command("record run --expected kept").err
    Path("run", FIGURE).unlink()
    reseal(Path("run"))
    Path("kept/notes.txt").write_text("mine")
    assert command("record run --expected kept").code == 0
    assert (Path("kept", FIGURE).exists(), Path("kept/notes.txt").exists()) == (False, True)
    assert Path("kept/report.html").read_text() == "newer"
    Path("kept/claims.csv").write_text("edited")
    before = contents("kept")
    assert (command("record run --expected kept").code, contents("kept")) == (2, before)


def test_a_brief_record_has_no_pictures_but_still_misses_them_in_a_run(run, command):
    assert command("record run --brief --expected kept").code == 0
    assert not [*Path("kept").rglob("*.png"), *Path("kept").rglob("*.html")]
    assert "the record has it" not in command("verify run --expected kept").out
    Path("run", FIGURE).unlink()
    reseal(Path("run"))
    result = command("verify run --expected kept")
    assert (result.code, f"{FIGURE}: the record has it" in result.out) == (1, True)


def test_a_record_holds_none_of_the_authors_labels_or_codes(recorded, authors_data):
    record = recorded / "results/expected/extended"
    assert (record / "tables/published/draws.csv.xz").exists()
    assert not (record / "published").exists()


@pytest.mark.parametrize("preset", ["laptop", "extended"])
def test_a_fresh_clone_can_record_over_the_recorded_runs(preset):
    outputs = Outputs("record", [])
    recorded = [path for path in (EXPECTED / preset).rglob("[!.]*") if path.is_file()]
    assert len(recorded) > 20
    assert [path for path in recorded if not outputs.is_untouched(path)] == []


def test_published_labels_never_replace_a_users_file(command, tmp_path, authors_data):
    for _ in range(2):
        assert command(f"published labels --out {tmp_path}/labels.csv").code == 0
    pd.read_csv(tmp_path / "labels.csv").assign(mine=1).to_csv(tmp_path / "labels.csv")
    before = contents(tmp_path)
    assert command(f"published labels --out {tmp_path}/labels.csv").code == 2
    assert contents(tmp_path) == before
