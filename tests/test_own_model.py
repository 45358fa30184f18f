"""`encode`, `learn` and `detect`, and the worked example in the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from project import ROOT

from fastmapping import FastConceptMapper
from fastmapping.encoders.networks import Classifier
from fastmapping.encoders.weights import save_network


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
    """Three kinds of row, each with two units of its own; and three plain images."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    code = np.eye(3).repeat(20, axis=0).repeat(2, axis=1)
    for name, rows in {"all": code, "a": code[:3], "b": code[20:23], "new": code[::20]}.items():
        np.save(f"{name}.npy", rows)
    np.save("narrow.npy", code[:, :4])
    np.save("silent.npy", 0 * code)
    for name in ("=red", "grey", ".hidden"):
        (tmp_path / "images" / name).mkdir(parents=True)
    Image.new("RGBA", (4, 4), "red").save("images/=red/a.PNG")
    Image.new("L", (4, 4), 51).save("images/grey/b.bmp")
    Image.fromarray(np.full((4, 4), 102 * 257, np.uint16)).save("images/grey/c.tif")
    Path("images/.hidden/d.png").write_text("no image")
    return tmp_path


def test_a_file_of_concepts_grows_and_is_applied(folder, command):
    assert command("concepts learn a.npy --name =a --background all.npy --out c.json").code == 0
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


def test_images_of_every_depth_arrive_as_0_to_1_with_their_labels(folder, command):
    command("concepts encode images --model torch.nn:Identity --out e.npz --labels e.csv")
    np.testing.assert_allclose(np.load("e.npz")["encodings"], [[1, 0, 0], [0.2] * 3, [0.4] * 3])
    assert Path("e.csv").read_text().splitlines()[1] == "'=red/a.PNG,'=red"
    command(
        "concepts learn e.npz --labels e.csv --background e.npz --method prototype --out c.json"
    )
    assert list(FastConceptMapper.load("c.json").concepts_) == ["=red", "grey"]


def test_weights_from_the_workflow_encode_images_of_any_size(folder, command):
    save_network(Path("net.safetensors"), model := Classifier(84, "raw"))
    command("concepts encode images --model net.safetensors --out e.npy")
    expected = model.encoder(torch.full((1, 84, 84, 3), 51, dtype=torch.uint8))[0].detach()
    np.testing.assert_allclose(np.load("e.npy")[1], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (lambda: None, "--layer conv", "no layer 'conv'"),
        (lambda: None, "--model torch.nn:Linear", "could not be loaded"),
        (lambda: None, "--model torch.nn:PairwiseDistance", "failed on the images"),
        (lambda: torch.save({}, "w.pt"), "--weights w.pt", "pickles are never loaded"),
        (lambda: Path("images/z.jpg").write_text("cut"), "", "z.jpg could not be read"),
        (lambda: Image.new("L", (5, 4)).save("images/z.png"), "", "give --size"),
    ],
)
def test_encoding_names_what_went_wrong(folder, command, spoil, options, message):
    spoil()
    result = command(f"concepts encode images --model torch.nn:Identity --out e.npz {options}")
    assert result.code == 2
    assert message in result.err
    assert not Path("e.npz").exists()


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


def test_linked_folders_are_read_and_transparency_is_white(folder, command):
    Path("outside").mkdir()
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save("outside/clear.png")
    Path("images/z").symlink_to(folder / "outside")
    Path("images/grey/up").symlink_to(folder / "images")
    command("concepts encode images --model torch.nn:Identity --out e.npy")
    assert np.load("e.npy")[3:].tolist() == [[1, 1, 1]]
    assert (
        "no --weights" in command("concepts encode images --model torch.nn:PReLU --out e.npy").err
    )
