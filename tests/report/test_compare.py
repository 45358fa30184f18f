"""`fastmapping compare`, on the two recorded runs."""

import re
import shutil

import pandas as pd
import pytest
from project import ROOT

LAPTOP, EXTENDED = (ROOT / "results/expected" / name for name in ("laptop", "extended"))


@pytest.mark.slow
def test_it_lists_what_differs_and_draws_it(command, tmp_path):
    result = command(f"compare {LAPTOP} {EXTENDED} --all --figure {tmp_path}/c.png")
    first, second = (pd.read_csv(run / "claims.csv", index_col="id") for run in (LAPTOP, EXTENDED))
    _, settings, verdicts, numbers, *_ = result.out.split("\n\n")
    assert re.search(r"seeds +\[5\] +\[5, 6, 7\]", settings)
    assert "\nppo.gamma" not in settings
    assert re.findall(r"^\w+\.\S+", verdicts, re.M) == [
        *first.index[first.verdict != second.verdict]
    ]
    moved = first.index[(first.ours - second.ours).abs() > 0]
    assert set(re.findall(r"^\w+\.\S+", numbers, re.M)) == set(moved)
    assert (tmp_path / "c.png").stat().st_size > 10_000


def test_runs_that_differ_only_in_place_are_the_same(command, tmp_path):
    copy = shutil.copytree(LAPTOP, tmp_path / "$copy$")
    settings = (copy / "config.yaml").read_text()
    (copy / "config.yaml").write_text(settings.replace("output: results", "output: elsewhere"))
    result = command(f"compare {LAPTOP} {copy} --figure {tmp_path}/c.svg")
    assert re.findall(r"that differ: (\d+)", result.out) == ["0"] * 4


def test_it_refuses_what_is_no_run_and_spares_a_users_file(command, tmp_path):
    assert "config.yaml is missing" in command(f"compare {LAPTOP} {tmp_path}").err
    (tmp_path / "mine.png").write_text("mine")
    assert command(f"compare {LAPTOP} {LAPTOP} --figure {tmp_path}/mine.png").code == 2
    assert (tmp_path / "mine.png").read_text() == "mine"
