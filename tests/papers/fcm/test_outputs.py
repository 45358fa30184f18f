"""What the smoke build wrote: data sets, tables, figures and the report."""

import re
import shlex
import zlib

import numpy as np
import pandas as pd
import pytest
import torch
from markupsafe import escape
from PIL import Image
from project import ROOT, configured

from fastmapping._runtime.settings import read_yaml
from fastmapping.concepts.evaluate import evaluate
from fastmapping.concepts.settings import Readout
from fastmapping.encoders.controls import mean_colour_code
from fastmapping.encoders.weights import load_network
from fastmapping.papers.fcm.departures import find_departures
from fastmapping.papers.fcm.verdicts import fcm_claims
from fastmapping.papers.instructions.verdicts import instruction_claims
from fastmapping.report.departures import departures_in
from fastmapping.report.provenance import command_for
from fastmapping.tower.state import FLOORS
from fastmapping.tower.vocabulary import CLASSES, CONCEPTS


def table(built, name):
    return pd.read_csv(built.results / name)


def test_negatives_match_positives_and_lack_only_the_concept(built, smoke_config):
    cases = table(built, "tower/cases.csv").join(table(built, "tower/labels.csv"), on="frame")
    count, place = smoke_config.test_set.frames_per_concept, ["tower", "floor", "theme"]
    for concept in CONCEPTS:
        positives, negatives = (
            cases[(cases.concept == concept) & (cases.present == p)] for p in (1, 0)
        )
        assert len(positives) == positives.tower.nunique() == positives[concept].sum() == count
        assert (positives[place].to_numpy() == negatives[place].to_numpy()).all()
        assert (negatives.share == 0).all()
        assert negatives[list(CONCEPTS)].any(axis=1).all()
        assert positives.share.max() > 3 * positives.share.min(), "it must be seen near and far"
        assert positives.theme.nunique() == 2
        assert (positives[list(CONCEPTS)].sum(axis=1) > 1).any(), "it must co-occur with others"


def test_training_frames_cover_every_class_and_floor_and_no_test_tower(built, smoke_config):
    frames = table(built, "models/frames-0.csv")
    assert (
        len(frames)
        == len(np.load(built.results / "models/frames-0.npy"))
        == smoke_config.collect.frames
    )
    assert frames[list(CLASSES)].sum().min() >= smoke_config.collect.frames_per_class
    assert frames.floor.nunique() > 0.75 * FLOORS
    for tested in ("tower/labels.csv", "tower/rewarded-0.episodes.csv"):
        assert frames.tower.max() < table(built, tested).tower.min()


def test_the_colour_control_would_notice_a_concept_that_colour_gives_away(built):
    frames, present = np.load(built.results / "tower/frames.npy"), np.arange(480) % 2
    frames[present == 1, ..., 2] //= 3
    rng = np.random.default_rng(0)
    code = mean_colour_code(frames, rng)
    scores = evaluate(
        code, {"tinted": np.flatnonzero(present)}, Readout(activity="paper"), 100, "held-out", 0
    )
    assert scores.accuracy.mean() > 0.6


def test_tables_have_the_promised_columns(built):
    claims, concepts = table(built, "claims.csv"), table(built, "concepts.csv")
    assert ",".join(claims) == "id,source,statement,paper,ours,low,high,verdict,reason,kind,seeds"
    assert ",".join(concepts) == "source,encoder,seed,concept,shots,accuracy"
    assert claims.id.is_unique
    assert claims.reason.notna().all()
    unmeasured = claims[(claims.source == "tower") & claims.ours.isna()]
    assert unmeasured.reason.str.contains("leave out.*(?:shots|contrastive)|undefined").all()
    assert concepts.accuracy.between(0, 1).all()
    assert (concepts.groupby(["source", "encoder"]).size() == len(CONCEPTS)).all()
    assert not set(claims.verdict[claims.kind == "own"]) & {"reproduced", "differs"}
    assert not set(claims.verdict[claims.kind != "own"]) & {"holds", "fails"}


def test_one_seed_decides_nothing_about_training(built):
    claims = table(built, "claims.csv").query("source == 'tower'")
    decided = claims.id[~claims.verdict.isin(["inconclusive", "not run", "not checkable"])]
    assert decided.str.contains("neighbours|colour").all()


def test_a_check_of_a_file_against_itself_is_only_consistent(built, people_data):
    claims = table(built, "claims.csv")
    assert set(claims.id[claims.verdict == "consistent"].str.split(".").str[2]) == {"item", "cell"}
    assert (claims.verdict == "consistent").sum() == 16


def test_a_claims_number_comes_from_the_concept_table(built):
    means = (
        100
        * table(built, "concepts.csv").query("source == 'tower'").groupby("encoder").accuracy.mean()
    )
    ours = table(built, "claims.csv").set_index("id").ours["fcm.tower.agent-beats-autoencoder"]
    assert ours == pytest.approx(means["curious"] - means["autoencoder"], abs=0.002)


def test_the_last_stage_of_training_is_the_finished_network(built):
    last = table(built, "tables/tower/traces.csv").groupby("encoder").last()
    finished = table(built, "tables/tower/networks.csv").set_index("encoder").loc[last.index]
    np.testing.assert_allclose(last.active, finished.active, atol=0.001)
    np.testing.assert_allclose(last["mean"], finished["mean"], atol=2)  # other trials
    assert (last.seen == 1024).all()


def test_an_explorer_in_other_light_is_tested_in_that_light(built):
    name, tower = "explorer-floor-light", built.results / "tower"
    frames = np.load(tower / name / "frames.npy")
    assert not np.array_equal(frames, np.load(tower / "frames.npy"))
    encoder = load_network(built.results / f"models/{name}-0.safetensors").encoder
    codes = np.load(tower / f"{name}-0.test.npy")
    np.testing.assert_allclose(codes, encoder(torch.from_numpy(frames)), atol=1e-4)


