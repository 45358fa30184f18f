"""The real obstacle-tower-env against a stand-in player. No Unity build is run."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import yaml
from image_folders import fill_folders
from processes import assert_all_end, wait_until
from project import ROOT, configured
from trainers import PPO, interrupt, outputs, train

from fastmapping.encoders import episodes
from fastmapping.encoders import settings as encoders
from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import TowerSettings, UnitySettings
from fastmapping.tower.vocabulary import CONCEPTS
from fastmapping.world import WorldChoice, load_world

PYTHON = ROOT / ".venv-unity/bin/python"
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="run `make unity`")
FORWARD = np.array([[1, 2, 1, 0]])
PROBE = """
import json, sys
from pydantic import validate_call
from fastmapping.tower.unity.world import probe_player
validate_call(probe_player)(**json.loads(sys.argv[1]))
"""


class StandIn:
    def __init__(self, folder):
        # ML-Agents' own launcher would mangle this path.
        self.file, build = folder / "stand-in.json", folder / "tower [4.1].app.x86_64"
        command = shlex.join([str(PYTHON), str(ROOT / "tests/support/stand_in_player.py")])
        build.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        build.chmod(0o755)
        self.tower = TowerSettings(
            backend="unity", build=str(build), frame_size=84, light_by="room", dense_reward=True
        )
        self.unity = UnitySettings(python=str(PYTHON), players=2)
        self.set()

    def set(self, **settings):
        self.file.write_text(json.dumps(settings))

    def open(self, count=1, **changes):
        return load_world(self.world(), self.machine(**changes)).open_games(count)

    def world(self):
        settings = {"build": self.tower.build, "dense_reward": True}
        return WorldChoice(factory="fastmapping.tower.unity.world:UnityTower", settings=settings)

    def machine(self, **changes):
        return {"unity": self.unity.model_dump() | changes}

    def started(self):
        """The player's id, its worker's id and the port, for each start."""
        log = self.file.with_suffix(".started")
        lines = log.read_text().splitlines() if log.exists() else []
        return [[*map(int, line.split())] for line in lines]


@pytest.fixture
def player(tmp_path, monkeypatch):
    stand_in = StandIn(tmp_path)
    monkeypatch.setenv("STAND_IN", str(stand_in.file))
    monkeypatch.setenv("DISPLAY", ":unused")
    yield stand_in
    assert_all_end([pid for *pids, _ in stand_in.started() for pid in pids])


def started_envs(game):
    envs = TowerVectorEnv(game.count, game=game)
    envs.reset(seed=0)
    return envs


def test_actions_arrive_and_observations_return_until_the_episode_ends(player):
    player.set(size=168, length=6)
    with player.open(2) as game:
        envs = TowerVectorEnv(2, game=game)
        _, truth = envs.reset(seed=0, options={"floor": 3})
        assert envs.single_observation_space["image"].shape == (168, 168, 3)
        actions = np.array([[1, 2, 1, 0], [2, 0, 0, 1]])
        for step in range(1, 7):
            seen, rewards, ended, _, _ = envs.step(actions)
            assert ended.tolist() == [step == 6] * 2
            assert seen["vector"][0].tolist() == [
                *np.eye(6)[step % 3],
                3000 - 5 * step,
                3 + step // 5,
            ]
        np.testing.assert_allclose(rewards, [0.1, 0])
        assert (seen["image"][:, 0, :4, 0] == actions).all()
        assert [int.from_bytes(f[1, 0], "little") for f in seen["image"]] == truth["tower"].tolist()
        assert envs.step(actions)[0]["vector"][:, -2:].tolist() == [[3000, 0]] * 2


@pytest.mark.parametrize("floor", [19, 18])
def test_the_tower_ends_after_twenty_floors_as_the_built_in_one_does(player, floor):
    player.set(length=100)
    with player.open() as game:
        envs = TowerVectorEnv(1, game=game)
        envs.reset(seed=0, options={"floor": floor})
        played = [envs.step(FORWARD) for _ in range(5 * (20 - floor))]
    assert [ended[0] for _, _, ended, *_ in played] == [False] * (len(played) - 1) + [True]
    assert all(seen in envs.observation_space for seen, *_ in played)


@pytest.mark.parametrize(
    ("build", "program"),
    [
        ("obstacletower.app", "obstacletower.app/Contents/MacOS/obstacletower"),
        ("renamed.app", "renamed.app/Contents/MacOS/ObstacleTower"),
        ("obstacletower", "obstacletower.x86_64"),
    ],
)
def test_a_build_may_be_named_as_for_unitys_own_package(player, tmp_path, build, program):
    (program := tmp_path / program).parent.mkdir(parents=True, exist_ok=True)
    (program.parent / ".DS_Store").touch()
    Path(player.tower.build).rename(program)
    player.tower = player.tower.model_copy(update={"build": str(tmp_path / build)})
    with player.open() as game:
        assert game.frame_size == 84
    program.chmod(0o644)
    with pytest.raises(InputError, match=f"chmod .*{program.name}$"), player.open():
        pass


def test_each_worker_listens_on_its_own_port_of_loopback_alone(player):
    with player.open(2):
        for _, worker, port in player.started():
            sockets = psutil.Process(worker).net_connections()
            (address,) = [each.laddr for each in sockets if each.status == "LISTEN"]
            assert (address.ip.removeprefix("::ffff:"), address.port) == ("127.0.0.1", port)
    assert len({port for *_, port in player.started()}) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "exited with status 3"), ("hang", "did not answer"), ("worker", "worker died")],
)
def test_a_lost_player_is_replaced_and_its_episode_is_cut_short(player, fault, cause, capsys):
    player.set(fault=fault, at=None if fault == "worker" else 2)
    with player.open() as game:
        envs = started_envs(game)
        envs.step(FORWARD)
        if fault == "worker":
            os.kill(player.started()[0][1], signal.SIGKILL)
        game.players[0].channel.settimeout(1 if fault == "hang" else 60)
        _, reward, ended, cut_short, _ = envs.step(FORWARD)
        assert (reward[0], ended[0], cut_short[0]) == (0, False, True)
        assert_all_end(player.started()[0][:2])
        assert [envs.step(FORWARD)[0]["vector"][0, -2] for _ in range(3)] == [3000, 2995, 2990]
    assert cause in capsys.readouterr().err


def test_a_player_that_keeps_dying_is_an_error(player):
    player.set(fault="crash", at=1, always=True)
    with player.open() as game, pytest.raises(InputError, match=r"5 times in a row.*status 3"):
        envs = started_envs(game)
        for _ in range(20):
            envs.step(FORWARD)


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({"fault": "crash", "at": "launch"}, {}, "did not start: it exited with status 3"),
        ({"fault": "hang", "at": "launch"}, {"timeout": 3}, "did not answer within 3 s"),
        ({"version": "2.2"}, {}, r"it is version 2\.2, and Unity's package accepts only 4\.1"),
        ({"version": "4.0"}, {}, r"it is version 4\.0, and"),
        ({"size": 100}, {}, r"frames are \(100, 100, 3\)"),
        ({}, {"python": "missing/python"}, "no missing/python: run `make unity`"),
        ({}, {"python": sys.executable}, "lacks Unity's package"),
    ],
)
def test_a_player_that_cannot_start_says_why(player, settings, changes, message):
    player.set(**settings)
    with pytest.raises(InputError, match=message), player.open(**changes):
        pass


def test_a_missing_build_or_display_is_named_before_anything_starts(player, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    for spoil, message in (
        (lambda _: None, "needs a display"),
        (lambda build: os.chmod(build, 0o644), "chmod"),  # noqa: PTH101
        (os.remove, "there is no file"),
    ):
        spoil(player.tower.build)
        with pytest.raises(InputError, match=message), player.open():
            pass
    assert not player.started()
    with pytest.raises(ValueError, match=r"needs tower\.build"):
        TowerSettings(**player.tower.model_dump() | {"build": None})


def test_a_hung_player_ends_when_its_job_is_killed(player, tmp_path):
    player.set(fault="hang", at="launch")
    arguments = {"world": player.world().model_dump(), "machine": player.machine()}
    arguments["player"] = str(tmp_path / "player.json")
    with subprocess.Popen([sys.executable, "-c", PROBE, json.dumps(arguments)]) as job:
        wait_until(player.started)
        job.kill()
    assert_all_end(player.started()[0][:2])


def test_training_goes_through_a_crash_and_an_interruption(player, tmp_path, monkeypatch, capsys):
    player.set(size=168, fault="crash", at=3)
    sections = {"ppo": PPO.model_copy(update={"worlds": 2, "patience": 100})}
    weights, curve, _ = outputs(tmp_path)

    def run():
        train(tmp_path, "rewarded", sections, 0, player.world(), steps=96, machine=player.machine())

    interrupt(run, monkeypatch)
    run()
    printed = capsys.readouterr().err
    assert "Restarting player" in printed
    assert "Going on from" in printed
    assert load_network(weights).encoder.frame_size == 168
    table = pd.read_csv(curve)
    assert (table.steps.max(), table.top_floor.max()) == (96, 2)


def test_a_test_episode_whose_player_is_lost_is_played_again(player, tmp_path):
    player.set(fault="crash", at=3)
    file = tmp_path / "episodes.csv"
    test_run = encoders.TestRunSettings(episodes=3, frames=200, seed=0)
    episodes.run_random_policy(0, player.world(), test_run, file, player.machine())
    table = pd.read_csv(file)
    assert len(player.started()) == 3
    assert table.top_floor.tolist() == [2, 2, 2]
    assert table.tower.is_unique
    assert table.tower.between(90_000, 99_998).all()


def test_the_workflow_runs_in_unity_and_says_so(player, project, tmp_path):
    built_in = (project.results / "models/curious-0.safetensors").read_bytes()
    for folder in ("figures", "tables/published"):
        shutil.rmtree(project.results / folder, ignore_errors=True)
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 55))
    settings = {
        "papers": ["fcm"],
        "tower": {"backend": "unity", "build": player.tower.build, "frame_size": 168},
        "unity": player.unity.model_dump() | {"images": str(tmp_path / "images")},
        "agent_steps": {"curious": 64, "explorer": 0, "rewarded": 64, "rewarded_curious": 0},
        "ppo": {"worlds": 2},
        "collect": {"frames": 100},
        "variants": dict.fromkeys(["autoencoder-sparse", "explorer-floor-light"]),
        "test_run": {"episodes": 4},
    }
    settings["unity"]["launcher"] = "env DISPLAY=:unused"
    (project.folder / "mine.yaml").write_text(yaml.safe_dump(settings))
    alone = {"DISPLAY": "", "FASTMAPPING_DATA": str(tmp_path / "empty")}
    project.run("snakemake --cores all --configfile mine.yaml", **alone)

    assert set(pd.read_csv(project.results / "concepts.csv").source) == {"unity"}
    assert set(pd.read_csv(project.results / "claims.csv").source) == {"published", "unity"}
    assert yaml.safe_load(project.read("results/smoke/config.yaml"))["tower"]["frame_size"] == 84
    page = project.read("results/smoke/report.html")
    assert "<b>Unity</b>" in page
    assert "No number here comes from running Unity" not in page
    assert not list(project.results.glob("figures/*tower*"))

    assert (project.results / "models/curious-0.safetensors").read_bytes() != built_in
    assert not [rule for rule in project.would_run() if rule.startswith(("train_", "collect_"))]
    project.edit("src/fastmapping/tower/unity/player.py", "SIGKILL", "SIGTERM")
    project.edit("mine.yaml", "timeout: 120", "timeout: 500")
    would_run = project.would_run("--configfile", "mine.yaml", **alone)
    assert would_run == {"save_config", "write_part", "write_report", "write_manifest"}
    first, second = (tmp_path / f"images/{name}/0.png" for name in ("key", "orb"))
    first.write_bytes(second.read_bytes())
    would_run = project.would_run("--configfile", "mine.yaml", **alone)
    assert "import_test_set" in would_run
    assert "train_agent" not in would_run

    project.edit("mine.yaml", ".x86_64", ".misspelt")
    failure = project.run("snakemake --cores all --configfile mine.yaml", fails=True, **alone)
    assert "there is no file" in failure and "failed" not in failure
    assert (project.results / "models/curious-0.safetensors").exists()


def test_the_spelling_of_a_setting_makes_no_other_run():
    def tower(**changes):
        return configured(tower={"backend": "unity", **changes}).tower

    plain = tower(build="a/b", frame_size=168)
    assert tower(build="./a//b", frame_size="168") == plain
    assert tower(build=str(Path.cwd() / "a/b"), frame_size=168) == plain
