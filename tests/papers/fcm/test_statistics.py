"""Intervals and tests against chance, on simulated codes whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from fastmapping.claims.estimates import Resampled
from fastmapping.concepts.resampling import measure
from fastmapping.concepts.sweeps import LabelledCode, run_sweeps
from fastmapping.concepts.trials import Cases
from fastmapping.papers.fcm.results import Results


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
def test_intervals_cover_the_mean_over_fresh_frames_however_many_trials(smoke_config):
    draws = [
        simulated_results(smoke_config, seed, 0.4, 2000, resamples=30, permutations=0).score(
            "e", "c"
        )
        for seed in range(40)
    ]
    estimates, (low, high) = (
        np.array([each.value for each in draws]),
        np.transpose([interval(each) for each in draws]),
    )
    assert np.mean((low < estimates.mean()) & (estimates.mean() < high)) >= 0.875
    assert 0.8 < np.mean(high - low) / (2 * 1.96 * estimates.std()) < 1.25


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
    draws = measure(
        "mean", lambda rows: repeated[rows].mean(), np.arange(50).repeat(20), 500, 0
    ).value
    low, high = interval(Resampled.from_draws(draws.to_numpy()))
    assert (high - low) / 2 == pytest.approx(1.96 * values.std() / np.sqrt(50), rel=0.1)


def test_seeds_that_disagree_widen_the_interval():
    def width(by_seed):
        rows = pd.DataFrame([(s, "e", "m", v) for s, v in enumerate(by_seed) for _ in range(501)])
        measures = rows.set_axis(["seed", "encoder", "measure", "value"], axis=1)
        draws = measures.assign(
            draw="estimate",
            sweep="",
            setting="",
            concept="",
            accuracy=0,
            precision=0,
            recall=0,
            f1=0,
        )
        return np.ptp(interval(Results(draws, measures, 5, []).measure("e", "m")))

    assert width([2, 2, 2]) == 0
    assert width([1, 2, 3]) == pytest.approx(
        np.ptp(ttest_1samp([1, 2, 3], 0).confidence_interval()), rel=0.1
    )
