"""Trained networks are never lost, and never trained twice."""

import base64
import json
import shutil

import pytest
from project import ROOT, configured

from fastmapping._runtime.settings import read_yaml
from fastmapping.papers.fcm.first_release import SAME_CODE
from fastmapping.workflow.build import Build

UNCHANGED = ("rewarded", "autoencoder", "classifier")  # since release 0.1.0
WEIGHTS = "results/smoke/models/rewarded-0.safetensors"
GAMMA = "--config", "ppo={gamma: 0.95}"


def stored(project):
    return {path.read_bytes() for path in project.folder.glob("results/store/*/weights.*")}


def test_a_forgotten_option_loses_nothing_and_pruning_takes_only_the_unused(project):
    file, line = project.folder / WEIGHTS, f"snakemake --cores 1 {WEIGHTS}"
    usual = file.read_bytes()
    assert project.ran(line, *GAMMA) == {"train_agent"}
    changed = file.read_bytes()
    assert project.ran(line) == {"reuse_agent"}
    assert file.read_bytes() == usual != changed
    assert project.would_run(WEIGHTS, *GAMMA) == {"reuse_agent"}

    listed = project.run("fastmapping networks list").splitlines()
    assert [line.split()[-1] for line in listed if " rewarded, seed 0" in line].count("unused") == 1
    before = stored(project)
    project.run("fastmapping networks prune", fails=True)  # which asks, and gets no answer
    assert stored(project) == before
    project.run("fastmapping networks prune --yes")
    assert before - stored(project) == {changed}


def test_forcing_trains_again_and_sets_the_earlier_network_aside(project):
    assert project.ran(f"snakemake --cores 1 {WEIGHTS} --forceall") == {"train_agent"}
    assert "100%" in project.read("results/smoke/logs/train_agent/rewarded-0.log")
    assert "earlier rewarded, seed 0" in project.run("fastmapping networks list")


def test_weights_that_someone_put_in_place_of_a_runs_are_kept(project):
    (project.folder / WEIGHTS).write_bytes(b"someone's own")
    project.run(f"snakemake --cores 1 {WEIGHTS}")
    assert b"someone's own" in stored(project)


@pytest.fixture
def released(project):
    """The smoke run as release 0.1.0 left it: with the same weights, and no receipts or store."""
    for folder in ("results/store", ".snakemake/metadata", *project.results.glob("**/.receipts")):
        shutil.rmtree(project.folder / folder)
    shutil.copy(ROOT / "tests/data/smoke-config-0.1.0.yaml", project.results / "config.yaml")
    return project


def test_a_run_folder_of_the_first_release_keeps_its_weights(released):
    files = [f"results/smoke/models/{name}-0.safetensors" for name in UNCHANGED]
    before = {path: path.read_bytes() for path in released.results.glob("models/*")}
    assert released.ran("snakemake --cores all", *files) == {
        f"reuse_{name}" for name in ("agent", "autoencoder", "classifier")
    }
    assert {path: path.read_bytes() for path in before} == before
    assert "found as" not in released.run("fastmapping networks list")


def test_its_curious_agent_is_kept_but_trained_anew(released):
    (file := released.results / "models/curious-0.safetensors").write_bytes(b"the earlier agent")
    assert released.ran(f"snakemake --cores 1 {file.relative_to(released.folder)}") == {
        "train_agent"
    }
    assert b"the earlier agent" in stored(released)


def test_its_weights_are_kept_but_not_used_when_the_settings_differ(released):
    usual = (released.folder / WEIGHTS).read_bytes()
    assert released.ran(f"snakemake --cores 1 {WEIGHTS}", *GAMMA) == {"train_agent"}
    assert usual in stored(released)


def test_snakemakes_record_of_its_settings_counts_before_its_config(released):
    saved = read_yaml(released.results / "config.yaml")
    settings = {name: saved[name] for name in ("tower", "network", "ppo")}
    settings |= {"steps": 1024, "sparsity": {"penalty": 0, "sharpness": 1, "warm_up": 1}}
    settings["ppo"]["gamma"] = 0.95
    record = released.folder / ".snakemake/metadata" / base64.b64encode(WEIGHTS.encode()).decode()
    record.parent.mkdir()
    record.write_text(json.dumps({"params": [repr("0123"), repr(json.dumps(settings))]}))
    assert released.would_run(WEIGHTS) == {"train_agent"}
    assert released.would_run(WEIGHTS, *GAMMA) == {"reuse_agent"}


@pytest.mark.parametrize("tower", [{}, {"backend": "unity", "build": "player"}], ids=str)
def test_the_first_releases_weights_are_known_to_be_todays(tower, tmp_path, monkeypatch):
    """An edit to training changes these hashes. first_release.py says what to do then."""
    monkeypatch.chdir(tmp_path)
    config = configured("smoke", papers=["fcm"], tower=tower)
    training = Build(config, ROOT / "workflow").papers["fcm"].training
    steps = [training.collecting(0), *(training.training(name, 0) for name in UNCHANGED)]
    assert {step.stored_as: step.code for step in steps if step.code not in SAME_CODE} == {}


def test_a_renamed_run_still_holds_its_networks(project):
    project.results.rename(project.results.with_name("first"))
    assert "Every stored network is in use" in project.run("fastmapping networks prune --yes")
