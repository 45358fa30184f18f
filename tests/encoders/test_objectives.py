"""Every objective in a world from outside the package, and an objective from outside too."""

import json
import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from pydantic import validate_call
from toy_world import Toy
from trainers import AGENTS, FIT, PPO, interrupt, outputs, train, train_agent

from fastmapping._io.tensors import read_tensors
from fastmapping.encoders import encode, episodes, objectives
from fastmapping.encoders.collect import collect_frames
from fastmapping.encoders.registry import find_objectives
from fastmapping.encoders.testset import build_test_set
from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError
from fastmapping.world import WorldChoice

ROOT = Path(__file__).parents[2]
TOY = WorldChoice(factory="toy_world:Toy")
TEST_RUN = {"episodes": 8, "frames": 100, "seed": 0}


def job(function, **arguments):
    """Call a job as the workflow does, with JSON arguments by keyword."""
    arguments = json.loads(json.dumps(arguments, default=str))
    validate_call(function)(**arguments)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A folder with the toy world's training frames and test set."""
    folder, world = tmp_path_factory.mktemp("toy"), TOY.model_dump()
    train_agent(folder, "rewarded", world=TOY)
    collect = {"frames": 100, "frames_per_class": 10, "start_anywhere": True}
    files = {"frames": folder / "frames.npy", "labels": folder / "labels.csv"}
    job(collect_frames, agent=outputs(folder)[0], seed=0, world=world, collect=collect, **files)
    files = {"frames": folder / "test.npy", "labels": folder / "test.csv"}
    job(
        build_test_set,
        world=world,
        frames_per_concept=10,
        seed=0,
        cases=folder / "cases.csv",
        **files,
    )
    return folder


def test_every_module_in_the_folder_is_an_objective():
    for module in pkgutil.iter_modules(objectives.__path__):
        loaded = import_module(f"{objectives.__name__}.{module.name}")
        assert isinstance(loaded.OBJECTIVE, objectives.Objective)
        assert callable(loaded.train)


def test_frames_and_the_test_set_have_the_worlds_own_labels(data):
    collected, tested, cases = (pd.read_csv(data / f"{n}.csv") for n in ("labels", "test", "cases"))
    assert list(collected) == list(tested) == ["layout", "progress", *Toy.concepts]
    assert (collected[list(Toy.concepts)].sum() >= 10).all()
    assert collected.layout.max() < tested.layout.min()
    assert list(cases) == ["concept", "frame", "present"]
    assert cases.groupby(["concept", "present"]).size().tolist() == [10] * 6
    assert all(tested[case.concept][case.frame] == case.present for case in cases.itertuples())
    assert np.load(data / "test.npy").shape == (60, 84, 84, 3)


@pytest.mark.slow
@pytest.mark.parametrize("agent", AGENTS)
def test_each_agent_trains_and_plays_in_the_toy_world(agent, tmp_path):
    train_agent(tmp_path, agent, world=TOY)
    weights, curve, _ = outputs(tmp_path)
    header = read_tensors(weights)[1]
    assert (header["version"], header["vector_size"], header["action_sizes"]) == (3, 2, [4, 2])
    assert pd.read_csv(curve).steps.max() == 256
    files = {name: tmp_path / name for name in ("episodes", "encodings", "labels", "film")}
    common = {"seed": 0, "world": TOY.model_dump(), "test_run": TEST_RUN}
    job(episodes.run_agent, weights=weights, **common, **files)
    job(episodes.run_random_policy, episodes=tmp_path / "random", **common)
    played, at_random = pd.read_csv(files["episodes"]), pd.read_csv(tmp_path / "random")
    assert list(played) == ["layout", "top_floor"]
    assert played.layout.equals(at_random.layout)
    assert list(pd.read_csv(files["labels"])) == [*Toy.places, *Toy.actions, *Toy.concepts]
    assert np.load(files["encodings"]).shape == (100, 256)


@pytest.mark.slow
def test_an_agent_resumes_exactly_in_the_toy_world(tmp_path, monkeypatch):
    def run(name):
        return train_agent(tmp_path / name, "explorer", world=TOY)

    interrupt(lambda: run("broken"), monkeypatch)
    assert run("broken") == run("unbroken")


