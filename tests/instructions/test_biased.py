"""The biased learner: its samples, its probabilities and its fit."""

import json
import re
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from scipy.stats import binomtest

from fastmapping.errors import InputError
from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.crossvalidation import run_biased
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.examination import Examination, simulate
from fastmapping.instructions.fitting import PARAMETERS, PRIOR_MEAN, Fitter
from fastmapping.instructions.journal import open_journal
from fastmapping.instructions.learners.biased import Biased
from fastmapping.instructions.learners.rules import Rules
from fastmapping.instructions.likelihood import nats_by_unit
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import ITEMS, read_responses, sittings, write_responses
from fastmapping.instructions.settings import BIASES, FITTED, VARIANTS
from fastmapping.papers.instructions.gather import ITEM_MEASURES

SHIPPED = json.loads(FITTED.read_text())
NOISY = dict.fromkeys(PARAMETERS, -0.5) | {"slip": -2.5, "systematic": 0.5}
TWO_QUERIES = stimuli.Task(3, "", (), (("a",), ("b", "a")), ("X", "Y"))
TASKS = [ITEMS[1][5], stimuli.EXCLUSIVITY[6, 1], stimuli.CONFLICT[1], TWO_QUERIES]


def probability(learner, task, responses):
    logs = learner.log_probabilities(task.study, task.queries, task.pool, tuple(responses))
    return np.nan_to_num(np.exp(np.concatenate(logs).sum()))


def measures_of(learner, participants=150):
    responses = simulate(learner, participants, np.random.default_rng(0))
    return measure_responses(responses).set_index("measure").value


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
@pytest.mark.parametrize("biases", [BIASES, (), ("one-to-one",), ("exclusivity",)])
def test_samples_come_as_often_as_their_probabilities_say(task, biases):
    learner, rng, draws = Biased(biases, NOISY), np.random.default_rng(0), 2000
    seen = Counter(
        tuple(learner.respond(task.study, task.queries, task.pool, rng)) for _ in range(draws)
    )
    for responses, count in seen.most_common(6):
        assert binomtest(count, draws, probability(learner, task, responses)).pvalue > 1e-4


@pytest.mark.parametrize("task", TASKS[:3], ids=lambda task: task.name)
def test_the_next_tokens_probabilities_sum_to_one(task):
    def last(response, token):
        logs = Biased().log_probabilities(task.study, task.queries, task.pool, (response,))
        return np.exp(logs[0][token])

    for prefix in [(), *product(task.pool[:2], repeat=2)]:
        total = last(prefix, -1) + sum(last((*prefix, symbol), -2) for symbol in task.pool)
        assert total == pytest.approx(1)


def test_a_probability_worked_out_by_hand():
    """Systematic and exclusive (1/4), or the urn's 1/4 for the unused colour; then it stops."""
    even = Biased(parameters=dict.fromkeys(PARAMETERS, 0))
    stops = {True: 1 / 2 + 1 / 2 * 1 / 2, False: 1 / 2}  # by whether it is systematic
    expected = 1 / 4 * stops[True] + 1 / 4 * 1 / 4 * stops[True] + 1 / 2 * 1 / 4 * stops[False]
    assert probability(even, stimuli.EXCLUSIVITY[2, 0], [("GREEN",)]) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("off", "falls", "stays"),
    [
        ("exclusivity", ["exclusivity strict", "free exclusivity"], "concatenation"),
        ("one-to-one", ["one-to-one errors", "conflict one-to-one"], "concatenation"),
        ("iconic", ["iconic errors", "concatenation", "free concatenation"], "exclusivity strict"),
    ],
)
def test_switching_off_a_bias_takes_away_that_bias(off, falls, stays, with_all_biases):
    change = measures_of(Biased(VARIANTS[f"biased-no-{off}"])) - with_all_biases
    assert change[falls].max() < -0.12
    assert abs(change[stays]) < 0.12


@pytest.fixture(scope="module")
def with_all_biases():
    return measures_of(Biased())


@pytest.mark.parametrize("learner", [Rules(), Biased()], ids=["rules", "biased"])
def test_no_learner_knows_the_papers_words_or_colours(learner):
    assignment = Assignment({n: f"_{n[::-1]}" for n in (*stimuli.WORDS, *stimuli.COLOURS)})
    for task in stimuli.TASKS:
        given = learner.respond(task.study, task.queries, task.pool, np.random.default_rng(0))
        renamed = probability(learner, assignment.apply(task), map(assignment.rename, given))
        assert renamed == pytest.approx(probability(learner, task, given))
    folder, names = ROOT / "src/fastmapping/instructions", {*stimuli.WORDS, *stimuli.COLOURS}
    for path in (*folder.glob("learners/*.py"), folder / "family.py"):
        assert not {*names, "stimuli"} & set(re.findall(r"\w+", path.read_text())), path


