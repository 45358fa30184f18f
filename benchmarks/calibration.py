"""Simulates the claims engine where the truth is known: coverage, false passes and power.

It writes results/expected/calibration.csv, from which docs/verdicts.md takes its tables. It takes
about five minutes. The engine's constants were chosen with other seeds than this one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from fastmapping._io.writers import write_table
from fastmapping._runtime.progress import Progress
from fastmapping.claims.definitions import Claim
from fastmapping.claims.estimates import Estimate
from fastmapping.claims.resampled import Draws, Resampled, Statistic, greatest, least
from fastmapping.claims.rules import Rule
from fastmapping.claims.verdicts import decide
from fastmapping.concepts.draws import LabelledCode
from fastmapping.concepts.settings import ConceptSettings, Sweeps
from fastmapping.concepts.sweeps import run_sweeps
from fastmapping.concepts.trials import Cases
from fastmapping.instructions import intervals, stimuli
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import Response
from fastmapping.papers.fcm.results import Results

RECORD = Path(__file__).parents[1] / "results/expected/calibration.csv"
SEED, RESAMPLES, MARGIN = 2027, 100, 3
EFFECTS = (1, 2, 3, 5)  # in points, for the power
Rng = np.random.Generator


class Scenario(NamedTuple):
    name: str
    seeds: int  # 0 where no training is repeated
    truth: float  # NaN for the mean of all its estimates
    estimate: Callable[[Rng], Statistic | intervals.Measure]
    repeats: int = 4000


def score(rng: Rng, truth: float, seeds: int, seed_sd: float = 1, trial_sd: float = 4) -> Resampled:
    """An accuracy in points, whose parts are normal and about as large as in our tower.

    The test set moves all seeds alike by 0.5, and each by a further 0.3. One trial varies by
    `trial_sd`, half of whose variance the seeds share, since they meet the same examples.
    """
    shape, trials = (max(seeds, 1), 1 + RESAMPLES), np.array([[1000] + [40] * RESAMPLES])

    def part(shared: float, own: float) -> np.ndarray:
        return rng.normal(0, shared, shape[1]) + rng.normal(0, own, shape)

    def noise() -> np.ndarray:
        return part(trial_sd, trial_sd) / np.sqrt(2 * trials)

    of_data = part(0.5, 0.3)
    of_data[:, 1:] += of_data[:, :1]
    values = truth + rng.normal(0, seed_sd * bool(seeds), (shape[0], 1)) + of_data + noise()
    return Resampled(Draws.of(values, noise(), trials), seeds or np.nan)


def of_scores(seeds: int) -> Iterator[Scenario]:
    def extreme(reduce: Callable[..., Statistic], truths: list[float], rng: Rng) -> Statistic:
        return reduce(score(rng, truth, seeds) for truth in truths)

    def span(truths: list[float], rng: Rng) -> Statistic:
        curve = [score(rng, truth, seeds, 0.5) for truth in truths]
        return greatest(curve) - least(curve)

    def ratio(rng: Rng) -> Statistic:
        return score(rng, 40, seeds, 2, 0) / score(rng, 10, seeds, 0.5, 0)

    one = partial(score, truth=0, seeds=seeds)
    yield Scenario("A mean", seeds, 0, one)
    if seeds:
        yield Scenario("A mean, with seeds that hardly differ", seeds, 0, partial(one, seed_sd=0.2))
        yield Scenario("A mean, with seeds that differ much", seeds, 0, partial(one, seed_sd=3))
    yield Scenario("A mean, with noisy trials", seeds, 0, partial(one, trial_sd=8))
    yield Scenario("A difference", seeds, 0, lambda rng: one(rng) - one(rng))
    yield Scenario("A ratio", seeds, 4, ratio)
    yield Scenario("The greatest of six that tie", seeds, 0, partial(extreme, greatest, [0] * 6))
    apart = [0, 2, 4, 8, 12, 16]
    yield Scenario("The least of six that differ", seeds, 0, partial(extreme, least, apart))
    yield Scenario("The range of a curve", seeds, 5, partial(span, [0, 3, 4, 5, 5]))
    yield Scenario("The range of a step", seeds, 9, partial(span, [0, 0, 0, 9, 9, 9]))


def real_fcm(rng: Rng, seeds: int, shots: int, frames_a_tower: int) -> Resampled:
    """The workflow's own sweep and bootstrap, on a fresh test set of made-up codes.

    A concept shows more or less strongly in a frame, and the frames of one tower are alike.
    """
    towers = np.arange(400) // frames_a_tower
    present, strength = np.arange(400) % 2, rng.gamma(2, 1, towers[-1] + 1)[towers]
    settings = ConceptSettings.model_construct(
        **{"shots": shots, "pairs": 10, "threshold": 0.2, "fixed_activity": 0.5},
        **{"sweeps": Sweeps(shots=[], pairs=[], threshold=[]), "seed": int(rng.integers(2**31))},
        **{"trials": 200, "resamples": 50, "permutations": 0, "trials_per_resample": 4},
    )
    tables = []
    for seed in range(max(seeds, 1)):
        gain = rng.normal(1, 0.1 * bool(seeds))
        rates = expit(np.outer(gain * strength * present, np.arange(32) < 8) - 2)
        code = 1.0 * (rng.random(rates.shape) < rates)
        data = LabelledCode(code, [Cases.from_labels("c", present)], towers)
        tables.append(run_sweeps(data, settings, "held-out", "", False).assign(seed=seed))
    results = Results(pd.concat(tables).assign(encoder="e"), pd.DataFrame(), shots, ["c"])
    return 100 * results.score("e")


def of_real_fcm() -> Iterator[Scenario]:
    for name, seeds, shots, frames_a_tower in (
        ("FCM from five examples, over frames", 0, 5, 1),
        ("FCM from one example, over towers", 0, 1, 4),
        ("FCM from five examples, over towers", 3, 5, 4),
    ):
        estimate = partial(real_fcm, seeds=seeds, shots=shots, frames_a_tower=frames_a_tower)
        yield Scenario(name, seeds, np.nan, estimate, repeats=1000)


def hits(rng: Rng, share: float, units: int, cases: int, likeness: float) -> tuple[np.ndarray, int]:
    """Each unit's hits, where two cases of one unit correlate by `likeness`."""
    weight = 1 / likeness - 1
    return rng.binomial(cases, rng.beta(share * weight, (1 - share) * weight, units)), cases


