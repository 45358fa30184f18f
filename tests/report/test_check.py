"""`fastmapping check` on a record of the smoke run. CI runs `make check` on the real one."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from damaging import edit_table, reseal

from fastmapping.manual.marks import fill

RECORD, MODELS = Path("results/expected/extended"), Path("results/expected/models")
CELL = "encoder == 'classifier' and concept == 'orb'"


@pytest.fixture
def check(recorded, command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(recorded, tmp_path / "clone"))
    page = "It scores <!--ours fcm.tower.mean-agent-->0.0<!--/-->%.\n"
    Path("README.md").write_text(fill(page, Path()))
    return lambda: command("check")


def problems_of(result):
    assert result.code == 1, result.out
    return result.out.partition("Problems:")[2]


def test_it_passes_and_says_what_it_did(check, authors_data, people_data):
    result = check()
    assert result.code == 0, result.out
    headings = [line for line in result.out.splitlines() if line.endswith(":")]
    bases = ("pixels", "weights", "stored codes", "the authors' data", "stored scores")
    assert headings == [
        *(f"Recomputed from {each}:" for each in bases),
        "Compared:",
        "Not checked:",
    ]
    assert "tower-shuffled, seed 0: the test frames, and the accuracy" in result.out


def test_it_passes_without_the_authors_data(check, authors_data, tmp_path, monkeypatch):
    monkeypatch.setenv("FASTMAPPING_DATA", str(tmp_path / "none"))
    result = check()
    assert (result.code, "from the authors' data:" in result.out) == (0, False)
    assert "the scores of the authors' codes, since" in result.out.partition("Not checked:")[2]


@pytest.mark.parametrize(
    "path", [MODELS / "explorer-shuffled.safetensors", RECORD / "concepts.csv"], ids=str
)
def test_one_changed_byte_fails(check, path):
    content = bytearray(path.read_bytes())
    content[-2] ^= 1
    path.write_bytes(content)
    assert f"{path} was altered" in problems_of(check())


def test_a_changed_number_in_the_readme_fails(check):
    Path("README.md").write_text("It scores <!--ours fcm.tower.mean-agent-->99.9<!--/-->%.\n")
    assert 'README.md, line 1, has "It scores 99.9%."' in problems_of(check())


def test_recomputing_finds_each_change_that_the_manifest_hides(check, monkeypatch):
    monkeypatch.setattr("fastmapping.report.findings.MOST_PROBLEMS_SHOWN", 1000)
    shutil.copy(MODELS / "autoencoder.safetensors", MODELS / "autoencoder-shuffled.safetensors")
    edit_table(
        RECORD / "concepts.csv", f"source == 'tower' and {CELL}", "accuracy", lambda a: a + 0.001
    )
    where = "encoder == 'curious' and concept == 'key' and draw == 'estimate' and setting == '5'"
    edit_table(RECORD / "tables/tower/draws.csv.xz", where, "accuracy", lambda a: a + 0.001)
    edit_table(
        RECORD / "tables/tower/networks.csv", "encoder == 'rewarded'", "active", lambda a: a + 1
    )
    rnns = RECORD / "tables/instructions/networks.csv"
    edit_table(
        rnns, "items == 'study' and architecture == 'lstm'", "accuracy", lambda a: (a < 0.5) * 1.0
    )
    with np.load(codes := RECORD / "tower-shuffled/active.npz") as arrays:
        swapped = {**arrays, "replay-random-0": arrays["contrastive-0"]}
    np.savez(codes, **swapped)
    responses = RECORD / "analysis/instructions/meta.responses.csv.xz"
    edit_table(responses, "index == 0", "symbols", lambda old: old + " RED")
    reseal(MODELS), reseal(RECORD)
    problems = problems_of(check())
    for cause in (
        "autoencoder-shuffled.safetensors gives another code",
        "tower, classifier, seed 0, orb with shots 5",
        "tower, curious, seed 0, key with shots 5",
        "fcm.tower.mean-agent: it is",
        "networks.csv differs from the code of rewarded",
        "tower-shuffled, replay-random, seed 0",
        "lstm: study accuracy is",
        "meta: accuracy all is",
        "meta.safetensors gives other responses",
    ):
        assert cause in problems


def test_the_authors_data_finds_a_changed_score_of_theirs(check, authors_data, people_data):
    where = f"source == 'published' and {CELL}"
    edit_table(RECORD / "concepts.csv", where, "accuracy", lambda old: old + 0.002)
    where = "who == 'people' and measure == 'accuracy all'"
    edit_table(RECORD / "tables/instructions/measures.csv", where, "value", lambda old: old + 0.01)
    reseal(RECORD)
    problems = problems_of(check())
    assert "published, classifier, seed 0, orb" in problems
    assert "people: accuracy all is" in problems


def test_outside_a_clone_it_says_where_to_run_it(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fastmapping._runtime.installed.CHECKOUT", None)
    result = command("check")
    assert (result.code, "run this in a clone" in result.err) == (2, True)
