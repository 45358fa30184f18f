"""What the authors' released agents do, against cases worked by hand, and training in legs."""

import numpy as np
import pandas as pd
import pytest
import torch
from trainers import AGENTS, CURIOSITY, NETWORK, PPO, TOWER, noise, train_agent

from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.networks import PAPER_SIZES, Policy, initialise, one_hot
from fastmapping.encoders.payments import Payments
from fastmapping.encoders.policy_update import value_error
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.settings import DENSE, Schedule
from fastmapping.encoders.training import train_network
from fastmapping.errors import InputError

THEIRS = Schedule(steps=3200, clip=0.1, entropy_weight=0.002)
SCHEDULED = PPO.model_copy(update={"anneal": False, "schedule": THEIRS, "clip_value": True})


def test_the_clipped_value_loss_is_the_larger_of_two_errors():
    # The earlier value is 1 and the return 2, so the clipped value stays within 0.8 and 1.2.
    values, earlier = torch.tensor([1.1, 1.9, 0.5, 3.5], requires_grad=True), torch.ones(4)
    errors = value_error(values, earlier, 2 * earlier, SCHEDULED)
    assert errors.tolist() == pytest.approx([0.81, 0.64, 2.25, 2.25])
    assert torch.autograd.grad(errors.sum(), values)[0].tolist() == pytest.approx([-1.8, 0, -3, 3])
    plain = value_error(values, earlier, 2 * earlier, PPO)
    assert plain.tolist() == pytest.approx([0.81, 0.01, 2.25, 2.25])


@pytest.mark.parametrize(
    ("ppo", "update", "updates", "expected"),
    [
        (SCHEDULED, 0, 50, (6e-4, 0.2, 0.01)),
        (SCHEDULED, 25, 50, (4.5e-4, 0.175, 0.008)),  # 800 of 3,200 steps
        (SCHEDULED, 25, 999, (4.5e-4, 0.175, 0.008)),
        (SCHEDULED, 200, 999, (0, 0.1, 0.002)),
        (PPO, 25, 50, (3e-4, 0.2, 0.01)),
    ],
)
def test_the_schedules_fall_in_straight_lines(ppo, update, updates, expected):
    now = ppo.at(update, updates)
    assert (now.learning_rate, now.clip, now.entropy_weight) == pytest.approx(expected)


def module(**changes):
    curiosity = Curiosity(Policy(84, "contrast"), CURIOSITY.model_copy(update=changes))
    initialise(curiosity, torch.Generator().manual_seed(0))
    return curiosity


@pytest.mark.parametrize(("strength", "expected"), [(1, 0.64), (0.01, 0.0064), (2, 1)])
def test_the_reward_is_half_the_squared_error_of_the_next_state_clipped_at_one(strength, expected):
    curiosity = module(strength=strength)
    for parameter in curiosity.parameters():
        parameter.data.zero_()
    curiosity.predict_state[-1].bias.data[:] = 0.1  # every state is 0, in each of 128 features
    choices = one_hot(torch.zeros(1, 1, 4, dtype=int), PAPER_SIZES.actions)
    loss, reward = curiosity(noise(2)[None], torch.ones(1, 2, 8), choices)
    assert reward.item() == pytest.approx(expected)
    assert loss.item() == pytest.approx(10 * (0.8 * np.log(54) + 0.2 * 0.64))


def rewards_of(curiosity, rollout):
    idle = torch.optim.SGD(curiosity.parameters(), 0)
    return curiosity.learn(rollout, idle, 32, torch.Generator().manual_seed(0))


@pytest.mark.parametrize("vector", ["raw", "normalised", "none"])
@pytest.mark.parametrize(("games", "steps"), [(3, 4), (1, 48), (2, 20)])
def test_each_step_is_paid_for_its_own_frames_and_the_chosen_vector(vector, games, steps):
    rollout, generator = Rollout(games, steps, 84, PAPER_SIZES), torch.Generator().manual_seed(0)
    rollout.frames[:] = noise(games * (steps + 1)).unflatten(0, (games, -1))
    for each in (rollout.raw_vectors, rollout.vectors, rollout.choices):
        each.normal_(generator=generator)
    rollout.acted[:] = 1
    curiosity = module(vector=vector, strength=1e-3)
    read = {"raw": rollout.raw_vectors, "normalised": rollout.vectors, "none": None}[vector]
    expected = curiosity(rollout.frames, read, rollout.choices)[1]
    torch.testing.assert_close(rewards_of(curiosity, rollout), expected)


def test_the_constant_control_pays_the_same_for_every_step_that_was_taken():
    rollout = Rollout(1, 3, 84, PAPER_SIZES)
    rollout.acted[0] = torch.tensor([1, 0, 1])
    assert rewards_of(module(reward="constant", strength=0.25), rollout).tolist() == [
        [0.25, 0, 0.25]
    ]


def test_payments_go_to_the_last_number_that_rose_or_else_by_the_games_reward():
    payments, after = (
        Payments(("time", "floor")),
        np.array([[-1, 0], [-1, 0], [5, 0], [9, 1], [9, 1]]),
    )
    step = Step({"vector": 0 * after}, None, {"vector": after}, None)
    payments.note(step, np.array([0, 0.1, 0, 1, 0]))
    figures = payments.settle(
        torch.tensor([[1.0, 2, 3, 4, 9]]).T, torch.tensor([[1, 1, 1, 1, 0]]).T
    )
    kinds = "quiet", "rewarded", "time", "floor"
    assert [figures[f"share {kind}"] for kind in kinds] == [0.25] * 4
    assert [figures[f"paid {kind}"] for kind in kinds] == [0.25, 0.5, 0.75, 1]


def leg(folder, steps, earlier=None, ppo=SCHEDULED):
    sections = {"network": NETWORK, "sparsity": DENSE, "ppo": ppo} | AGENTS["curious"]
    sections = {name: section.model_dump() for name, section in sections.items()}
    files = {name: folder / name for name in ("weights", "curve", "leg")}
    objective = "fastmapping.encoders.objectives.curious"
    more = {"stages": None, "steps": steps, "earlier_leg": earlier}
    train_network(objective, "curious", 0, sections, TOWER, **files, **more)
    return files


@pytest.mark.slow
def test_going_on_in_another_folder_gives_the_weights_of_an_unbroken_run(tmp_path):
    unbroken = train_agent(tmp_path / "whole", "curious", ppo=SCHEDULED, sparsity=DENSE)[0]
    carried = leg(tmp_path / "first", 96)["leg"].rename(tmp_path / "carried")
    second = leg(tmp_path / "second", 256, carried)
    assert second["weights"].read_bytes() == unbroken
    curves = map(pd.read_csv, (second["curve"], tmp_path / "whole/curve.csv"))
    pd.testing.assert_frame_equal(*curves)
    assert leg(tmp_path / "no more", 256, second["leg"])["weights"].read_bytes() == unbroken

    with pytest.raises(InputError, match=r"trained with ppo.gamma 0.99, and cannot go on with 0.5"):
        leg(tmp_path / "changed", 256, carried, SCHEDULED.model_copy(update={"gamma": 0.5}))
    with pytest.raises(InputError, match="is not the end of a leg"):
        leg(tmp_path / "wrong", 256, second["weights"])
