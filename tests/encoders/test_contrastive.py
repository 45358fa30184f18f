"""The contrastive control's pairs, their changes, and its loss."""

from types import SimpleNamespace

import numpy as np
import torch
from scipy.spatial.distance import cosine
from trainers import noise

from fastmapping.encoders.augment import augment
from fastmapping.encoders.objectives.contrastive import RecentFrames, partner_loss


def test_the_loss_equals_its_definition():
    rows = np.random.default_rng(0).normal(size=(6, 4))
    odds = np.exp([[(1 - cosine(a, b)) / 0.3 for b in rows] for a in rows])
    expected = np.mean([-np.log(odds[n, n - 3] / (odds[n].sum() - odds[n, n])) for n in range(6)])
    np.testing.assert_allclose(partner_loss(torch.from_numpy(rows), 0.3), expected)


def test_a_pair_is_recent_close_in_time_and_from_one_episode():
    playback = SimpleNamespace(game=SimpleNamespace(frame_size=1), num_envs=2, now=0)
    playback.next_actions, playback.ended = None, np.zeros(2, bool)

    def step(_actions):
        """A frame's channels are its step, its game and its episode."""
        frames = [[[[playback.now, game, playback.now // 10]]] for game in range(2)]
        playback.now += 1
        playback.ended = np.full(2, playback.now % 10 == 0)
        return [{"image": frames}]

    playback.step = step
    recent = RecentFrames(playback, 25)
    recent.play_until(67)
    first, second = recent.pairs(2000, 3, np.random.default_rng(0)).reshape(2, -1, 3).astype(int)
    assert set(first[:, 0]) == set(range(42, 67))
    assert set(second[:, 0] - first[:, 0]) == {0, 1, 2, 3}
    assert (first[:, 1:] == second[:, 1:]).all()


def test_with_no_crop_and_no_jitter_a_frame_stays_as_it_is():
    assert (augment(noise(3).numpy(), 1, 0, np.random.default_rng(0)) == noise(3).numpy()).all()


def test_a_crop_is_a_square_within_its_limits():
    frames = np.zeros((200, 84, 84, 3), np.uint8)
    frames[..., 0], frames[..., 1] = np.indices((84, 84))
    spans = np.ptp(augment(frames, 0.5, 0, np.random.default_rng(0)), axis=(1, 2)).astype(int)
    assert 41 <= spans[:, 0].min() < 45 < 80 < spans[:, 0].max()
    assert abs(spans[:, 0] - spans[:, 1]).max() <= 1


def test_jitter_changes_the_hue_and_keeps_the_brightness():
    frames = np.full((100, 2, 2, 3), [150, 110, 100], np.uint8)
    colours = augment(frames, 1, 1, np.random.default_rng(0))[:, 0, 0]
    assert set(colours.argmax(1)) == {0, 1, 2}
    np.testing.assert_allclose(colours.mean(1), 120, atol=0.5)
