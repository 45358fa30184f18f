"""FCM against a brute-force oracle in exact fractions, and the trials that evaluate it."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn import metrics
from sklearn.svm import SVC

from fastmapping.concepts.fcm import active_units, learn_concept
from fastmapping.concepts.scoring import Code, score_fcm, score_svm
from fastmapping.concepts.trials import Cases, draw_trials
from fastmapping.errors import InputError

rng_of = np.random.default_rng
repeatable = settings(max_examples=200, deadline=None, derandomize=True)
problems = given(
    seed=st.integers(0, 2**32),
    units=st.integers(1, 12),
    density=st.sampled_from([0, 0.1, 0.3, 0.6, 0.95, 1]),
    shots=st.sampled_from([1, 2, 3, 5, 20, 64, 65, 130]),
    order=st.integers(1, 3),
    pairs=st.integers(1, 20),
)


def patterns_in(row, order):
    return set(combinations([unit for unit, on in enumerate(row) if on], order))


def oracle_counts(examples, order):
    return Counter(pattern for row in examples for pattern in patterns_in(row, order))


def oracle_evidence(chosen, counts, row, order):
    total = sum(counts[pattern] for pattern in chosen)
    return sum(
        Fraction(counts[pattern], total) for pattern in patterns_in(row, order) & set(chosen)
    )


def sklearn_scores(present, said):
    options = {"average": "binary", "zero_division": np.nan}
    prf = metrics.precision_recall_fscore_support(present, said, **options)
    return [metrics.accuracy_score(present, said), *prf[:3]]


@repeatable
@problems
def test_learning_and_detection_equal_the_oracle(seed, units, density, shots, order, pairs):
    rng = rng_of(seed)
    examples, new = rng.random((shots, units)) < density, rng.random((10, units)) < 0.6
    concept, counts = learn_concept(examples, rng, pairs, order), oracle_counts(examples, order)
    chosen = [tuple(pattern) for pattern in concept.patterns.tolist()]

    assert len(set(chosen)) == len(chosen)
    assert concept.counts.tolist() == [counts[pattern] for pattern in chosen]
    assert concept.counts.tolist() == sorted(counts.values(), reverse=True)[:pairs]
    evidence = [oracle_evidence(chosen, counts, row, order) for row in new]
    assert concept.evidence(new).tolist() == [float(each) for each in evidence]
    for k in range(21):
        assert concept.detect(new, k / 20).tolist() == [e >= Fraction(k, 20) for e in evidence]


@pytest.mark.slow
@settings(repeatable, max_examples=60)
@problems
def test_the_sweep_kernel_equals_the_oracle(seed, units, density, shots, order, pairs):
    active = rng_of(seed).random((300, units)) < density
    trials = draw_trials(
        Cases("c", np.arange(140), np.arange(140, 300)), shots, 1, "held-out", rng_of(seed)
    )
    sizes, thresholds = sorted({1, pairs}), [Fraction(0), Fraction(1, 5), Fraction(1)]
    scores = score_fcm(
        Code(active), trials, order, sizes, [float(t) for t in thresholds], rng_of(1)
    )[0]

    examples, tested = active[trials.examples[0]], active[trials.tested[0].ravel()]
    ranked = [tuple(p) for p in learn_concept(examples, rng_of(1), pairs, order).patterns.tolist()]
    counts, present = oracle_counts(examples, order), np.repeat([True, False], 140 - shots)
    for by_threshold, size in zip(scores, sizes, strict=True):
        evidence = [oracle_evidence(ranked[:size], counts, row, order) for row in tested]
        for found, threshold in zip(by_threshold, thresholds, strict=True):
            assert found == pytest.approx(
                sklearn_scores(present, [e >= threshold for e in evidence]), nan_ok=True
            )


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("silent_rows", [0, 1], ids=["drawn", "searched"])
def test_every_tie_is_as_likely_as_any_other(order, silent_rows):
    examples, rng = np.vstack([np.ones((2, 8)), np.zeros((silent_rows, 8))]), rng_of(0)
    firsts = Counter(tuple(learn_concept(examples, rng, 2, order).patterns[0]) for _ in range(3000))
    assert set(firsts) == set(combinations(range(8), order))
    assert chisquare(list(firsts.values())).pvalue > 0.001


def test_activity_is_size_above_the_size_of_the_mean():
    encodings = np.array([[3.0, -3.0, 1.0], [0.0, 0.5, 1.0], [-3.0, 1.0, 1.0]])  # means 0, -0.5, 1
    assert active_units(encodings).tolist() == [[1, 1, 0], [0, 0, 0], [1, 1, 0]]
    assert active_units(encodings, 0.75).tolist() == [[1, 1, 1], [0, 0, 1], [1, 1, 1]]


def test_activations_are_not_taken_for_active_units():
    with pytest.raises(InputError, match="active_units"):
        learn_concept(rng_of(0).random((5, 8)), rng_of(0))
    with pytest.raises(InputError, match="active_units"):
        learn_concept(np.ones((5, 8)), rng_of(0)).detect(rng_of(0).random((5, 8)))


@pytest.mark.parametrize(
    "copies", [np.ones(70, int), rng_of(0).poisson(1, 70)], ids=["plain", "bootstrap"]
)
def test_held_out_trials_are_balanced_and_never_test_an_example(copies):
    cases = Cases("c", np.arange(30), np.arange(30, 70)).repeated(copies)
    trials = draw_trials(cases, 5, 50, "held-out", rng_of(0), with_negatives=True)
    for examples, against, (positives, negatives) in zip(
        trials.examples, trials.counterexamples, trials.tested, strict=True
    ):
        assert ((positives >= 0) == (negatives >= 0)).all()
        assert set(positives) - {-1} <= set(cases.positives) - set(examples)
        assert set(negatives) - {-1} <= set(cases.negatives) - set(against)
    assert trials.tested_a_side.min() > 5


def test_the_authors_draw_with_replacement_and_test_every_positive():
    trials = draw_trials(Cases("c", np.arange(10), np.arange(10, 50)), 5, 50, "authors", rng_of(0))
    assert any(len(set(examples)) < 5 for examples in trials.examples)
    assert (np.sort(trials.tested[:, 0]) == np.arange(10)).all()
    assert set(trials.tested[:, 1].ravel()) == set(range(10, 50))


def test_svm_scores_equal_scikit_learns_predictions():
    active = rng_of(0).random((80, 30)) < np.repeat([0.6, 0.4], 40)[:, None]
    trials = draw_trials(
        Cases("c", np.arange(40), np.arange(40, 80)), 5, 4, "held-out", rng_of(0), True
    )
    for n, found in enumerate(score_svm(Code(active), trials)):
        taught = np.concatenate([trials.examples[n], trials.counterexamples[n]])
        tested = trials.tested[n].ravel()
        said = SVC(kernel="linear").fit(active[taught], taught < 40).predict(active[tested])
        assert found == pytest.approx(sklearn_scores(tested < 40, said))
