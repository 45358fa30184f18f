"""`fastmapping tower watch` and the notebook, which both show the shipped explorer."""

import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageSequence
from project import ROOT

from fastmapping.papers.fcm.figures import film
from fastmapping.papers.fcm.shipped import shipped_weights
from fastmapping.papers.fcm.watching import Moment, watch

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_the_film_moves_and_replaces_no_other_file(command, tmp_path):
    assert command(f"tower watch --out {tmp_path}/film.gif --steps 20").code == 0
    with Image.open(tmp_path / "film.gif") as gif:
        views = {each.convert("RGB").tobytes() for each in ImageSequence.Iterator(gif)}
    assert 10 < len(views) <= 20
    (mine := tmp_path / "mine.gif").write_text("mine")
    assert (command(f"tower watch --out {mine}").code, mine.read_text()) == (2, "mine")


def test_the_shipped_agent_climbs_and_the_evidence_follows_the_truth():
    weights = shipped_weights("explorer-shuffled")
    moments = [m for seed in range(3) for m in watch(weights, "shuffled", 0, 300, 5, seed)]
    assert max(each.floor for each in moments) > 0
    evidence = np.array([each.evidence["level_door"] for each in moments])
    is_seen = np.array(["level_door" in each.in_view for each in moments])
    assert evidence[is_seen].mean() > 2 * evidence[~is_seen].mean()


def test_a_bar_is_as_long_as_its_evidence(tmp_path):
    moment = Moment(np.zeros((84, 84, 3), np.uint8), 0, {"key": 0.75, "orb": 0.1}, {"orb"})
    film.write_evidence_film([moment], 5, tmp_path / "film.gif")
    pixels = np.array(Image.open(tmp_path / "film.gif").convert("RGB"), int)
    is_blue = pixels[..., 2] - pixels[..., 0] > 100
    assert is_blue.any(axis=0).sum() == pytest.approx(0.75 * film.BAR_WIDTH, abs=2)
    assert is_blue.any(axis=1).sum() < film.ROW  # the orb is below the threshold


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out film.mp4", "must end in .gif"),
        ("--floor 99", "floor must be 0 to"),
        (f"--weights {ROOT}/results/expected/models/autoencoder.safetensors", "not a Policy"),
        (f"--weights {ROOT}/README.md", "not a fastmapping file"),
    ],
)
def test_bad_options_are_named(command, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = command(f"tower watch {options}")
    assert (result.code, message in result.err, [*tmp_path.iterdir()]) == (2, True, [])


def test_the_notebook_runs_and_detects_the_concept(tmp_path):
    notebook = nbformat.read(ROOT / "examples/first_concept.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in each.get("data", {}) for each in outputs) == 3
    assert int(re.search(r"accuracy is (\d+)%", outputs[-1].text)[1]) > 60
