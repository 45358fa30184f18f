"""`fastmapping verify` passes an untouched run, and names the cause in each damaged one."""

import shutil

import pandas as pd
import pytest
import yaml
from damaging import drop_rows, edit_table, reseal
from project import ROOT

from fastmapping._runtime.settings import merged, read_yaml
from fastmapping.claims.verdicts import PASSED
from fastmapping.report.manifest import listed_in

CLAIM = "instructions.models.rules-solves-experiment-1"
RESULTS = ["tables/tower/sweeps.csv", "figures/accuracy-tower.png", "report.html", "claims.csv"]


@pytest.fixture
def run(built, tmp_path):
    unneeded = shutil.ignore_patterns("models", "analysis", "logs", "*.npy")
    return shutil.copytree(built.results, tmp_path / "run", ignore=unneeded)


@pytest.fixture
def record(recorded, tmp_path):
    return shutil.copytree(recorded / "results/expected/extended", tmp_path / "record")


@pytest.fixture
def verify(run, record, command):
    return lambda: command(f"verify {run} --expected {record}")


def assert_fails(result, cause):
    assert (result.code, cause in result.out) == (1, True), result.out
    assert result.out.endswith("The run has failed.\n")


def test_the_untouched_run_passes(verify, authors_data, people_data):
    result = verify()
    assert result.code == 0
    assert result.out.endswith("0 differ, 0 not run.\nThe run has passed.\n")


def test_the_manifest_lists_every_table_figure_and_report(built):
    found = (
        path for each in ("*", "tables/**/*", "figures/*") for path in built.results.glob(each)
    )
    names = {str(path.relative_to(built.results)) for path in found if path.is_file()}
    assert {name for name in names if ".receipts" not in name} - {"manifest.json", ".lock"} == {
        *listed_in(built.results)
    }


@pytest.mark.parametrize("name", [*RESULTS, "manifest.json"])
def test_a_missing_file_fails(run, verify, name):
    (run / name).unlink()
    assert_fails(verify(), f"{name} is missing")


@pytest.mark.parametrize("name", RESULTS)
def test_an_empty_file_fails_even_if_the_manifest_agrees(run, verify, name):
    (run / name).write_bytes(b"")
    reseal(run)
    assert_fails(verify(), f"{name} is empty")


@pytest.mark.parametrize("name", RESULTS)
def test_an_altered_file_fails(run, verify, name):
    (run / name).write_bytes((run / name).read_bytes().replace(b"1", b"2", 1))
    assert_fails(verify(), f"{name} was altered")


def test_a_figure_that_the_manifest_leaves_out_too_fails(run, verify):
    (run / "figures/accuracy-tower.png").unlink()
    reseal(run)
    assert_fails(verify(), "figures/accuracy-tower.png: the record has it")


@pytest.mark.parametrize("claim", [CLAIM, "fcm.tower.agent-beats-autoencoder"])
def test_a_verdict_that_its_numbers_do_not_give_fails_even_if_the_record_agrees(
    run, record, verify, claim
):
    for folder in (run, record):
        edit_table(folder / "claims.csv", f"id == '{claim}'", "verdict", lambda _: "differs")
    reseal(run)
    assert_fails(verify(), f"{claim}: its verdict is 'differs', but its numbers give")


def test_an_interval_that_the_tables_do_not_give_fails(run, verify):
    where = "id == 'fcm.tower.classifier-learns'"
    edit_table(run / "claims.csv", where, "low", lambda low: low + 0.1)
    reseal(run)
    assert_fails(verify(), "but the tables give")


def test_a_verdict_that_contradicts_the_record_fails(record, verify):
    claims = pd.read_csv(record / "claims.csv")
    claim = claims.id[claims.verdict.isin(PASSED) & (claims.source != "published")].iloc[0]
    edit_table(record / "claims.csv", f"id == '{claim}'", "verdict", lambda _: "fails")
    assert_fails(verify(), f"{claim}: verdict is 'holds', and was 'fails'")


def test_a_claim_that_is_left_out_fails(run, verify):
    drop_rows(run / "claims.csv", f"id == '{CLAIM}'")
    reseal(run)
    assert_fails(verify(), f"{CLAIM}: it is left out")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ppo": {"gamma": 0.5}}, "the setting ppo.gamma is 0.5, and in the record 0.99"),
        ({"papers": ["fcm"]}, "the setting papers is ['fcm']"),
        ({"variants": {"curious-more": {}}}, "variants.curious-more is {}, and in the record not"),
    ],
)
def test_other_settings_fail(run, verify, changes, cause):
    (run / "config.yaml").write_text(
        yaml.safe_dump(merged(read_yaml(run / "config.yaml"), changes))
    )
    reseal(run)
    assert_fails(verify(), cause)


def test_other_seeds_places_and_machines_are_no_other_settings(run, verify):
    changes = {"seeds": [8], "output": "elsewhere", "device": "cuda", "figures": {"dpi": 300}}
    (run / "config.yaml").write_text(
        yaml.safe_dump(merged(read_yaml(run / "config.yaml"), changes))
    )
    reseal(run)
    assert " 0 differ" in verify().out


def test_another_preset_fails(run, command):
    assert_fails(
        command(f"verify {run} --expected {ROOT}/results/expected/laptop"), "preset is smoke"
    )
