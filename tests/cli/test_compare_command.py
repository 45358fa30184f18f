"""`fastmapping concepts compare` and `show`, on a small model of the user's own."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import planted
import pytest
from PIL import Image
from tabs import chromium

from fastmapping import FastConceptMapper
from fastmapping._io import images
from fastmapping.concepts import inputs
from fastmapping.concepts.encodings import read_encodings
from fastmapping.encoders.activations.choosing import ModelOptions
from fastmapping.encoders.activations.occlusion import CELLS, falls_in

COMPARE = "concepts compare squares --model planted:build --trials 5 --out out"


@pytest.fixture(autouse=True)
def corners(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return planted.plant(Path("squares"))


@pytest.fixture
def run(command):
    def succeed(line):
        result = command(line)
        assert result.code == 0, result.err
        return result.out

    return succeed


@pytest.fixture
def learnt(run):
    run("concepts encode squares --model planted:build --out all.npz --labels all.csv")
    run("concepts learn all.npz --labels all.csv --shots 5 --background all.npz --out c.json")


@pytest.fixture(scope="module")
def browser():
    with chromium() as each:
        yield each


def test_a_folder_of_classes_gives_a_row_for_each_setting_and_concept(run):
    run(f"{COMPARE} --layer 0,output --layer 1 --shots 1,5")
    scores, means = pd.read_csv("out/scores.csv"), pd.read_csv("out/summary.csv")
    settings = ["layer", "method", "shots"]
    assert len(scores) == len(scores.drop_duplicates([*settings, "concept"])) == 3 * 3 * 2 * 3
    assert set(scores.method) == {"fcm", "prototype", "logistic"}
    assert scores.query("layer == 'output' and shots == 5").accuracy.min() > 0.9
    assert scores.accuracy.between(scores.accuracy_low, scores.accuracy_high).all()
    by_setting = scores.groupby(settings, sort=False)[["accuracy", "auroc"]].mean()
    np.testing.assert_allclose(means[["accuracy", "auroc"]], by_setting, atol=1e-5)
    assert Path("out/index.html").read_text().count("Best hits") == 3


def test_it_names_the_concepts_that_it_found_and_counts_the_encodings_of_an_earlier_run(run):
    first, second = run(COMPARE), run(f"{COMPARE} --layer 0")
    assert "Concepts: blue (20), green (20), red (20)\n" in first
    assert "not from this comparison" not in first
    assert "not from this comparison: 1\n" in second


def test_shuffled_labels_score_at_chance(run, corners):
    classes = np.random.default_rng(0).permutation([name.split("/")[0] for name in corners])
    pd.DataFrame({"file": [*corners], "class": classes}).to_csv("labels.csv", index=False)
    run(f"{COMPARE} --labels labels.csv")
    means = pd.read_csv("out/summary.csv")
    assert (means.accuracy_low < 0.5).all()
    assert means.accuracy.max() < 0.6


def test_the_saved_encodings_are_those_of_encode(run):
    run(f"{COMPARE} --layer 1,3")
    run("concepts encode squares --model planted:build --layer 1 --out alone.npz")
    file = pd.read_csv("out/summary.csv").query("layer == 1").encodings.iloc[0]
    together, alone = read_encodings(Path("out", file)), read_encodings(Path("alone.npz"))
    assert (together.names, together.origin) == (alone.names, alone.origin)
    np.testing.assert_array_equal(together.values, alone.values)


def test_each_image_is_decoded_once_for_all_models_and_layers(run, monkeypatch, corners):
    read = []
    monkeypatch.setattr(inputs, "read_pages", lambda p: read.append(p) or images.read_pages(p))
    run(f"{COMPARE} --model torch.nn:Flatten --layer output,0,1 --pictures 0 --method prototype")
    assert len(read) == len(corners) + 2  # and the first once more for each model's trial run
    means = pd.read_csv("out/summary.csv")
    assert means.groupby("model").layer.agg(list).to_dict() == {
        "planted:build": ["output", "0", "1"],
        "torch.nn:Flatten": ["output"],
    }


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--layer 9", "planted:build has no layer '9'. Its layers are: 0, 1, 2, 3"),
        (
            "--shots 20",
            "20 shots need 21 inputs with 'blue', so that one is left to test, and you have 20",
        ),
        ("--shots five", "--shots takes whole numbers"),
        ("--method knn", "not 'knn'"),
        ("--method prototype --pairs 3", "pairs is a setting of fcm"),
        ("--false-alarms 5", "such as 0.05 for 5%"),
        ("--false-alarms 0.01", "takes 205 inputs without 'blue', and there are 40"),
        ("--labels never.csv", "the concept 'cat' never appears in the inputs"),
        ("--model resnet18", "expected module:name, hf:NAME or timm:NAME"),
    ],
)
def test_a_mistake_gets_one_sentence_and_writes_nothing(command, corners, more, message):
    pd.DataFrame({"file": [*corners], "cat": 0}).to_csv("never.csv", index=False)
    result = command(f"{COMPARE} {more}")
    assert (result.code, result.err.count("\n"), Path("out").exists()) == (2, 1, False)
    assert message in result.err


def test_it_replaces_its_own_page_but_not_an_edited_one(run, command):
    run(COMPARE)
    run(f"{COMPARE} --shots 2")
    Path("out/index.html").write_text("my notes")
    assert "overwrites only its own" in command(COMPARE).err
    assert Path("out/index.html").read_text() == "my notes"


def test_the_evidence_map_peaks_on_the_planted_square(learnt, corners):
    mapper = FastConceptMapper.load("c.json")
    feeder, cell = ModelOptions().feeder("planted:build", "", False), planted.SIDE / CELLS
    for name in [*corners][::4]:
        column = [*mapper.concepts_].index(name.split("/")[0])
        falls = falls_in(
            Image.open(f"squares/{name}"),
            lambda each, column=column: mapper.evidence(feeder.rows("", each))[:, column],
        )
        top = np.array(np.unravel_index(falls.argmax(), falls.shape)) * cell
        assert ((top < corners[name] + planted.SQUARE) & (top + cell > corners[name])).all(), name


def test_show_sorts_by_the_folders_if_they_name_the_concepts(run, learnt):
    assert "red: detected in 20 of 60" in run(
        "concepts show c.json squares --model planted:build --out page.html --pictures 2"
    )
    page = Path("page.html").read_text()
    assert (page.count("Best hits"), page.count("Where the evidence in")) == (3, 6)
    run("concepts show c.json squares/red --model planted:build --out one --concept red")
    assert "Strongest detections" in Path("one/index.html").read_text()


def test_show_runs_no_code_that_only_the_concept_file_names(command, learnt):
    Path("trap.py").write_text("open('sprung', 'w')")
    Path("c.json").write_text(Path("c.json").read_text().replace("planted:build", "trap:build"))
    assert "give that model with --model" in command("concepts show c.json squares --out p").err
    assert not Path("sprung").exists()


def test_show_refuses_another_layer_than_the_concepts_came_from(command, learnt):
    result = command("concepts show c.json squares --model planted:build --layer 2 --out p")
    assert "encode both in the same way" in result.err


def test_a_cut_for_false_alarms_is_set_without_the_concepts_own_rows(run, learnt):
    options = "--labels all.csv --shots 5 --background all.npz --false-alarms 0.1"
    run(f"concepts learn all.npz {options} --method prototype --out cut.json")
    mapper, code = FastConceptMapper.load("cut.json"), read_encodings(Path("all.npz"))
    for name, found in zip(mapper.concepts_, mapper.detect(code.values).T, strict=True):
        shows = np.array([each.startswith(name) for each in code.names])
        assert found[shows].all()
        assert found[~shows].sum() in (3, 4)  # the fourth of 40 lies on the cut
    assert json.loads(Path("cut.json").read_text())["version"] == 3


def test_a_cut_that_would_miss_the_examples_is_refused(run, command, learnt):
    planted.plant(Path("more"), seed=1)
    run("concepts encode more --model planted:build --out more.npz")
    options = "--labels all.csv --shots 5 --background more.npz --false-alarms 0.05 --out cut.json"
    assert "would miss its own examples" in command(f"concepts learn all.npz {options}").err
    assert not Path("cut.json").exists()


@pytest.mark.parametrize("names", [["0", "1"], ["0", "1", "2"], ["NA", "=x", "Cat"]])
def test_the_labels_that_it_writes_give_the_concepts_that_it_scored(run, names):
    shutil.rmtree("squares")
    planted.plant(Path("squares"), 7, names=names)
    run(f"{COMPARE} --method fcm")
    scores = pd.read_csv("out/scores.csv", dtype=str, keep_default_na=False)
    labels = read_encodings(Path("out", scores.encodings[0])).labelled_by(Path("out/labels.csv"))
    assert [*labels] == [each.removeprefix("'") for each in scores.concept]


def test_names_stay_text_on_the_pages_and_in_the_tables(run, browser):
    names = ["<img src=x onerror=alert(1)>", '=1+1 "><script>alert(2)<script>', "{{ 7 * 7 }}&lt;"]
    shutil.rmtree("squares")
    planted.plant(Path("squares"), 7, names=names)
    for name in names:
        Path("squares", name, "0.png").rename(Path("squares", name, '" onload="alert(3).png'))
    run(f"{COMPARE} --pictures 7")
    assert f"'{names[1]}" in set(pd.read_csv("out/scores.csv").concept)
    run("concepts encode squares --model planted:build --out all.npz --labels all.csv")
    run("concepts learn all.npz --labels all.csv --background all.npz --out c.json")
    run("concepts show c.json squares --model planted:build --out out/show.html --pictures 7")
    for file in ("out/index.html", "out/show.html"):
        page, events = browser.new_context(bypass_csp=True).new_page(), []
        page.on("dialog", events.append)
        page.on("request", lambda request, seen=events: seen.append(request.url))
        page.goto(address := Path(file).resolve().as_uri())
        assert sorted(page.locator("h2").all_inner_texts()) == sorted(names)
        assert f'{names[0]}/" onload="alert(3).png' in page.inner_text("body")
        assert (events, page.locator("script, [onload], [onerror]").count()) == ([address], 0)
        assert page.evaluate("[...document.images].every((each) => each.naturalWidth > 0)")


@pytest.mark.slow
def test_the_example_in_the_docs_runs_as_written(dinov2):
    page = (Path(__file__).parents[2] / "docs/compare.md").read_text()
    Path("prepare.py").write_text(re.findall(r"(?s)```python\n(.*?)```", page)[0])
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", page)[:2])
    script = f"set -e; PATH={Path(sys.executable).parent}:$PATH\n{script}"
    subprocess.run(["bash", "-c", script], check=True)
    assert pd.read_csv("compared/summary.csv").query("method == 'fcm'").accuracy.min() > 0.7
    assert "Where the evidence in" in Path("shown.html").read_text()
