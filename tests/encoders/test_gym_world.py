"""Any Gymnasium environment with images and discrete actions is a world."""

import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from fastmapping.errors import InputError
from fastmapping.gym_world import GymWorld
from fastmapping.world import Episodes

EXAMPLE = Path(__file__).parents[2] / "examples/minigrid_world.py"
IMAGE, ACTIONS = spaces.Box(0, 255, (20, 30, 3), np.uint8), spaces.Discrete(3, start=-1)


class Lamp(gymnasium.Env):
    """Its whole frame is lit, at a level that its seed decides, after the highest action."""

    def __init__(self, observations=IMAGE, actions=ACTIONS):
        self.observation_space, self.action_space = observations, actions

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.level, self.is_on = self.np_random.integers(100, 256), False
        return self.seen(self.observation_space), {}

    def step(self, action):
        assert action in self.action_space
        self.is_on = np.ravel(action)[0] == 1
        return self.seen(self.observation_space), float(self.is_on), False, False, {}

    def seen(self, space):
        if isinstance(space, spaces.Dict):
            return {name: self.seen(part) for name, part in space.items()}
        return np.full(space.shape, self.level * self.is_on, np.uint8)


def lamp(*its_spaces, concepts=("light",), label=lambda env: {"light": env.is_on}):
    return GymWorld("lamp", lambda: Lamp(*its_spaces), concepts, label, max_steps=8)


@pytest.mark.parametrize(
    "observations",
    [
        IMAGE,
        spaces.Box(0, 255, (3, 20, 30), np.uint8),
        spaces.Box(0, 255, (20, 30), np.uint8),
        spaces.Box(0, 255, (200, 300, 1), np.uint8),
        spaces.Dict(rgb=IMAGE, speed=spaces.Box(0, 1, (2,))),
    ],
)
@pytest.mark.parametrize("actions", [ACTIONS, spaces.MultiDiscrete([2, 5])])
def test_each_form_of_image_and_action_gives_frames_that_match_their_labels(observations, actions):
    cases = [*lamp(observations, actions).test_cases(5, 0)]
    assert [case.present for case in cases] == [True, False] * 5
    for case in cases:
        assert case.image.shape == (84, 84, 3)
        assert (case.image.min() >= 100) if case.present else not case.image.any()


def test_games_share_no_environment_and_few_are_made():
    made = []
    world = GymWorld("lamp", lambda: made.append(1) or Lamp(), ["light"], lambda _: (), max_steps=3)
    with world.open_games(4) as games:
        (envs := Episodes(games)).begin(range(4))
        for _ in range(30):
            envs.step(np.zeros((4, 1), int))
            assert len({id(each.env) for each in games.episodes.values()}) == 4
    assert len(made) <= 5


@pytest.mark.parametrize(
    ("its_spaces", "message"),
    [
        ((spaces.Box(0, 1, (4,)),), "one image .* not a Box of float32 with shape \\(4,\\)"),
        ((spaces.Box(0, 255, (7, 7, 3), np.uint8),), "at least 16 by 16 pixels"),
        ((spaces.Dict(left=IMAGE, right=IMAGE),), "needs one image"),
        ((IMAGE, spaces.Box(-1, 1, (2,))), "needs Discrete or MultiDiscrete actions, not a Box"),
    ],
)
def test_wrong_spaces_are_named(its_spaces, message):
    with pytest.raises(InputError, match=message):
        lamp(*its_spaces)


@pytest.mark.parametrize("number", [None, (1, 2), np.inf])
def test_a_vector_must_hold_numbers(number):
    world = GymWorld("lamp", Lamp, ["light"], lambda _: (), {"speed": lambda _: number})
    with pytest.raises(InputError, match="must give a number for each"):
        next(world.test_cases(1, 0))


def test_an_environment_that_ignores_its_seed_is_refused():
    def make():
        env, noise = Lamp(), np.random.default_rng(0)
        env.seen = lambda space: noise.integers(256, size=space.shape, dtype=np.uint8)
        return env

    with pytest.raises(InputError, match="must start alike"):
        GymWorld("lamp", make, ["light"], lambda _: ())


def test_an_image_that_is_not_what_its_space_says_is_refused():
    def make():
        env = Lamp()
        env.seen = lambda space: np.zeros(space.shape)
        return env

    with pytest.raises(InputError, match="gave an image of float64, not uint8"):
        GymWorld("lamp", make, ["light"], lambda _: ())


def test_a_concept_that_never_appears_is_named():
    with pytest.raises(InputError, match=r"never had frames both with and without ghost$"):
        list(lamp(concepts=("light", "ghost")).test_cases(2, 0))


def test_minigrid_goes_on_from_a_snapshot_and_fits_in_forty_lines(capsys):
    assert len(EXAMPLE.read_text().splitlines()) <= 40
    assert EXAMPLE.read_text() in (EXAMPLE.parents[1] / "docs/add-a-world.md").read_text()
    world = runpy.run_path(str(EXAMPLE))["world"]()
    actions = np.random.default_rng(0).integers(7, size=(200, 2, 1))
    with world.open_games(2) as games, world.open_games(2) as others:
        (envs := Episodes(games)).begin([0, 1])
        for action in actions[:100]:
            envs.step(action)
        (twins := Episodes(others)).restore(envs.snapshot())
        for action in actions[100:]:
            np.testing.assert_array_equal(
                envs.step(action)[0]["image"], twins.step(action)[0]["image"]
            )
