"""`learn` and `detect`, and the worked example in the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from project import ROOT

from fastmapping import FastConceptMapper
from fastmapping.concepts.encodings import write_encodings
from fastmapping.concepts.trials import draw_others


@pytest.mark.slow
def test_the_worked_example_runs_as_written(tmp_path):
    page = (ROOT / "docs/digits.md").read_text(encoding="utf-8")
    model, prepare, commands = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    (tmp_path / "model.py").write_text(model)
    (tmp_path / "prepare.py").write_text(prepare)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    fcm, ours, found = (pd.read_csv(tmp_path / f"{n}.csv") for n in ("fcm", "ours", "found"))
    assert 0.55 < fcm.accuracy.mean() < ours.accuracy.mean()
    assert (found.best == found.input.str.partition("/")[0]).mean() > 0.7  # chance is 0.2
    assert Image.open(tmp_path / "ours.png").width > 1000


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Three kinds of row, each with two units of its own."""
    monkeypatch.chdir(tmp_path)
    code = np.eye(3).repeat(20, axis=0).repeat(2, axis=1)
    for name, rows in {"all": code, "a": code[:3], "b": code[20:23], "new": code[::20]}.items():
        np.save(f"{name}.npy", rows)
    np.save("narrow.npy", code[:, :4])
    np.save("silent.npy", 0 * code)
    (tmp_path / "images").mkdir()
    return tmp_path


