"""The claims engine, on a paper of its own."""

import numpy as np
import pandas as pd
import pytest
import yaml

from fastmapping.claims.definitions import load_claims
from fastmapping.claims.estimates import Resampled, combined
from fastmapping.claims.measures import judge_measures
from fastmapping.errors import InputError

CLAIM = {"id": "a", "statement": "A.", "figure": "f", "unit": "%", "paper": 60}
CLAIM |= {"ours": {"measure": ["people", "right"]}, "rule": {"within": 3}}


def written(folder, *entries):
    (folder / "claims.yaml").write_text(yaml.safe_dump(list(entries)))
    return folder / "claims.yaml"


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "reproduced"),
        ({"rule": {"within": 1}}, "differs"),
        ({"rule": {"above": 61}}, "reproduced"),
        ({"rule": {"clearly_above": 61}}, "differs"),
        ({"rule": {"clearly_above": 54}}, "reproduced"),
        ({"rule": {"below": 62}}, "differs"),
        ({"rule": {"between": [62, 62]}, "own": True}, "holds"),
        ({"rule_in": {"published": {"below": 1}}, "own": True}, "fails"),
        ({"ours": {"measure": ["people", "other"]}}, "differs"),
        ({"unreleased": "No data."}, "not checkable"),
    ],
    ids=str,
)
def test_a_verdict_follows_its_rule(tmp_path, changes, verdict):
    measures, out = tmp_path / "measures.csv", tmp_path / "out.csv"
    measures.write_text("who,measure,value,low,high\npeople,right,0.62,0.55,0.69\n")
    claims = written(tmp_path, CLAIM | changes, CLAIM | {"id": "b", "sources": ["models"]})
    judge_measures("toy", claims, ["published"], measures, False, out)
    assert pd.read_csv(out)[["id", "verdict"]].to_numpy().tolist() == [["toy.published.a", verdict]]


def test_a_table_of_values_makes_a_claim_of_each(tmp_path):
    cells = {"columns": [1, "key_door"], "rows": {"x": [10, 20]}, "headings": {1: "one shot"}}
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
        ([CLAIM | {"paper": None}], "needs the paper's value"),
        ([CLAIM | {"onw": True}], "onw: unknown key"),
    ],
)
def test_a_wrong_claim_is_refused_with_its_cause(tmp_path, entries, message):
    with pytest.raises(InputError, match=message):
        load_claims(written(tmp_path, *entries))


def test_combined_statistics_stay_paired():
    shared = np.random.default_rng(0).normal(size=200)
    first, second = Resampled(1, 1 + shared), Resampled(3, 3 + shared)
    assert (second - first).estimate()[:3] == pytest.approx((2, 2, 2))
    np.testing.assert_allclose(combined(np.max, [first, second]).replicates, second.replicates)