def test_the_autoencoder_trains_in_the_toy_world(data, tmp_path):
    train(tmp_path, "autoencoder", {"autoencoder": FIT}, world=TOY, frames=data / "frames.npy")
    files = {"pictures": tmp_path / "pictures", "errors": tmp_path / "errors"}
    job(encode.reconstruct_frames, weights=outputs(tmp_path)[0], frames=data / "test.npy", **files)
    assert len(pd.read_csv(files["errors"])) == 60


def test_the_classifier_learns_the_toy_worlds_concepts(data, tmp_path):
    files = {"frames": data / "frames.npy", "labels": data / "labels.csv"}
    train(tmp_path, "classifier", {"classifier": FIT}, world=TOY, **files)
    files = {"weights": outputs(tmp_path)[0], "frames": data / "test.npy"}
    job(encode.classify_frames, classes=Toy.concepts, answers=tmp_path / "answers", **files)
    truth = pd.read_csv(data / "test.csv")[list(Toy.concepts)]
    assert (pd.read_csv(tmp_path / "answers") == truth).to_numpy().mean() > 0.9


def test_an_outside_objective_trains_and_its_encoder_loads_without_it(data, tmp_path, monkeypatch):
    def run(name):
        frames = data / "frames.npy"
        return train(tmp_path / name, "jitter", {}, 0, TOY, "toy_objective", frames=frames)

    interrupt(lambda: run("broken"), monkeypatch)
    assert run("broken") == run("unbroken")
    weights, curve, stages = outputs(tmp_path / "unbroken")
    assert list(pd.read_csv(curve)) == ["presentations", "loss"]
    assert read_tensors(weights)[1]["kind"] == "Custom"
    job(encode.encode_stages, stages=stages, frames=data / "test.npy", encodings=tmp_path / "codes")
    codes = load_network(weights).encoder(torch.from_numpy(np.load(data / "test.npy")))
    np.testing.assert_array_equal(codes, np.load(tmp_path / "codes")[-1])


def test_a_module_that_is_no_objective_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"there is no train in .*toy_world"):
        train(tmp_path, "toy", {}, module="toy_world")


def examples_in(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize(
    ("page", "file"),
    [
        ("add-a-world.md", "examples/minigrid_world.py"),
        ("add-a-world.md", "tests/support/toy_world.py"),
        ("add-an-objective.md", "tests/support/toy_objective.py"),
    ],
)
def test_the_recipes_show_the_files_that_are_tested(page, file):
    assert (ROOT / file).read_text() in examples_in(page)


def test_the_agent_in_the_recipe_trains(tmp_path, monkeypatch):
    (tmp_path / "my_agent.py").write_text(examples_in("add-an-objective.md")[1])
    monkeypatch.syspath_prepend(tmp_path)
    train(tmp_path, "restless", {"ppo": PPO}, 0, TOY, "my_agent", steps=64)
    assert (pd.read_csv(outputs(tmp_path)[1]).reward > 0).all()


@pytest.mark.parametrize(
    ("example", "old", "new", "cause"),
    [
        (0, "return -torch.cosine", "return (batch.codes - 9).log().sum() #", "its loss is nan"),
        (0, "return -torch.cosine", "return (batch.codes * 0).sqrt().sum() #", "diverged"),
        (0, "    fit(training", "    (training", "wrote no network"),
        (0, "torch.randn", "F.randn", r"NameError.*mistaken\.py, line \d+"),
        (0, "epochs: int", "epochs", r"mistaken\.py, line \d+"),
        (0, '"frames"', '"frame"', "must be one of acting, frames, labels"),
        (1, "def reward(", "def rewards(", "Restless.rewards is not one of the hooks"),
        (1, "mean(axis=(1, 2, 3))", "mean()", "one number for each game"),
        (1, "np.abs(change)", "(change * np.nan)", "diverged"),
    ],
)
def test_a_mistake_in_an_objective_is_named(example, old, new, cause, data, tmp_path, monkeypatch):
    source = examples_in("add-an-objective.md")[example]
    (tmp_path / "mistaken.py").write_text(source.replace(old, new))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "mistaken", raising=False)
    sections = {"ppo": PPO} if example else {}
    given = {"steps": 64} if example else {"frames": data / "frames.npy"}
    with pytest.raises(InputError, match=cause):
        train(tmp_path, "mine", sections, 0, TOY, "mistaken", **given)


def test_an_objective_that_cannot_train_is_refused_before_any_job(tmp_path, monkeypatch):
    source = examples_in("add-an-objective.md")[1].replace("def train", "def learn")
    (tmp_path / "no_train.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="defines no train"):
        find_objectives({"mine": "no_train"})
