"""The controls that learn nothing, and the full probe that every code also gets."""

import numpy as np
import pytest
from trainers import NETWORK, noise

from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.otherwise import probe_answers
from fastmapping.concepts.trials import Cases
from fastmapping.encoders.controls import colour_histograms, encode_control


def test_the_histogram_holds_the_root_of_each_colours_count():
    frame = np.zeros((1, 5, 5, 3), np.uint8)
    frame[0, :3, :3] = 255, 52, 51  # levels 4, 1 and 0 of five
    (code,) = colour_histograms(frame)
    assert {unit: code[unit] for unit in code.nonzero()[0]} == {0: 4, 4 * 25 + 5: 3}


def test_random_features_are_as_sparse_as_the_code_that_they_are_matched_to(tmp_path):
    frames, matched, made = (tmp_path / f"{name}.npy" for name in ("frames", "matched", "made"))
    np.save(frames, noise(100))
    np.save(matched, 1.0 * (np.random.default_rng(0).random((100, 256)) < 0.1))
    encode_control("random-features", 0, NETWORK, frames, made, matched)
    assert active_units(np.load(made)).mean(axis=0) == pytest.approx(0.1, abs=0.011)


def test_the_probe_reads_a_concept_but_gains_nothing_from_knowing_a_group():
    rng, groups = np.random.default_rng(0), np.arange(400) // 10
    task, present = Cases("door", np.arange(200), np.arange(200, 400)), np.arange(400) < 200
    telling = rng.normal(size=(400, 8)) + 2 * present[:, None]
    assert probe_answers(telling, task, groups).mean() > 0.97
    # Each group has one label, so a probe that had seen a frame's group would always be right.
    assert probe_answers(np.eye(40)[groups], task, groups).mean() < 0.7
