"""The tower inside Gymnasium's wrappers and Stable-Baselines3."""

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import check_env

import fastmapping.tower  # noqa: F401
from fastmapping.errors import InputError

PIXELS = "fastmapping/TowerPixels-v0"


def test_the_pixels_only_tower_is_the_usual_one_without_its_vector():
    check_env(gymnasium.make(PIXELS).unwrapped)
    pixels, usual = (gymnasium.make_vec(name, 2) for name in (PIXELS, "fastmapping/Tower-v0"))
    np.testing.assert_array_equal(pixels.reset(seed=3)[0], usual.reset(seed=3)[0]["image"])
    action = np.ones((2, 4), int)
    np.testing.assert_array_equal(seen := pixels.step(action)[0], usual.step(action)[0]["image"])
    assert seen in pixels.observation_space


def test_the_standard_image_wrappers_work():
    env = wrappers.ResizeObservation(gymnasium.make(PIXELS), (42, 42))
    env = wrappers.FrameStackObservation(wrappers.GrayscaleObservation(env), 4)
    env.reset(seed=0)
    seen = env.step(np.array([0, 1, 0, 0]))[0]
    assert seen.shape == (4, 42, 42)
    assert seen in env.observation_space
    assert (seen[-1] != seen[-2]).any()


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_the_starting_floor_survives_the_automatic_reset(mode):
    envs = gymnasium.make_vec(PIXELS, 2, mode, floor=7, max_episode_steps=2)
    assert envs.reset(seed=0, options={"floor": 3})[1]["floor"].tolist() == [3, 3]
    floors = [envs.step(np.zeros((2, 4), int))[4]["floor"][0] for _ in range(7)]
    assert floors == [3, 3, 7, 7, 7, 7, 7]
    assert envs.reset()[1]["floor"].tolist() == [7, 7]


def test_a_floor_that_does_not_exist_is_refused_at_once():
    with pytest.raises(InputError, match="floor must be 0 to 19"):
        gymnasium.make(PIXELS, floor=20)


@pytest.mark.slow
def test_stable_baselines_trains_its_cnn_policy_from_any_floor():
    from stable_baselines3 import PPO

    env = gymnasium.make(PIXELS, floor=5, max_episode_steps=10)
    agent = PPO("CnnPolicy", env, n_steps=32, batch_size=32, n_epochs=1, seed=0, device="cpu")
    before = [each.clone() for each in agent.policy.parameters()]
    agent.learn(32)
    assert not any(a.equal(b) for a, b in zip(before, agent.policy.parameters(), strict=True))
    assert env.unwrapped.game.observe()[1]["floor"].tolist() == [5]
