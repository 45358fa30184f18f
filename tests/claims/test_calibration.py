"""The engine's error rates, in the simulation of benchmarks/calibration.py."""

import runpy

import pandas as pd
import pytest
from project import ROOT

SCRIPT = runpy.run_path(str(ROOT / "benchmarks/calibration.py"))
SCENARIOS = {f"{each.name}, {each.seeds} seeds": each for each in SCRIPT["SCENARIOS"]}
RECORD = pd.read_csv(SCRIPT["RECORD"])
# These cover more than our target allows, as docs/verdicts.md says.
MISSED = ["The range of a curve, 3 seeds", "Five responses from each of 20, without ids, 0 seeds"]
QUICK = [name for name, each in SCENARIOS.items() if each.repeats > 2000 and "range" not in name]


def test_in_the_record_false_claims_seldom_pass_and_intervals_cover():
    assert [f"{row.interval}, {row.seeds} seeds" for row in RECORD.itertuples()] == [*SCENARIOS]
    assert RECORD.filter(like="false_").max(axis=None) <= 5
    assert RECORD.coverage.min() >= 92
    too_wide = [name for name, each in zip(SCENARIOS, RECORD.coverage, strict=True) if each > 98]
    assert too_wide == MISSED


@pytest.mark.slow
@pytest.mark.parametrize("name", QUICK)
def test_todays_engine_has_those_rates_on_other_draws(name):
    """The bounds allow for three standard errors of 500 repeats."""
    found = pd.Series(SCRIPT["simulate"](SCENARIOS[name], 500, seed=0))
    assert found.filter(like="false_").max() <= 7.5
    assert 91 <= found.coverage <= (100 if name in MISSED else 99.5)


@pytest.mark.slow
def test_the_record_is_todays():
    name = "A difference, 3 seeds"
    found = pd.Series(SCRIPT["simulate"](SCENARIOS[name], SCENARIOS[name].repeats))
    recorded = RECORD.iloc[[*SCENARIOS].index(name)]
    assert found[3:].to_dict() == pytest.approx(recorded[3:].to_dict(), abs=0.1)
