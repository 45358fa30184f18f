"""Each fast path against the plain NumPy or scikit-learn code that it stands for."""

import numpy as np
import pytest

from fastmapping.concepts import probes, scoring
from fastmapping.concepts.fcm import learn_concept
from fastmapping.concepts.scoring import Code, score_fcm, scores_of
from fastmapping.concepts.shuffling import shuffled_rows
from fastmapping.concepts.trials import Cases, draw_trials

rng_of = np.random.default_rng


def plain_shuffles(frames, count, rng):
    return rng.permuted(np.tile(frames, (count, 1)), axis=1)


def plain_trials(cases, shots, count, protocol, rng, with_negatives):
    taught, sides = [], []
    for frames, needed in ((cases.positives, shots), (cases.negatives, shots * with_negatives)):
        shuffled = plain_shuffles(frames, count, rng)
        if protocol == "authors":
            taught.append(rng.choice(frames, (count, needed)))
            sides.append(shuffled)
        else:
            taught.append(shuffled[:, :needed])
            is_example = (shuffled[:, needed:, None] == taught[-1][:, None]).any(axis=2)
            sides.append(np.where(is_example, -1, shuffled[:, needed:]))
    size = min(side.shape[1] for side in sides)
    tested = np.stack([side[:, :size] for side in sides], axis=1)
    return *taught, np.where((tested < 0).any(axis=1, keepdims=True), -1, tested)


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5, 255, 256, 257, 1100, 70_000])
@pytest.mark.parametrize("drawn_before", [0, 1], ids=["fresh", "half a number left over"])
def test_the_shuffle_equals_numpys_and_leaves_the_same_state(length, drawn_before):
    frames, ours, numpys = 3 * np.arange(length), rng_of(length), rng_of(length)
    for rng in (ours, numpys):
        rng.integers(10, size=drawn_before, dtype=np.uint32)
    for count, width in ((1, length), (7, length // 2), (0, 1), (2, 1)):
        expected = plain_shuffles(frames, count, numpys)[:, :width]
        assert np.array_equal(shuffled_rows(frames, count, width, ours), expected)
        assert ours.bit_generator.state == numpys.bit_generator.state


def test_the_shuffle_accepts_other_generators():
    ours, numpys = (np.random.Generator(np.random.MT19937(0)) for _ in range(2))
    expected = plain_shuffles(np.arange(20), 3, numpys)[:, :5]
    assert np.array_equal(shuffled_rows(np.arange(20), 3, 5, ours), expected)


@pytest.mark.parametrize("protocol", ["held-out", "authors"])
@pytest.mark.parametrize("with_negatives", [False, True])
@pytest.mark.parametrize("positives", [20, 45, 70])
def test_trials_equal_those_of_plain_numpy(protocol, with_negatives, positives):
    frames, copies = rng_of(0).permutation(90), rng_of(1).poisson(1, 90)
    cases = Cases("c", frames[:positives], frames[positives:]).repeated(copies)
    ours, numpys = rng_of(2), rng_of(2)
    trials = draw_trials(cases, 5, 30, protocol, ours, with_negatives)
    expected = plain_trials(cases, 5, 30, protocol, numpys, with_negatives)
    found = trials.examples, trials.counterexamples, trials.tested
    assert all(map(np.array_equal, found, expected))
    assert ours.bit_generator.state == numpys.bit_generator.state


@pytest.mark.parametrize("shots", [3, 50, 600], ids=["one byte", "many bytes", "huge counts"])
def test_many_trials_at_once_equal_one_at_a_time(shots, monkeypatch):
    monkeypatch.setattr(scoring, "PATTERNS_AT_ONCE", 40)
    active = rng_of(0).random((200, 30)) < np.repeat([0.8, 0.5], 100)[:, None]
    cases = Cases("c", np.arange(100), np.arange(100, 200)).repeated(np.full(200, 7))
    trials = draw_trials(cases, shots, 9, "authors" if shots > 100 else "held-out", rng_of(0))
    scores, rng = score_fcm(Code(active), trials, 2, [12], [0.5], rng_of(1))[:, 0, 0], rng_of(1)
    for found, examples, tested in zip(scores, trials.examples, trials.tested, strict=True):
        said = learn_concept(active[examples], rng, 12).detect(active, 0.5)[tested] & (tested >= 0)
        assert found.tolist() == scores_of(said.sum(axis=1), (tested[0] >= 0).sum()).tolist()


@pytest.mark.parametrize("method", ["svm", "logistic"])
@pytest.mark.parametrize("shots", [1, 5, 50])
@pytest.mark.parametrize("density", [0, 0.05, 0.5, None])
def test_the_bare_solvers_equal_scikit_learns_estimators(method, shots, density):
    rows, present = rng_of(shots).random((6, 2 * shots, 40)), np.arange(2 * shots) < shots
    rows = rows if density is None else 1.0 * (rows < density)
    found = probes.lines_from_solver(method, rows, present)
    assert all(map(np.array_equal, found, probes.lines_from_estimator(method, rows, present)))


def test_probes_fall_back_on_the_estimators_if_the_solvers_change(monkeypatch):
    def changed(*_):
        raise TypeError("an unexpected argument")

    sides = rng_of(0).random((2, 3, 5, 8))
    expected = probes.probe_lines("svm", *sides)
    monkeypatch.setattr(probes, "lines_from_solver", changed)
    assert all(map(np.array_equal, probes.probe_lines("svm", *sides), expected))