def exclusivity(rng: Rng, measure: str, has_ids: bool) -> intervals.Measure:
    """A measure of 22 participants in Experiment 2, who differ in how they keep exclusivity."""
    responses = []
    for who, own in enumerate(rng.uniform(-0.1, 0.1, 22)):
        for (pool, contradictions), trial in stimuli.EXCLUSIVITY.items():
            is_kept = rng.random() < own + expit(1.8 - 0.8 * contradictions - 0.9 * (pool == 6))
            given = trial.pool[1:2] if is_kept else trial.study[0].response
            responses.append(Response(trial.name, str(who) * has_ids, trial.queries[0], given))
    table = measure_responses(responses).set_index("measure").reindex([measure])
    return intervals.Measure(measure, *table.iloc[0])


def of_instructions() -> Iterator[Scenario]:
    def share(*design: float) -> Callable[[Rng], intervals.Measure]:
        return lambda rng: intervals.share("", *hits(rng, *design))

    def best(rng: Rng) -> intervals.Measure:
        return intervals.best_share("", [hits(rng, p, 20, 10, 0.01) for p in (0.02, 0.04, 0.06)])

    def correlation(rng: Rng) -> intervals.Measure:
        return intervals.correlation("", *rng.multivariate_normal([0, 0], [[2, 1], [1, 2]], 10).T)

    def total(rng: Rng) -> intervals.Measure:
        return intervals.total_of("", rng.normal(size=10))

    def no_ids(rng: Rng) -> intervals.Measure:
        return intervals.wilson("", hits(rng, 0.76, 20, 5, 0.4)[0].sum(), 100, 20)

    yield Scenario("A share of 22 participants", 0, 0.7, share(0.7, 22, 1, 0.5))
    yield Scenario("A share of five responses from each of 20", 0, 0.76, share(0.76, 20, 5, 0.4))
    for seeds in (3, 5):
        yield Scenario("A network's share of items", seeds, 0.9, share(0.9, seeds, 1300, 0.005))
    yield Scenario("The best of three widths", 20, 0.06, best)
    yield Scenario("A sum over ten items", 0, 0, total)
    yield Scenario("A correlation over ten items", 0, 0.5, correlation)
    for name, has_ids in (("A fall in exclusivity", True), ("The same fall, without ids", False)):
        fall = partial(exclusivity, measure="exclusivity lost to pool size", has_ids=has_ids)
        yield Scenario(name, 0, np.nan, fall, 2000)
    slope = partial(exclusivity, measure="logit counter-evidence", has_ids=False)
    yield Scenario("A logistic slope", 0, 0.8, slope, 2000)
    yield Scenario("Five responses from each of 20, without ids", 0, 0.76, no_ids)