def test_a_file_of_concepts_grows_and_is_applied(folder, command):
    line = "concepts learn a.npy --name =a --background all.npy --activity paper --out c.json"
    assert command(line).code == 0
    assert command("concepts learn b.npy --name b --out c.json").code == 0
    assert "0: =a (1.00)\n1: b (1.00)\n2: none" in command("concepts detect c.json new.npy").out
    assert "1.00 from 2 with 3" in command("concepts detect c.json new.npy --explain 1").out
    command("concepts detect c.json new.npy --out found.csv")
    assert Path("found.csv").read_text().splitlines() == [
        "input,best,present:=a,present:b,evidence:=a,evidence:b",
        *("0,'=a,1,0,1,0", "1,b,0,1,0,1", "2,,0,0,0,0"),
    ]
    command("concepts learn a.npy --name b --out c.json --replace")
    assert FastConceptMapper.load("c.json").detect(np.load("a.npy")).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learn b.npy --name a --out c.json", "'a' already"),
        ("learn b.npy --name b --shots 5 --out c.json", "3 examples, fewer than 5"),
        ("learn silent.npy --name b --out c.json", "active pair"),
        ("learn narrow.npy --name b --out c.json", "4 units, but c.json has 6"),
        ("learn b.npy --name b --method svm --out c.json", "has method fcm"),
        ("learn b.npy --name b --activity paper --out c.json", "has activity tails"),
        ("learn b.npy --name b --background b.npy --out c.json", "another background"),
        ("learn b.npy --name b --name c --out c.json", "--name takes one value"),
        (
            "learn b.npy --name b --background all.npy --method prototype --order 2 --out d.json",
            "does nothing for prototype",
        ),
        ("learn b.npy --out c.json", "either --name"),
        ("learn b.npy --name b --out all.npy", "not plain text"),
        ("learn b.npy --name b --out d.json", "needs --background"),
        (
            "learn b.npy --name b --background all.npy --method svm --out d.json",
            "needs --negatives",
        ),
        ("detect c.json narrow.npy", "4 units, but c.json has 6"),
        ("detect c.json images", "is a folder"),
        ("detect c.json new.npy --out c.json", "overwrite"),
        ("detect c.json new.npy --explain 3", "no input '3'"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_kept(folder, command, arguments, message):
    command("concepts learn a.npy --name a --background all.npy --out c.json")
    before = Path("c.json").read_bytes()
    result = command(f"concepts {arguments}")
    assert (result.code, Path("c.json").read_bytes()) == (2, before)
    assert message in result.err


def test_named_units_are_matched_by_name(folder, command):
    table = pd.DataFrame(np.load("all.npy")).add_prefix("u")
    table.to_csv("all.csv", index=False)
    table.iloc[::20, ::-1].to_csv("new.csv", index=False)
    command("concepts learn a.npy --name a --background all.csv --out c.json")
    assert "0: a (1.00)\n1: none\n2: none" in command("concepts detect c.json new.csv").out


def test_a_class_number_is_the_same_concept_as_its_name(folder, command):
    FastConceptMapper().fit(np.load("new.npy"), [0, 1, 2]).save("c.json")
    assert "already" in command("concepts learn b.npy --name 0 --out c.json").err
    command("concepts learn b.npy --name 0 --out c.json --replace")
    assert list(FastConceptMapper.load("c.json").concepts_) == [0, 1, 2]


@pytest.mark.parametrize("suffix", [".npz", ".npy"])
@pytest.mark.parametrize("change", [{"pooling": "max"}, {"layer": "4"}])
def test_encodings_that_were_made_in_another_way_are_refused(folder, command, suffix, change):
    code, origin = np.load("all.npy"), {"model": "m:build", "layer": "3", "pooling": "mean"}
    names = [f"{n}.png" for n in range(60)]
    write_encodings(folder / f"e{suffix}", code, names, origin)
    write_encodings(folder / f"other{suffix}", code, names, origin | change)
    command(f"concepts learn a.npy --name a --background e{suffix} --out c.json")
    assert "a: 20" in command(f"concepts detect c.json e{suffix}").out
    np.savetxt("y.csv", np.arange(60) < 20)
    for line in ("detect c.json {}", "learn {} --name b --out c.json", "evaluate {} y.csv"):
        extra = f" --background e{suffix}" * line.startswith("evaluate")
        result = command("concepts " + line.format(f"other{suffix}") + extra)
        assert result.code == 2
        assert re.search("with the {}.*{!r}".format(*next(iter(change.items()))), result.err)


def test_a_name_is_the_same_however_its_accent_is_stored(folder, command):
    line = "concepts learn a.npy --background all.npy --out c.json --name "
    assert command(line + "cafe\u0301").code == 0
    for name in ("cafe\u0301", "caf\u00e9"):
        assert "already" in command(line + name).err
    mapper = FastConceptMapper.load("c.json")
    mapper.add_concept("cafe\u0301", np.load("b.npy"), replace=True)
    assert list(mapper.concepts_) == ["caf\u00e9"]


def test_an_explanation_says_which_tail_each_unit_is_in(folder, command):
    command("concepts learn b.npy --name b --background all.npy --out c.json")
    printed = command("concepts detect c.json new.npy --explain 1").out
    assert "1.00 from 2 (high) with 3 (high)" in printed
    assert "activity: tails" in printed


@pytest.mark.parametrize("method", ["fcm", "prototype", "neighbours", "svm", "logistic"])
@pytest.mark.parametrize("share", [0.0, 0.1, 0.5])
def test_few_ordinary_rows_show_a_well_separated_concept(folder, command, method, share):
    """`share` of the background shows the concept."""
    rng = np.random.default_rng(0)
    door = 4.0 * (np.arange(64) < 16)
    np.save("pool.npy", rng.normal(size=(500, 64)) + np.outer(rng.random(500) < share, door))
    np.save("doors.npy", rng.normal(size=(5, 64)) + door)
    np.save("others.npy", rng.normal(size=(5, 64)))
    np.save("new.npy", rng.normal(size=(1200, 64)) + np.outer(np.arange(1200) < 200, door))
    negatives = " --negatives others.npy" * (method in ("svm", "logistic"))
    line = f"--name door --background pool.npy --method {method} --out c.json{negatives}"
    assert command(f"concepts learn doors.npy {line}").code == 0
    command("concepts detect c.json new.npy --out found.csv")
    present = pd.read_csv("found.csv")["present:door"]
    assert present[:200].mean() > 0.95
    assert present[200:].mean() <= 0.05


def test_probes_get_negatives_from_the_other_classes_only():
    positives = np.array([0, 1, 4, 9])
    drawn = draw_others(positives, 10, 99, np.random.default_rng(0))
    assert sorted(drawn) == [2, 3, 5, 6, 7, 8]
