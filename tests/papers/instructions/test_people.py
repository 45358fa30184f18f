"""The paper's numbers, from the raw responses."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp
from sklearn.linear_model import LogisticRegression

from fastmapping.instructions import stimuli
from fastmapping.instructions.grammar import words_of
from fastmapping.instructions.intervals import share
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import Response, responses_to, sittings
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.yardsticks import yardsticks
from fastmapping.papers.instructions.gather import network_measures
from fastmapping.papers.instructions.people import read_people
from fastmapping.papers.instructions.verdicts import instruction_claims, judge_instructions

COUNTS = {
    "accuracy fep": (22, 25),
    "accuracy blicket": (40, 48),
    "accuracy kiki": (38, 44),
    "accuracy compositions": (76, 100),
    "accuracy six words": (29, 40),
    "accuracy functions": (100, 117),
    "accuracy zup fep": (22, 25),
    "accuracy dax blicket zup": (21, 24),
    "accuracy zup blicket lug": (19, 24),
    "accuracy wif kiki zup": (19, 22),
    "accuracy zup kiki dax": (19, 22),
    "accuracy lug kiki wif blicket zup": (13, 20),
    "accuracy zup fep kiki lug": (17, 20),
    "accuracy wif kiki zup fep": (17, 20),
    "accuracy zup blicket zup kiki zup fep": (15, 20),
    "accuracy zup blicket wif kiki dax fep": (14, 20),
    "one-to-one errors": (10, 41),
    "iconic errors": (7, 30),
    "exclusivity strict": (18, 22),
    **{f"exclusivity 2 {n}": (hits, 22) for n, hits in enumerate((20, 16, 15))},
    **{f"exclusivity 6 {n}": (hits, 22) for n, hits in enumerate((18, 12, 9))},
    "concatenation": (62, 66),
    "conflict one-to-one": (33, 66),
    "free all three": (17, 29),
    "free concatenation": (23, 29),
    "free exclusivity": (22, 23),
}
CLAIMS = {claim.id: claim for claim in instruction_claims()}
COLOUR = {colour[0]: colour for colour in stimuli.COLOURS[:6]}


def measured(responses):
    return measure_responses(responses).set_index("measure")


def counts(responses):
    return {name: (row.hits, row.total) for name, row in measured(responses).dropna().iterrows()}


def as_measures(**values):
    rows = [(*key.replace("_", " ").split("  "), value) for key, value in values.items()]
    table = pd.DataFrame(rows, columns=["who", "measure", "value"]).set_index(["who", "measure"])
    return table.assign(low=np.nan, high=np.nan, hits=np.nan, total=np.nan)


def test_every_count_comes_out_exactly(people):
    found = counts(people)
    assert {name: found[name] for name in COUNTS} == COUNTS


def test_the_plain_logit(people):
    found = measured(people).loc[["logit counter-evidence", "logit pool size"]]
    assert found.value.round(3).tolist() == [0.809, 0.934]
    assert ((found.high - found.value) / 1.96).round(3).tolist() == [0.255, 0.405]


def test_the_yardsticks(people):
    nats = yardsticks(list(sittings(people)), 10).query("experiment == 1").groupby("who").nats.sum()
    found = nats[["uniform", "other-participants", "own-frequencies"]].round(1).tolist()
    assert found == [-1926.5, -447.5, -154.1]
    assert -455 < nats["true-grammar"] < -453


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        (
            "few_shot/val_behavior/00.txt",
            "after DAX OUT: DAX 3",
            "after DAX OUT: 3 DAX",
            {
                "accuracy kiki": (37, 44),
                "accuracy wif kiki zup": (18, 22),
                "accuracy functions": (99, 117),
                "one-to-one errors": (10, 42),
                "iconic errors": (8, 31),
            },
        ),
        (
            "data_behavior_probes/val/ME_1ex_2pool.txt",
            "p2 OUT: c2",
            "p2 OUT: c1",
            {"exclusivity strict": (17, 22), "exclusivity 2 0": (19, 22)},
        ),
        (
            "data_behavior_probes/val/concat_11_testp1p2.txt",
            "p2 OUT: c1 c2",
            "p2 OUT: c2 c1",
            {"concatenation": (61, 66)},
        ),
        (
            "open_ended_all/val/00.txt",
            "color:#b7b600;",
            "color:#ff0000;",
            {"free all three": (16, 29), "free exclusivity": (21, 23)},
        ),
    ],
)
def test_one_changed_response_changes_just_its_numbers(
    people_data, tmp_path, file, old, new, changed
):
    folder = shutil.copytree(people_data, tmp_path / "copy", copy_function=shutil.copyfile)
    path = folder / "data_human" / file
    path.write_text(path.read_text().replace(old, new, 1))
    found = counts(read_people(folder))
    assert {name: found[name] for name in COUNTS} == COUNTS | changed


@pytest.mark.parametrize(
    ("page", "outcomes"),
    [
        ("R RR RG BR RYR RYT TYR", (1, 1, 1)),
        ("RG RGRG RGG BRG RGYRG RGYT TYRG", (0, 1, 1)),
        ("R RR RG GR RYR RYT TYR", (0, 1, 0)),
        ("R RR RG BR RYR RYT RYT", (0, 0, None)),
        ("R RR R BR RYR RYT TYR", (0, 0, None)),  # a meaning may not be empty
    ],
)
def test_the_free_form_classes(page, outcomes):
    given = [tuple(map(COLOUR.get, response)) for response in page.split()]
    values = measured(responses_to(stimuli.FREE_FORM, 0, given)).value
    names = ("free all three", "free concatenation", "free exclusivity")
    assert tuple(map(values.get, names)) == outcomes


def test_the_regression_equals_scikit_learns_and_is_left_out_when_undefined():
    rng, responses, rows = np.random.default_rng(0), [], []
    for (pool, contradictions), trial in stimuli.EXCLUSIVITY.items():
        for violates in rng.random(40) < 0.1 + 0.2 * contradictions + 0.03 * pool:
            responses += responses_to(trial, "", [("RED" if violates else "GREEN",)])
            rows.append((contradictions, pool == 6, violates))
    table = np.array(rows, float)
    oracle = LogisticRegression(C=1e9, tol=1e-9).fit(table[:, :2], table[:, 2]).coef_[0]
    found = measured(responses).value[["logit counter-evidence", "logit pool size"]]
    assert found.tolist() == pytest.approx(oracle, abs=1e-4)
    all_alike = [response._replace(symbols=("RED",)) for response in responses]
    assert "logit pool size" not in measured(all_alike).index


def test_intervals_count_participants_and_not_responses():
    stage = stimuli.CURRICULUM[-1]
    wrong = [Response(stage.name, "", query, words_of("TEAL")) for query in stage.queries]
    right = responses_to(stage, "", map(stimuli.answer, stage.queries))
    found = measured(15 * right + 5 * wrong).loc["accuracy compositions"]
    assert (found.hits, found.total) == (75, 100)
    assert (found.low, found.high) == pytest.approx((0.5313, 0.8881), abs=1e-4)  # Wilson, 15 of 20
    errors = measured(15 * right + 5 * wrong).loc["one-to-one errors"]
    assert (errors.total, errors.high) == (25, pytest.approx(0.1611, abs=1e-4))  # Wilson, 0 of 20
    assert share("", [1] * 20, 1).low < 0.85


def test_with_ids_a_share_counts_as_many_responses_as_are_unalike():
    alike, unalike = share("", [5] * 15 + [0] * 5, 5), share("", [4] * 15 + [3] * 5, 5)
    assert alike.value == unalike.value == 0.75
    assert (alike.low, alike.high) == pytest.approx((0.5313, 0.8881), abs=0.025)  # 15 of 20
    oracle = ttest_1samp([0.8] * 15 + [0.6] * 5, 0).confidence_interval()
    assert (unalike.low, unalike.high) == pytest.approx(tuple(oracle), abs=0.005)


def test_a_width_that_was_trained_again_is_judged_by_its_fresh_seeds_alone():
    def runs(name, training, width, items, scores):
        place = {"architecture": name, "width": width, "training": training, "items": items}
        return pd.DataFrame({"accuracy": scores, "count": 10, **place})

    tables = []
    for name, design in ARCHITECTURES.items():
        tables += [
            runs(name, "paper", design.width, items, [0.0] * 5) for items in ("study", "test")
        ]
        tables += [runs(name, "large set", design.width, "held-out", [1.0])]
    tables += [runs("lstm", "paper", 50, "test", [0.3] * 5)]
    tables += [runs("lstm", "paper, fresh seeds", 50, "test", [0.1, 0.0] * 10)]
    found = network_measures(pd.concat(tables)).set_index("measure")
    assert found.loc["best test accuracy", ["value", "seeds"]].tolist() == [0.05, 20]
    assert found.loc["best first mean", ["value", "seeds"]].tolist() == [0.3, 5]


def judged(table, source, full_length, folder):
    table.reset_index().to_csv(folder / "measures.csv")
    files = folder / "claims.csv", folder / "measures.csv"
    judge_instructions([source], full_length, False, *files)
    verdicts = pd.read_csv(files[0]).query("source == @source")
    return verdicts.set_index(verdicts.id.str.removeprefix(f"instructions.{source}."))


def test_verdicts_on_the_authors_data(people, tmp_path):
    verdicts = judged(measure_responses(people).assign(who="people"), "published", True, tmp_path)
    assert set(verdicts.verdict) == {"reproduced", "consistent", "not checkable"}
    assert verdicts.verdict["mean-accuracy"] == "not checkable"
    assert verdicts.ours["mean-accuracy"] == pytest.approx(100 * 100 / 117, abs=0.001)


@pytest.mark.parametrize(
    ("claim", "measures", "full_length", "verdict"),
    [
        ("fep", {"people__accuracy_fep": 0.88}, True, "reproduced"),
        ("fep", {"people__accuracy_fep": 0.84}, True, "differs"),
        ("fep", {"rules__accuracy_fep": 0.88}, True, "not run"),
        ("networks-fail", {"networks__best_test_accuracy": 0.01}, True, "reproduced"),
        ("networks-fail", {"networks__best_test_accuracy": 0.02}, True, "inconclusive"),
        ("networks-fail", {"networks__best_test_accuracy": 0.06}, True, "differs"),
        ("networks-fail", {"networks__best_test_accuracy": 0.08}, True, "differs"),
        ("networks-fail", {"networks__best_test_accuracy": 0.02}, False, "not run"),
        ("lstm-learns-study", {"lstm__study_accuracy": 0.8}, True, "fails"),
        ("biased-concatenation", {"biased__concatenation": 0.9}, True, "not run"),
        ("biased-concatenation", {"biased__concatenation": 0.9, "people__a": 1}, True, "holds"),
        ("biased-concatenation", {"biased__concatenation": 0.8, "people__a": 1}, True, "fails"),
    ],
)
def test_verdicts_follow_the_numbers(claim, measures, full_length, verdict, tmp_path):
    table = as_measures(**measures).eval("low = value - 0.01").eval("high = value + 0.01")
    verdicts = judged(table, CLAIMS[claim].source, full_length, tmp_path)
    assert verdicts.verdict[claim] == verdict