def test_the_networks_claim_is_the_best_mean_and_waits_for_full_length_training(built):
    runs = table(built, "tables/instructions/networks.csv").query("training == 'paper'")
    means = runs[runs["items"] == "test"].groupby(["architecture", "width"]).accuracy.mean()
    claim = table(built, "claims.csv").set_index("id").loc["instructions.models.networks-fail"]
    assert (len(means), claim.ours, claim.verdict) == (3, 100 * means.max(), "not run")


def test_a_lead_in_likelihood_is_the_difference_of_two_sums(built, people_data):
    nats = table(built, "tables/instructions/likelihood.csv").query("experiment == 1")
    totals, claims = nats.groupby("who").nats.sum(), table(built, "claims.csv").set_index("id")
    lead = claims.ours["instructions.models.biases-explain-errors"]
    assert lead == pytest.approx(totals["biased"] - totals["biased-none"], abs=0.01)
    assert (nats.groupby("who").size() == 10).all()


def test_sparsity_on_the_authors_frames_equals_a_direct_count(built, authors_data):
    code = np.load(authors_data / "EncInt.npy")
    claim = table(built, "claims.csv").set_index("id").loc["fcm.published.mean-active"]
    assert claim.ours == pytest.approx(
        (abs(code) > abs(code.mean(axis=0))).sum(axis=1).mean(), abs=0.001
    )
    assert claim.verdict == "not checkable"


def test_the_report_holds_every_claim_and_figure_and_needs_no_other_file(built):
    page = built.read("results/smoke/report.html")
    assert "retrained numbers mean nothing" in page
    for paper, claims in (("fcm", fcm_claims()), ("instructions", instruction_claims())):
        for claim in claims:
            assert f'id="{claim.full_id(paper)}"' in page
            assert claim.cell or "`" in claim.statement or escape(claim.statement) in page
    pictures = [*built.results.glob("figures/*.png"), *built.results.glob("figures/*.gif")]
    assert all(f"figures/{path.stem}." in page for path in pictures)
    assert page.count('src="data:image') == page.count('src="') >= len(pictures)
    assert_links_lead_somewhere(page)


def assert_links_lead_somewhere(page):
    anchors = re.findall(r' id="(.*?)"', page)
    assert len(anchors) == len(set(anchors))
    assert {f"#{each}" for each in anchors} >= set(re.findall(r'href="(?!data:)(.*?)"', page))


def test_figures_for_print_have_a_journals_width_and_no_small_text(built, authors_data):
    files = sorted(built.results.glob("figures/*-print.pdf"))
    assert len(files) == 11
    for file in files:
        pdf = file.read_bytes()
        width = float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) / 72
        assert round(width, 2) in (3.4, 7), file.name
        drawing = zlib.decompressobj().decompress(pdf.partition(b"stream\n")[2])
        assert min(map(float, re.findall(rb"/F\d+ (\S+) Tf", drawing))) >= 7, file.name
    drawn = table(built, "figures/accuracy-published-print.csv")
    assert set(drawn.encoder) == {"curious", "autoencoder", "classifier", "random"}
    assert set(table(built, "figures/shots-published-print.csv").concept) == {"level_door"}


def test_the_command_on_the_page_gives_the_runs_settings():
    changed = configured("smoke", seeds=[1, 2], ppo={"gamma": 0.9}, output="elsewhere")
    assert shlex.split(command_for(changed.model_dump(), published_only=True))[3:] == [
        *("published", "--config", "preset=smoke"),
        *("seeds=[1, 2]", 'ppo={"gamma": 0.9}'),
    ]


def test_every_figure_is_a_png_and_a_pdf_and_the_film_moves(built):
    pngs = list(built.results.glob("figures/*.png"))
    assert len(pngs) >= 24
    assert all(png.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for png in pngs)
    with Image.open(built.results / "figures/film-tower-explorer.gif") as film:
        assert film.n_frames > 50


def test_departures_are_off_in_paper_and_listed_otherwise():
    def departures(preset):
        config, paper = (
            configured(preset).model_dump(),
            read_yaml(ROOT / "workflow/presets/paper.yaml"),
        )
        found = find_departures(config, paper) + departures_in(["rnn"], config, paper)
        return {f"{each.section}.{each.key}" for each in found}

    assert departures("paper") == set()
    assert departures("laptop") >= {"network.input", "ppo.patience", "tower.frame_size"}
    assert "rnn.presentations" in departures("laptop") - departures("extended")


def test_figure_6_shows_the_numbers_of_the_whole_sweep(built, authors_data):
    keys, scores = ["encoder", "sweep", "setting", "concept"], ["accuracy_low", "accuracy"]
    quick, whole = (
        table(built, f"tables/published/{name}.csv").set_index(keys)
        for name in ("accuracy", "sweeps")
    )
    shots = quick.query("sweep == 'shots'")
    assert len(shots) == 6 * 7
    pd.testing.assert_frame_equal(shots[scores], whole.loc[shots.index, scores])
    assert quick.accuracy.equals(whole.accuracy.loc[quick.index])


def test_the_report_on_the_authors_data_has_the_same_verdicts_and_nothing_of_ours(built):
    whole, alone = table(built, "claims.csv"), table(built, "claims-published.csv")
    pd.testing.assert_frame_equal(
        whole.query("source == 'published'").reset_index(drop=True), alone
    )
    page = built.read("results/smoke/report-published.html")
    assert "Nothing was trained" in page
    assert not re.search("Built-in tower|fcm\\.tower|instructions\\.models", page)
    assert_links_lead_somewhere(page)