@pytest.mark.slow
def test_a_fit_recovers_the_parameters_of_simulated_participants():
    truth = SHIPPED | {"slip": -2.5, "unreversed": -1, "counter_evidence": 1.5, "one_to_one": 0}
    responses = simulate(Biased(parameters=truth), 150, np.random.default_rng(0))
    simulated = [s for s in sittings(responses) if s.task.experiment < 3]
    simulated = [s for s in simulated if len(s.responses[0]) <= 7 and s.unit not in (8, 9)]
    found = Fitter(simulated, BIASES).fit(simulated)
    for name in ("slip", "unreversed", "counter_evidence", "one_to_one", "word_by_word"):
        assert found[name] == pytest.approx(truth[name], abs=0.45), name


@pytest.fixture(scope="module")
def fitter(people):
    return Fitter(sittings(people), BIASES)


@pytest.mark.slow
def test_the_shipped_parameters_are_the_fit_to_all_three_experiments(fitter):
    assert len(SHIPPED) <= 14
    assert fitter.fit(fitter.people) == pytest.approx(SHIPPED, abs=0.02)
    assert fitter.fit([]) == dict(zip(PARAMETERS, PRIOR_MEAN, strict=True))


@pytest.mark.slow
def test_the_fit_scores_as_the_battery_scores_any_learner(fitter):
    rng, learner = np.random.default_rng(0), Biased()
    with open_journal(None) as journal:
        tokens = Examination(learner, "biased", PAPER, rng, journal).tokens(learner, fitter.people)
    total = nats_by_unit(tokens, lapse=1 / (1 + np.exp(-SHIPPED["lapse"]))).nats.sum()
    assert total == pytest.approx(sum(fitter.nats(each, SHIPPED) for each in fitter.people))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "blind"), [("biased", "fold 0"), ("biased-transfer", "experiment 1")]
)
def test_held_out_responses_do_not_reach_the_parameters_that_score_them(tmp_path, variant, blind):
    honest = simulate(Biased(), 10, np.random.default_rng(0))
    honest = [r for r in honest if r.task != "free form" or r.participant in "012"]
    changed = [r._replace(symbols=("TEAL",)) if r.task == "fep" else r for r in honest]
    fits = []
    for responses in (honest, changed):
        write_responses(tmp_path / "people.csv", responses)
        files = {name: tmp_path / f"{name}.csv" for name in ("responses", "nats", "parameters")}
        run_biased(variant, 1, 2, 0, people=tmp_path / "people.csv", **files)
        fits.append(pd.read_csv(files["parameters"], index_col="held_out"))
    assert list(fits[0].index[(fits[0] == fits[1]).all(axis=1)]) == [blind]


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["biased", "biased-transfer"])
def test_each_unit_is_predicted_by_the_fit_that_left_it_out(tmp_path, monkeypatch, variant):
    """A stand-in fit is flawless if it saw `zup fep` and participant 0, and else always slips."""

    def fit(_fitter, people, _rare_errors):
        seen = {(s.task.experiment, s.unit) for s in people}
        slip, systematic = (-12 if (1, 0) in seen else 12), (12 if (3, 0) in seen else -12)
        flawless = dict.fromkeys(("word_by_word", "unreversed", "lapse"), -12)
        return SHIPPED | flawless | {"slip": slip, "systematic": systematic, "unanalysed": 12}

    monkeypatch.setattr(Fitter, "fit", fit)
    write_responses(tmp_path / "people.csv", simulate(Rules(), 2, np.random.default_rng(0)))
    files = {name: tmp_path / f"{name}.csv" for name in ("responses", "nats", "parameters")}
    run_biased(variant, 20, 2, 0, people=tmp_path / "people.csv", **files)
    held_out_with_it = [variant != "biased" or unit % 2 == 0 for unit in range(10)]
    nats = pd.read_csv(files["nats"]).query("experiment == 1").nats
    assert (nats < -1).tolist() == held_out_with_it
    values = measure_responses(read_responses(files["responses"])).set_index("measure").value
    assert (values[ITEM_MEASURES] < 0.5).tolist() == held_out_with_it
    assert values["free concatenation"] == (0.5 if variant == "biased" else 0)


def test_a_misspelt_bias_or_parameter_is_refused():
    for wrong in ({"biases": ["exclusive"]}, {"parameters": {"slips": -4}}):
        with pytest.raises(InputError, match=r"not (exclusive|slips)"):
            Biased(**wrong)
