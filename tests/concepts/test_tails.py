"""The default activity rule, and the accuracy that FCM gets with it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

from fastmapping.concepts import tails
from fastmapping.concepts.evaluate import evaluate
from fastmapping.concepts.settings import checked_readout
from fastmapping.papers.fcm.dataset import CONCEPTS, FILES
from fastmapping.papers.fcm.published import published_labels


def accuracy(code, classes, trials=30, **readout):
    positives = {str(name): np.flatnonzero(classes == name) for name in np.unique(classes)}
    table = evaluate(code, positives, checked_readout(**readout), trials, "held-out", 0)
    return table.accuracy.mean()


def dense(kinds):
    rng, classes = np.random.default_rng(0), np.arange(400) % kinds
    code = rng.normal(size=(kinds, 384))[classes] + rng.normal(size=(400, 384))
    return code + 0.5 * rng.normal(size=384), classes


def high_by_definition(values, commonest):
    """Mid-ranks from SciPy, and the best of all splits by brute force."""
    high = (rankdata(values) - 0.5) / len(values) > 1 - tails.TAIL
    splits = [values > level for level in np.unique(values)[:-1]]
    left = [values[s].var() * s.mean() + values[~s].var() * (~s).mean() for s in splits]
    if splits and min(left) < (1 - tails.TWO_STATES) * values.var():
        state = splits[np.argmin(left)]
        high |= state & (state.mean() < commonest)
    return high


@settings(derandomize=True, deadline=None)
@given(arrays(float, st.sampled_from([1, 2, 7, 23]), elements=st.sampled_from([0, 0.1, 1, 3.3, 9])))
def test_the_tails_are_those_of_the_definition_also_with_ties(values):
    high, low = tails.Tails.fit(values[:, None])(values[:, None]).T
    assert high.tolist() == high_by_definition(values, tails.COMMONEST_HIGH).tolist()
    assert low.tolist() == high_by_definition(-values, tails.COMMONEST_LOW).tolist()


@pytest.mark.parametrize(("kinds", "least"), [(10, 0.95), (2, 0.9)])
def test_a_dense_signed_code_is_read_where_the_papers_rule_is_at_chance(kinds, least):
    assert accuracy(*dense(kinds)) > least
    assert accuracy(*dense(kinds), activity="paper") < 0.55


def test_noise_is_at_chance():
    code, classes = dense(10)
    assert accuracy(code, np.random.default_rng(0).permutation(classes)) == pytest.approx(0.5, 0.04)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.7])
def test_a_sparse_code_is_read_however_common_the_concept(share):
    rng = np.random.default_rng(0)
    code, doors = rng.random((300, 40)) * (rng.random((300, 40)) < 0.1), np.arange(int(300 * share))
    code[doors, :5] = rng.uniform(1, 2, (len(doors), 5))
    assert (
        evaluate(code, {"door": doors}, checked_readout(), 30, "held-out", 0).accuracy.mean() > 0.97
    )


@pytest.mark.parametrize("method", ["fcm", "svm"])
def test_shifting_or_scaling_any_unit_changes_no_score(method):
    (code, classes), rng = dense(4), np.random.default_rng(1)
    code = np.maximum(code[:, :24], 0)
    moved = code * 10 ** rng.uniform(-3, 3, 24) + 100 * rng.normal(size=24)
    assert (
        0.6
        < accuracy(code, classes, 5, method=method)
        == accuracy(moved, classes, 5, method=method)
        < 1
    )


@pytest.mark.slow
@pytest.mark.parametrize("file", FILES.values())
def test_it_loses_little_to_the_papers_rule_on_the_authors_codes(file, authors_data):
    code, labels = np.load(authors_data / f"{file}.npy"), published_labels()
    positives = {concept: np.flatnonzero(labels[concept]) for concept in CONCEPTS}
    ours, papers = (
        evaluate(code, positives, checked_readout(activity=rule), 60, "held-out", 0).accuracy.mean()
        for rule in ("tails", "paper")
    )
    assert ours > papers - 0.015
