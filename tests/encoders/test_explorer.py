"""The explorer's reward and its foresight, on made-up views whose answer is known."""

import numpy as np
import torch
from trainers import EXPLORER, NETWORK, PPO, SPARSITY

from fastmapping.encoders import foresight, novelty
from fastmapping.encoders.networks import PAPER_SIZES, one_hot
from fastmapping.encoders.objectives.explorer import Explorer
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.training import Training
from fastmapping.tower.built_in import Tower
from fastmapping.tower.env import TowerVectorEnv

STILL, TURNING = [1, 0, 0, 0], [1, 1, 0, 0]
CLOCK, CAMERA_STILL = foresight.Clock.among(Tower.vector), 3


def explorer_in(envs, **changes):
    sections = {"network": NETWORK, "sparsity": SPARSITY, "ppo": PPO}
    sections["explorer"] = EXPLORER.model_copy(update=changes)
    files = dict.fromkeys(["weights", "stages", "curve"])
    return Explorer(Training("explorer", 0, sections, Tower(), "cpu", "", **files), envs)


def view(red):
    frame = np.full((1, 84, 84, 3), 100, np.uint8)
    frame[..., 0] = red
    return frame


def test_slow_features_find_the_slow_one_among_mixed_sources():
    rng, steps = np.random.default_rng(0), 4000
    sources = rng.normal(size=(steps, novelty.FEATURES))
    sources[:, 0] = np.sin(np.arange(steps) / 50)
    rotation = np.linalg.qr(rng.normal(size=(novelty.FEATURES,) * 2)).Q
    mixed = torch.from_numpy(5 + sources @ rotation * rng.uniform(1, 9, novelty.FEATURES)).float()
    slow = novelty.SlowFeatures(1)
    slow.observe(mixed[:-1], mixed[1:])
    slow.fit()
    found = (mixed @ slow.directions)[:, 0].numpy()
    assert abs(np.corrcoef(found, sources[:, 0])[0, 1]) > 0.99
    np.testing.assert_allclose(found.std(), 1, atol=0.01)


def test_a_place_pays_once_until_it_is_forgotten():
    def rewards(reds, restart_at=None):
        module = novelty.Novelty(view(20), slow_features=2, memory=3, radius=0.25)
        module.slow.directions[0, 0] = 1  # a place is then log(red / green)
        paid = [module(view(red), np.array([n == restart_at])) for n, red in enumerate(reds)]
        return np.concatenate(paid).tolist()

    assert rewards([21, 60, 61, 20, 120]) == [0, 1, 0, 0, 1]
    assert rewards([60, 120, 250, 20]) == [1, 1, 1, 1]
    assert rewards([60, 120, 120, 60], restart_at=1) == [1, 0, 0, 1]


def rollout_of(greys, actions):
    rollout = Rollout(1, len(actions), 84, PAPER_SIZES)
    rollout.frames[0] = torch.tensor(greys, dtype=torch.uint8)[:, None, None, None]
    rollout.choices[0], rollout.acted[0] = one_hot(torch.tensor(actions), PAPER_SIZES.actions), 1
    return rollout


def test_a_cut_is_a_new_view_that_the_agent_did_not_turn_to():
    rollout = rollout_of([50, 51, 100, 200, 50], [STILL, STILL, TURNING, STILL])
    rollout.acted[0, 3], rollout.rewards[0, 0] = 0, 1
    rollout.raw_vectors[0, 2:, CLOCK.time], rollout.rewards[0, 1] = 500, 1
    found = foresight.find_events(rollout, CLOCK, 1, CAMERA_STILL)[0].T.tolist()
    assert dict(zip(foresight.EVENTS, found, strict=True)) == {
        "cut": [0, 1, 0, 0],
        "upheaval": [0, 1, 1, 0],
        "new place": [1, 0, 0, 0],
        "more time": [0, 1, 0, 0],
    }


def test_it_is_paid_for_walking_forward_into_a_place_and_for_time_within_a_floor():
    envs = TowerVectorEnv(6)
    envs.reset(seed=0)
    explorer = explorer_in(envs, clock=0.5)
    explorer.novelty.forward = lambda *_: np.array([1.0, 1, 0, 0, 0, 0])
    after, actions = np.zeros((6, 8)), np.array([STILL, [2, 0, 0, 0], *[STILL] * 4])
    after[3:, CLOCK.time], after[4, CLOCK.floor] = 500, 1
    step = Step({"vector": 0 * after}, actions, {"vector": after, "image": None}, np.arange(6) == 5)
    assert explorer.reward(step, np.ones(6)).tolist() == [1, 0, 0, 0.5, 0, 0]


def test_it_finds_its_controls_and_its_clock_by_their_names():
    (envs := TowerVectorEnv(1)).reset(seed=0)
    explorer = explorer_in(envs)
    assert (explorer.forward_choice, explorer.camera_still, explorer.clock) == (1, 3, (6, 7))
    before, after = np.zeros((2, 2)), np.array([[5, 1], [-5, 0]])
    assert foresight.Clock.among(("time", "x")).gains(before, after).tolist() == [True, False]
    assert not foresight.Clock.among(("x", "floor")).gains(before, after).any()


def test_foresight_learns_the_discounted_time_to_an_event():
    rollout, module = rollout_of([50] * 6 + [200], [STILL] * 6), foresight.Foresight()
    rollout.codes[0, :, :7] = torch.eye(7)
    events = foresight.find_events(rollout, CLOCK, 1, CAMERA_STILL)
    optimiser = torch.optim.Adam(module.parameters(), 0.1)
    for _ in range(300):
        optimiser.zero_grad()
        module(rollout.codes[:, :-1], module.targets(rollout, events)).backward()
        optimiser.step()
    foreseen = (module.heads(rollout.codes[0, :-1]) + foresight.RARE).sigmoid()[:, 0].detach()
    np.testing.assert_allclose(foreseen, foresight.DISCOUNT ** np.arange(5, -1, -1), atol=0.02)


def test_wanderers_start_on_any_floor_but_only_after_the_warm_up():
    envs = TowerVectorEnv(40)
    envs.reset(seed=0)
    explorer = explorer_in(envs, wanderers=0.25)

    def floors_after_restart(share_done):
        explorer.before_rollout(share_done)
        envs.ended[:] = True
        return envs.step(np.zeros((40, 4), int))[-1]["floor"]

    assert not floors_after_restart(0.1).any()
    floors = floors_after_restart(0.9)
    assert len(set(floors[:10])) > 3
    assert not floors[10:].any()
