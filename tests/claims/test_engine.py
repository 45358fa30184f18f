"""The claims engine, on a paper of its own."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import ttest_1samp

from fastmapping.claims.definitions import load_claims
from fastmapping.claims.measures import judge_measures
from fastmapping.claims.resampled import Draws, Resampled, greatest, least
from fastmapping.errors import InputError

CLAIM = {"id": "a", "statement": "A.", "figure": "f", "unit": "%", "paper": 60}
CLAIM |= {"ours": {"measure": ["people", "right"]}, "rule": {"recount": 3}}


def written(folder, *entries):
    (folder / "claims.yaml").write_text(yaml.safe_dump(list(entries)))
    return folder / "claims.yaml"


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "reproduced"),
        ({"rule": {"recount": 1}}, "differs"),
        ({"same_file": True}, "consistent"),
        ({"same_file": True, "paper": 50}, "differs"),
        ({"rule": {"above": 54}}, "reproduced"),
        ({"rule": {"above": 61}}, "inconclusive"),
        ({"rule": {"above": 63}}, "inconclusive"),
        ({"rule": {"above": 70}}, "differs"),
        ({"rule": {"below": 70}, "kind": "own"}, "holds"),
        ({"rule": {"below": 63}, "kind": "own"}, "inconclusive"),
        ({"rule": {"between": [50, 70]}}, "reproduced"),
        ({"rule": {"between": [60, 65]}}, "inconclusive"),
        ({"rule": {"within": 10}}, "reproduced"),
        ({"rule": {"within": 3}}, "inconclusive"),
        ({"rule": {"within": 3}, "paper": 50}, "differs"),
        ({"rule": {"equal_within": 70}}, "reproduced"),
        ({"rule": {"equal_within": 65}}, "inconclusive"),
        ({"rule": {"equal_within": 50}}, "differs"),
        ({"in_source": {"published": {"rule": {"below": 1}}}, "kind": "own"}, "fails"),
        ({"ours": {"measure": ["people", "other"]}}, "inconclusive"),
        ({"ours": {"measure": ["people", "bare"]}, "rule": {"above": 1}}, "inconclusive"),
        ({"ours": {"measure": ["net", "two"]}, "rule": {"above": 1}}, "inconclusive"),
        ({"ours": {"measure": ["net", "two"]}, "rule": {"below": 1}}, "inconclusive"),
        ({"ours": {"measure": ["net", "three"]}, "rule": {"above": 1}}, "reproduced"),
        ({"uncheckable": "No data."}, "not checkable"),
    ],
    ids=str,
)
def test_a_verdict_follows_its_rule(tmp_path, changes, verdict):
    measures, out = tmp_path / "measures.csv", tmp_path / "out.csv"
    rows = ["who,measure,value,low,high,seeds", "people,right,.62,.55,.69,", "people,bare,.6,,,"]
    measures.write_text("\n".join([*rows, "net,two,0.6,0.5,0.7,2", "net,three,0.6,0.5,0.7,3"]))
    other = {"id": "b", "sources": ["models"], "rule": {"above": 0}}
    claims = written(tmp_path, CLAIM | changes, CLAIM | other)
    judge_measures("toy", claims, ["published"], measures, False, out)
    assert pd.read_csv(out)[["id", "verdict"]].to_numpy().tolist() == [["toy.published.a", verdict]]


def test_a_table_of_values_makes_a_claim_of_each(tmp_path):
    cells = {"columns": [1, "key_door"], "rows": {"x": [10, 20]}, "headings": {1: "one shot"}}
    cells["title"] = "A table"
    entry = {"id": "t", "statement": "{row}: {heading}", "ours": {"m": ["{row}", "{column}"]}}
    path = written(tmp_path, {"defaults": CLAIM}, entry | {"cells": cells})
    assert [(c.id, c.statement, c.paper, c.ours["m"]) for c in load_claims(path)] == [
        ("t.x.one-shot", "x: one shot", 10, ["x", 1]),
        ("t.x.key-door", "x: key door", 20, ["x", "key_door"]),
    ]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([CLAIM, CLAIM], "two claims with the id a"),
        ([CLAIM | {"rule": {"above": 1, "below": 2}}], "exactly one of"),
        ([CLAIM | {"rule": None}], "needs `ours` and `rule`"),
        ([CLAIM | {"paper": None}], "need the paper's value"),
        ([CLAIM | {"sources": ["tower"]}], "only the authors' data can give a `recount`"),
        ([CLAIM | {"onw": True}], "onw: unknown key"),
    ],
)
def test_a_wrong_claim_is_refused_with_its_cause(tmp_path, entries, message):
    with pytest.raises(InputError, match=message):
        load_claims(written(tmp_path, *entries))


def resampled(values, deviations):
    """From each seed's value, and what each bootstrap sample adds to all of them."""
    return Resampled(Draws.exact(np.add.outer(values, [0, *deviations])))


def test_combined_statistics_stay_paired():
    shared = np.random.default_rng(0).normal(size=200)
    first, second = resampled([1], shared), resampled([3], shared)
    assert (second - first).estimate()[:3] == pytest.approx((2, 2, 2))
    assert greatest([first, second]).estimate()[:3] == second.estimate()[:3]
    assert (greatest([first, second]) - least([first, second])).value == 2


def test_without_a_test_set_the_interval_over_seeds_is_students():
    found, oracle = resampled([1, 2, 4], [0] * 9), ttest_1samp([1, 2, 4], 0)
    assert found.estimate()[1:3] == pytest.approx(tuple(oracle.confidence_interval()))
    assert found.p_above_zero() == pytest.approx(oracle.pvalue / 2)