def pass_rate(estimates: list[Estimate], rule: dict[str, object], paper: float = 0) -> float:
    about = {"id": "", "source": "", "statement": "", "figure": "", "ours": {"": ""}}
    claim = Claim(**about, rule=Rule(**rule), paper=paper)
    return 100 * np.mean([decide(claim, each)[0] == "reproduced" for each in estimates])


def simulate(scenario: Scenario, repeats: int, seed: int = SEED) -> dict[str, object]:
    """Its rates in %. A false claim is as nearly true as can be: the truth is its rule's bound."""
    rng = np.random.default_rng([seed, scenario.seeds, *scenario.name.encode()])
    found = (scenario.estimate(rng) for _ in range(repeats))
    ends = np.array([e.estimate()[:3] if isinstance(e, Statistic) else e[1:4] for e in found])
    ends = ends[np.isfinite(ends).all(axis=1)]
    ends -= ends[:, 0].mean() if np.isnan(scenario.truth) else scenario.truth

    def shifted(by: float) -> list[Estimate]:
        return [Estimate(*each, seeds=scenario.seeds or np.nan) for each in ends + by]

    wide = 100  # With a far other bound, a two-sided rule passes as often as it can.
    false = {
        "above": pass_rate(shifted(0), {"above": 0}),
        "below": pass_rate(shifted(0), {"below": 0}),
        "between": max(pass_rate(shifted(0), {"between": b}) for b in ((0, wide), (-wide, 0))),
        "within": max(pass_rate(shifted(0), {"within": wide}, p) for p in (wide, -wide)),
        "equal_within": max(pass_rate(shifted(b), {"equal_within": wide}) for b in (wide, -wide)),
    }
    power = {f"power_{n}": pass_rate(shifted(n), {"above": 0}) for n in EFFECTS}
    power["power_equal"] = pass_rate(shifted(0), {"equal_within": MARGIN})
    row = {"interval": scenario.name, "seeds": scenario.seeds, "repeats": len(ends)}
    row["coverage"] = 100 * np.mean((ends[:, 1] <= 0) & (ends[:, 2] >= 0))
    row |= {f"false_{name}": rate for name, rate in false.items()}
    return row | (power if scenario.name == "A difference" else {})


SCENARIOS = [*of_scores(0), *of_scores(3), *of_scores(5), *of_real_fcm(), *of_instructions()]

if __name__ == "__main__":
    progress, rows = Progress("calibration", len(SCENARIOS), "scenarios"), []
    for scenario in SCENARIOS:
        rows.append(simulate(scenario, scenario.repeats))
        progress.update(len(rows))
    write_table(RECORD, table := pd.DataFrame(rows).round(2))
    print(table.to_string(index=False, na_rep=""))
