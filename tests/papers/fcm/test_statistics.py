"""Intervals and tests against chance, on simulated codes whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from fastmapping.concepts.draws import LabelledCode
from fastmapping.concepts.resampling import mean_and_noise, measure
from fastmapping.concepts.sweeps import run_sweeps
from fastmapping.concepts.trials import Cases
from fastmapping.papers.fcm.results import Results, resampled_measure


def interval(resampled):
    return resampled.estimate()[1:3]


def simulated_results(config, seed, signal, trials=200, **changes):
    """One concept in 120 frames. With it, 6 of 24 units are more often active, by `signal`."""
    rng, present = np.random.default_rng(seed), np.arange(120) < 60
    rates = 0.2 + signal * np.outer(present, np.arange(24) < 6)
    data = LabelledCode(
        1.0 * (rng.random(rates.shape) < rates), [Cases.from_labels("c", present)], np.arange(120)
    )
    sweeps = config.concepts.sweeps.model_copy(update={"shots": [1]})
    changes = {"sweeps": sweeps, "trials": trials, "trials_per_resample": 40} | changes
    draws = run_sweeps(
        data, config.concepts.model_copy(update=changes), "held-out", "simulated", full=False
    )
    return Results(draws.assign(encoder="e", seed=0), pd.DataFrame(), 5, ["c"])


@pytest.mark.slow
@pytest.mark.parametrize("trials", [5, 40])
def test_intervals_are_as_wide_as_fresh_frames_vary_however_few_trials(smoke_config, trials):
    """At one example a sample has only those trials, whose noise is far larger than the frames'."""
    changes = {"resamples": 100, "permutations": 0, "trials_per_resample": trials}
    results = (simulated_results(smoke_config, seed, 0.4, 2000, **changes) for seed in range(40))
    draws = [each.score("e", "c", "shots", 1) for each in results]
    estimates, (low, high) = (
        np.array([each.value for each in draws]),
        np.transpose([interval(each) for each in draws]),
    )
    assert np.mean((low < estimates.mean()) & (estimates.mean() < high)) >= 0.875
    assert 0.8 < np.mean(high - low) / (2 * 1.96 * estimates.std()) < 1.35


@pytest.mark.slow
def test_permutations_find_a_signal_and_not_noise(smoke_config):
    def p_value(seed, signal):
        return simulated_results(smoke_config, seed, signal, resamples=0).p_above_chance("e", "c")

    assert p_value(0, signal=0.4) == 1 / 40
    under_noise = np.array([p_value(seed, signal=0) for seed in range(40)])
    assert (under_noise <= 0.05).sum() <= 5
    assert 0.35 < under_noise.mean() < 0.65


def test_rows_of_one_group_count_as_one_sample():
    values = np.random.default_rng(0).normal(size=50)
    repeated = values.repeat(20)
    draws = measure("mean", lambda rows: repeated[rows].mean(), np.arange(50).repeat(20), 500, 0)
    low, high = interval(resampled_measure(draws.assign(seed=0)))
    assert (high - low) / 2 == pytest.approx(1.96 * values.std() / np.sqrt(50), rel=0.1)


def test_the_noise_of_a_mean_varies_as_much_as_the_mean_and_both_skip_what_is_undefined():
    rng = np.random.default_rng(0)
    scores = np.where(rng.random((41, 4000)) < 0.3, np.nan, rng.exponential(size=(41, 4000)))
    mean, noise = mean_and_noise(scores)
    np.testing.assert_allclose(mean, np.nanmean(scores, axis=0))
    assert noise.std() == pytest.approx(mean.std(), rel=0.05)
    assert np.isnan(mean_and_noise(np.full(3, np.nan))[0])
