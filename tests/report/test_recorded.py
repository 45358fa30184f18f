"""Which recorded run a verdict comes from, and how a shorter run's report shows it."""

import shutil

import pandas as pd
import pytest
from project import ROOT

from fastmapping.papers.fcm.verdicts import fcm_claims
from fastmapping.report.parts import Outline, with_verdicts
from fastmapping.report.recorded import standing_verdicts
from fastmapping.report.templating import render

EXPECTED = ROOT / "results/expected"
CENTRAL, UNTESTED = "fcm.tower.agent-beats-autoencoder", "fcm.tower.code-is-sparse"


@pytest.fixture
def expected(tmp_path):
    """Two records, of which the long one has other numbers and leaves one claim out."""
    for name in ("extended", "long"):
        (tmp_path / name).mkdir()
    claims = pd.read_csv(shutil.copy(EXPECTED / "extended/claims.csv", tmp_path / "extended"))
    claims = claims[claims.id.str.startswith("fcm.")].assign(ours=77.7, verdict="differs")
    claims.loc[claims.id == UNTESTED, "verdict"] = "not run"
    claims.to_csv(tmp_path / "long/claims.csv", index=False)
    return tmp_path


def test_the_long_run_decides_only_the_papers_claims_on_our_networks(expected):
    runs = standing_verdicts(expected).set_index("id").run
    assert sorted(runs.index) == sorted(pd.read_csv(expected / "extended/claims.csv").id)
    assert runs[CENTRAL] == "long"
    others = [UNTESTED, "fcm.published.agent-beats-autoencoder", "fcm.tower.explorer-mean"]
    assert {*runs[[*others, "instructions.models.networks-fail"]]} == {"extended"}


def test_one_seed_has_the_recorded_verdict_beside_it(expected):
    sources = {"published": "Theirs", "tower": "Ours"}
    outline = Outline(paper="fcm", title="", featured="", sources=sources, sections=[])
    judged = with_verdicts(outline, fcm_claims(), EXPECTED / "laptop/claims.csv", expected)
    by_id = {each.row["id"]: each for each in judged}
    assert by_id["fcm.published.agent-beats-autoencoder"].recorded is None
    (expected / "one.j2").write_text('{% import "macros.html.j2" as m %}{{ m.recorded(each) }}')
    shown = render("one.j2", expected, each=by_id[CENTRAL])
    assert by_id[CENTRAL].row["verdict"] == "inconclusive"
    assert all(words in shown for words in ("<code>long</code>", "differs", "77.7 points"))
