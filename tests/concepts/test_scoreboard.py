"""The scores and intervals of `concepts compare`, and cuts that are set by false alarms."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from fastmapping import FastConceptMapper
from fastmapping.concepts.scoreboard import Design, Scorer, mean_of
from fastmapping.concepts.settings import checked_readout

CENTRES = np.random.default_rng(0).normal(size=(4, 48))
METHODS = ["fcm", "prototype", "neighbours", "svm", "logistic"]


def sample(rng, each, signal=0.6):
    kinds = np.arange(4 * each) % 4
    # Some rows are far more typical than others, as real ones are.
    strength = signal * rng.uniform(0, 2, (len(kinds), 1))
    values = strength * CENTRES[kinds] + rng.normal(size=(len(kinds), 48))
    return values, {str(kind): np.flatnonzero(kinds == kind) for kind in range(4)}


def scored(values, labels, method, design):
    scorer = Scorer(values, checked_readout(method=method), design)
    return [scorer.result(panel, 5) for panel in design.panels(labels, len(values), 5)]


@pytest.mark.parametrize("method", METHODS)
def test_the_scores_are_scikit_learns_and_leave_out_the_examples(method):
    (values, labels), design = sample(np.random.default_rng(1), 30), Design(6, 0)
    scorer = Scorer(values, checked_readout(method=method), design)
    panel, expected = design.panels(labels, len(values), 5)[0], []
    rows = panel.rows
    for trial in scorer.trials(panel, 5):
        tested = ~np.isnan(trial.evidence)
        assert not set(trial.examples) & set(rows[tested])
        truth, evidence = np.isin(rows, labels["0"])[tested], trial.evidence[tested]
        said = evidence > trial.cut
        expected.append([balanced_accuracy_score(truth, said), roc_auc_score(truth, evidence)])
    np.testing.assert_allclose(scorer.result(panel, 5).scores[:2], np.mean(expected, axis=0))


def test_every_read_out_learns_from_the_same_examples():
    (values, labels), design = sample(np.random.default_rng(1), 30), Design(3, 0)
    panel = design.panels(labels, len(values), 5)[0]
    scorers = (Scorer(values, checked_readout(method=method), design) for method in METHODS)
    draws = {tuple(tuple(trial.examples) for trial in each.trials(panel, 5)) for each in scorers}
    assert len(draws) == 1


@pytest.mark.slow
@pytest.mark.parametrize(("method", "each"), [("fcm", 15), ("prototype", 15), ("logistic", 60)])
def test_the_interval_covers_the_mean_over_new_samples_and_is_not_needlessly_wide(method, each):
    rng = np.random.default_rng(2)
    runs = [scored(*sample(rng, each), method, Design(10, seed)) for seed in range(60)]
    for chosen in (slice(1), slice(None)):
        found = np.array([[*mean_of(run[chosen], 10).values()][:3] for run in runs])
        accuracy, low, high = found.T
        assert ((low <= accuracy.mean()) & (accuracy.mean() <= high)).mean() >= 0.93
        assert (high - low).mean() < 2.2 * (2 * 1.96 * accuracy.std())


def test_the_comparison_tests_a_cut_on_other_rows_than_it_was_set_on():
    (values, labels), design = sample(np.random.default_rng(3), 600), Design(5, 0, 0.05)
    panel = design.panels(labels, len(values), 5)[0]
    trial = next(Scorer(values, checked_readout(), design).trials(panel, 5))
    assert np.isnan(trial.evidence).sum() == 5 + (len(panel.negatives) - 5) // 2
    assert 0.03 <= mean_of(scored(values, labels, "fcm", design), 5)["false_alarms"] <= 0.07


@pytest.mark.parametrize("method", METHODS)
def test_a_cut_for_five_percent_holds_on_new_rows_and_is_saved(method, tmp_path):
    rng = np.random.default_rng(4)
    (values, labels), (new, _) = sample(rng, 600), sample(rng, 2000)
    others = np.delete(values, labels["0"], 0)
    negatives = others[:5] if method in ("svm", "logistic") else None
    mapper = FastConceptMapper(method).fit(values).add_concept("a", values[:20:4], negatives)
    mapper.set_cut("a", others[5:], 0.05).save(tmp_path / "c.json")
    found = FastConceptMapper.load(tmp_path / "c.json").detect(new)[:, 0]
    np.testing.assert_array_equal(found, mapper.detect(new)[:, 0])
    assert 0.03 <= np.delete(found, np.s_[::4]).mean() <= 0.07
