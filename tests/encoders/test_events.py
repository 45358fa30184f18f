"""The events that the explorer finds, and its memory of them, against plain definitions."""

import numpy as np
import pytest
import torch

from fastmapping.encoders.events import NOTHING, RESTART, VANISHING, EventFinder, vanished
from fastmapping.encoders.memory import Memory, next_events
from fastmapping.encoders.networks import Sizes
from fastmapping.encoders.rollout import Rollout, Step

GAMES, SIZES = 100, Sizes(2, (2,))


def step_with(changes, restarted=False, before=None):
    blank = np.zeros((len(changes), 8, 8, 3), np.uint8)
    first = {"vector": np.zeros_like(changes), "image": blank if before is None else before}
    return Step(first, None, {"vector": changes, "image": blank}, np.full(len(changes), restarted))


def test_an_event_is_a_change_among_the_rarest_three_percent_in_any_units():
    changes = np.random.default_rng(0).normal(-700, 50, (100, GAMES, 1))
    finder = EventFinder(GAMES, 1, vanishing=True)
    assert (np.array([finder(step_with(each)) for each in changes]) == NOTHING).all()
    finder.refit()
    found = np.array([finder(step_with(each)) for each in changes]).ravel()
    assert found[changes.argsort(None)].tolist() == [3] * 300 + [NOTHING] * 9400 + [2] * 300


@pytest.mark.parametrize("vanishing", [True, False])
def test_the_rarest_change_names_an_event_and_a_restart_is_none(vanishing):
    finder, usual = EventFinder(GAMES, 2, vanishing), np.tile([-5.0, 0], (GAMES, 1))
    finder(step_with(usual))
    assert (finder(step_with(usual + 1000, restarted=True)) == RESTART).all()
    finder.refit()
    changes, views = usual.copy(), np.zeros((GAMES, 8, 8, 3), np.uint8)
    changes[:3, 0], changes[2, 1], views[[0, 3]] = 9, 1, 200
    found = finder(step_with(changes, before=views))
    assert found[:4].tolist() == [2, 2, 3, VANISHING if vanishing else NOTHING]
    assert (found[4:] == NOTHING).all()


def test_what_vanished_equals_its_definition():
    before, after = np.random.default_rng(0).integers(256, size=(2, 5, 12, 12, 3), dtype="u1")
    middle = before[:, 3:9, 3:9].reshape(5, -1, 1, 3).astype(int) // 16
    distances = abs(middle - after.reshape(5, 1, -1, 3) // 16).max(-1).min(-1)
    np.testing.assert_allclose(vanished(before, after), (distances > 1).mean(1), rtol=1e-6)
    assert not vanished(before, np.roll(before, 5, axis=2)).any()


def test_each_step_gets_the_next_event_within_the_horizon():
    events = np.random.default_rng(0).choice([RESTART, 0, 1, 2], (9, 60), p=[0.05, 0.8, 0.1, 0.05])
    coming, waits = next_events(events, horizon=4)
    for game, step in np.ndindex(events.shape):
        ahead = events[game, step : step + 4]
        assert coming[game, step] == next((each for each in ahead if each), NOTHING)
        assert not ahead.any() or waits[game, step] == ahead.nonzero()[0][0]


def remember(events, capacity, horizon, steps=8):
    """Every field of a step holds the step's number."""
    memory, rollout = Memory(capacity, horizon, 1, 2, SIZES), Rollout(1, steps, 2, SIZES)
    for first in range(0, len(events), steps):
        numbers = first + torch.arange(steps + 1)
        rollout.frames[0], rollout.vectors[0] = numbers[:, None, None, None] % 256, numbers[:, None]
        rollout.choices[0] = numbers[:-1, None]
        memory.add(rollout, np.array([events[first : first + steps]]))
    recalled = memory.recall(20 * capacity, torch.Generator().manual_seed(0))
    numbers = recalled.vectors[:, 0].long()
    assert torch.equal(recalled.frames[:, 0, 0, 0].long(), numbers % 256)
    assert torch.equal(recalled.choices[:, 0].long(), numbers)
    return dict(zip(numbers.tolist(), recalled.events.tolist(), strict=True))


@pytest.mark.parametrize("steps", [2, 4, 8])
def test_the_memory_labels_steps_across_rollouts_and_drops_those_before_a_restart(steps):
    events = [NOTHING] * 32
    events[9], events[17] = 2, RESTART
    kept = remember(events, capacity=100, horizon=4, steps=steps)
    assert {step: kind for step, kind in kept.items() if kind} == dict.fromkeys(range(6, 10), 2)
    assert {0, 4, 12, 20} <= kept.keys()
    assert not kept.keys() & range(14, 18)


def test_a_full_memory_keeps_old_rare_events_and_forgets_old_common_ones():
    kept = remember([3] * 8 + [2] * 992, capacity=40, horizon=8)
    assert kept == dict.fromkeys(range(8), 3) | dict.fromkeys(range(960, 992), 2)
