"""The tolerances of `fastmapping verify`, and the record that it compares with."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from damaging import edit_table, reseal
from project import ROOT, configured

from fastmapping._runtime.settings import merged, read_yaml
from fastmapping.claims.verdicts import FAILED, PASSED
from fastmapping.papers.fcm.verdicts import fcm_claims
from fastmapping.papers.instructions.verdicts import instruction_claims
from fastmapping.report.manifest import listed_in

EXPECTED = ROOT / "results/expected/laptop"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The recorded `laptop` run. It has no figures. It is not judged again, so we can edit it."""
    monkeypatch.setattr("fastmapping.report.verify._compare_manifests", lambda _: None)
    monkeypatch.setattr("fastmapping.report.verify.unfounded_verdicts", lambda *_: [])
    return shutil.copytree(EXPECTED, tmp_path / "laptop")


def change(path, *how):
    edit_table(path, *how)
    reseal(path.parent)


MODEL = "id == 'instructions.models."
CELL = "encoder == 'classifier' and concept == 'orb' and source == "


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "where", "column", "edit", "code"),
    [
        ("concepts.csv", CELL + "'published'", "accuracy", lambda old: old, 0),
        ("concepts.csv", CELL + "'published'", "accuracy", lambda old: old + 0.005, 1),
        ("concepts.csv", CELL + "'tower'", "accuracy", lambda old: old + 0.005, 0),
        ("concepts.csv", CELL + "'tower'", "accuracy", lambda _: 0.5, 1),
        ("concepts.csv", CELL + "'tower'", "accuracy", lambda _: np.nan, 1),
        ("concepts.csv", CELL + "'tower'", "concept", lambda _: "other", 1),
        ("claims.csv", "id == 'fcm.published.mean-agent'", "ours", lambda old: old + 0.1, 1),
        ("claims.csv", "id == 'fcm.published.mean-agent'", "verdict", lambda _: "differs", 1),
        ("claims.csv", "id == 'fcm.tower.classifier-learns'", "ours", lambda old: old + 0.1, 0),
        ("claims.csv", "id == 'fcm.tower.classifier-learns'", "ours", lambda old: old - 8, 1),
        ("claims.csv", "id == 'fcm.tower.classifier-learns'", "verdict", lambda _: "fails", 1),
        ("claims.csv", "id == 'fcm.tower.classifier-learns'", "verdict", lambda _: "not run", 1),
        ("claims.csv", "id == 'instructions.published.fep'", "ours", lambda old: old - 4, 1),
        ("claims.csv", MODEL + "lstm-learns-large-set'", "ours", lambda old: old - 1, 0),
        ("claims.csv", MODEL + "lstm-learns-large-set'", "ours", lambda old: old - 9, 1),
        ("claims.csv", MODEL + "biased-conflict'", "ours", lambda old: old - 1, 1),
        ("claims.csv", MODEL + "biased-conflict'", "verdict", lambda _: "not run", 1),
    ],
)
def test_verify_is_tight_on_published_data_and_allows_for_seeds(
    run, command, file, where, column, edit, code
):
    change(run / file, where, column, edit)
    assert command(f"verify {run} --expected {EXPECTED}").code == code


def test_on_other_networks_only_the_opposite_verdict_is_a_difference(run, command):
    where = "id == 'fcm.tower.neighbours-beats-fcm'"
    change(run / "claims.csv", where, "ours", lambda old: old + 0.01)
    for verdict, code in (("inconclusive", 0), ("fails", 1)):
        change(run / "claims.csv", where, "verdict", lambda _, verdict=verdict: verdict)
        result = command(f"verify {run} --expected {EXPECTED}")
        assert result.code == code
        assert ("without contradicting the record: 1." in result.out) == (code == 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("legs", "is_free"), [({"go_on_from": "old"}, True), ({"longest": 64}, False)]
)
def test_a_run_may_go_on_from_anywhere_but_must_have_the_records_legs(run, command, legs, is_free):
    settings = merged(read_yaml(run / "config.yaml"), {"legs": legs})
    (run / "config.yaml").write_text(yaml.safe_dump(settings))
    reseal(run)
    assert (command(f"verify {run} --expected {EXPECTED}").code == 0) == is_free


def test_more_seeds_may_come_from_a_larger_run_but_not_from_other_settings(
    built, command, tmp_path
):
    other = shutil.copytree(built.results, tmp_path / "other")
    settings = read_yaml(other / "config.yaml")

    def record(changes):
        (other / "config.yaml").write_text(yaml.safe_dump(merged(settings, changes)))
        return command(f"record {built.results} --more-seeds {other} --expected {tmp_path}/e").code

    assert record({"seeds": [5], "variants": {"curious-more": {}}}) == 0
    assert record({"agent_steps": {"curious": 99}}) == 2
    assert record({"variants": {"autoencoder-sparse": {"sparse": []}}}) == 2


def test_more_seeds_add_only_to_the_networks_that_the_run_has(built, command, tmp_path):
    other = shutil.copytree(
        built.results, tmp_path / "other", ignore=shutil.ignore_patterns("*.npy")
    )
    concepts = pd.read_csv(other / "concepts.csv")
    more = concepts.query("source == 'tower' and encoder == 'curious'").assign(seed=9)
    pd.concat([more, more.assign(encoder="unknown")]).to_csv(other / "concepts.csv", index=False)
    assert command(f"record {built.results} --more-seeds {other} --expected {tmp_path}/e").code == 0
    recorded = pd.read_csv(tmp_path / "e/seeds/concepts.csv")
    assert set(recorded.query("seed == 9").encoder) == {"curious"}
    assert len(recorded) == len(concepts) + len(more)

    longer = merged(read_yaml(other / "config.yaml"), {"agent_steps": {"explorer": 99}})
    (other / "config.yaml").write_text(yaml.safe_dump(longer))
    assert command(f"record {built.results} --more-seeds {other} --expected {tmp_path}/e").code == 0
    assert len(pd.read_csv(tmp_path / "e/seeds/concepts.csv")) == len(concepts)


@pytest.mark.parametrize("preset", ["laptop", "extended"])
def test_the_recorded_runs_have_todays_claims_and_settings(preset):
    recorded = EXPECTED.with_name(preset)
    settings = read_yaml(recorded / "config.yaml")
    today = configured(preset)
    assert type(today).model_validate(settings) == today
    papers = {"fcm": fcm_claims(), "instructions": instruction_claims()}
    ids = [claim.full_id(name) for name, claims in papers.items() for claim in claims]
    assert pd.read_csv(recorded / "claims.csv").id.tolist() == ids


def test_no_claim_passes_in_one_recorded_run_and_fails_in_the_other():
    runs = (pd.read_csv(EXPECTED.with_name(n) / "claims.csv") for n in ("laptop", "extended"))
    verdicts = pd.concat(runs).groupby("id").verdict.agg(set)
    assert [name for name, each in verdicts.items() if each & {*PASSED} and each & {*FAILED}] == []


def test_the_recorded_runs_are_small_enough_for_git():
    files = [path for path in EXPECTED.parent.rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) < 60e6


def test_every_recorded_file_is_in_a_manifest():
    for folder in EXPECTED.parent.glob("*/"):
        files = {str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file()}
        assert files - {"manifest.json", "README.md"} == listed_in(folder).keys()
