"""The World protocol: what it accepts, what it refuses, and how little it imports."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import toy_world

from fastmapping.errors import InputError
from fastmapping.simple_world import View
from fastmapping.world import Episodes, WorldChoice, load_world

TOY = WorldChoice(factory="toy_world:Toy")
LIGHT = """
import sys
import fastmapping.encoders.objectives, fastmapping.encoders.settings, fastmapping.names
from fastmapping.world import WorldChoice, load_world

tower = load_world(WorldChoice(factory="fastmapping.tower.built_in:Tower"))
assert not [name for name in sys.modules if name.startswith("fastmapping.tower.unity")]
choice = WorldChoice(factory="fastmapping.tower.unity.world:UnityTower", settings={"build": "b"})
unity = load_world(choice, {"unity": {"players": 3}})
assert (tower.name, unity.name, unity.games_at_once) == ("tower", "unity", 3)
assert not {"numba", "torch", "pandas", "PIL"} & sys.modules.keys()
"""


def test_reading_a_worlds_names_loads_no_heavy_library():
    subprocess.run([sys.executable, "-c", LIGHT], check=True)


def test_an_object_that_lacks_part_of_the_protocol_is_told_which(monkeypatch):
    monkeypatch.setattr(toy_world, "Toy", lambda: SimpleNamespace(name="toy", concepts=("a",)))
    with pytest.raises(InputError, match=r"toy_world:Toy lacks actions, vector, .*test_cases: see"):
        load_world(TOY)


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("name", "My_world", "small letters and hyphens"),
        ("concepts", "disc", "a tuple of names as its concepts"),
        ("vector", (), "a tuple of names as its vector"),
        ("actions", (4, 2), "mapping from each branch"),
        ("places", ("layout",), "two places"),
        ("classes", ("disc",), r"not among its classes \(square, cross\)"),
        ("places", ("layout", "disc"), "uses disc twice"),
    ],
)
def test_a_wrong_name_in_a_world_is_explained(part, value, message, monkeypatch):
    monkeypatch.setattr(toy_world.Toy, part, value)
    with pytest.raises(InputError, match=message):
        load_world(TOY)


def test_a_setting_that_the_factory_does_not_take_is_explained():
    with pytest.raises(InputError, match="could not be loaded: TypeError"):
        load_world(WorldChoice(factory="fastmapping.tower.built_in:Tower", settings={"size": 1}))


BLACK = np.zeros((84, 84, 3), np.uint8)


@pytest.mark.parametrize(
    ("view", "message"),
    [
        (lambda _: View(BLACK / 255, [], (0, 0)), "must draw uint8"),
        (lambda _: View(BLACK, []), "a number for each of"),
        (lambda _: View(BLACK, ["ring"], (0, 0)), "ring"),
        (lambda _: 1 / 0, r"the world toy failed: ZeroDivisionError.*test_world\.py"),
    ],
)
def test_a_wrong_view_is_explained(view, message, monkeypatch):
    monkeypatch.setattr(toy_world.Corridor, "view", view)
    with load_world(TOY).open_games(2) as game, pytest.raises(InputError, match=message):
        envs = Episodes(game)
        envs.begin()
        envs.observe()


def test_a_concept_that_never_appears_is_named(monkeypatch):
    monkeypatch.setattr(toy_world.Toy, "concepts", (*toy_world.SHAPES, "ring"))
    monkeypatch.setattr(toy_world.Toy, "max_steps", 5)
    with pytest.raises(InputError, match=r"with and without ring$"):
        list(load_world(TOY).test_cases(2, seed=0))
