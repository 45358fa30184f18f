"""The verdicts that the claims on fast concept mapping get from made-up results."""

import re

import numpy as np
import pandas as pd
import pytest
from project import ROOT, configured

from fastmapping.claims import verdicts
from fastmapping.concepts.draws import NOISES, LabelledCode
from fastmapping.concepts.scoring import SCORES
from fastmapping.concepts.sweeps import run_sweeps
from fastmapping.concepts.trials import Cases
from fastmapping.concepts.tuning import run_tuning
from fastmapping.papers.fcm.dataset import CONCEPTS
from fastmapping.papers.fcm.evidence import Numbers
from fastmapping.papers.fcm.results import Results
from fastmapping.papers.fcm.verdicts import FcmEvidence, fcm_claims
from fastmapping.workflow.build import Build

BY_SOURCE = {(claim.id, claim.source): claim for claim in fcm_claims()}
CLAIMS = {name: claim for (name, source), claim in BY_SOURCE.items() if source == "published"}
NO_MEASURES = pd.DataFrame(columns=["encoder", "seed", "measure", "value"])


def judge(name, source, results, **departures):
    evidence = FcmEvidence(Numbers(results, source == "tower", departures))
    return verdicts.judge(BY_SOURCE[name, source], evidence)


def results_with(noise=0.002, recall=0.6, trials=1000, **accuracy):
    """Five-shot results with those accuracies, or with one for each seed. Chance is 0.5."""
    rng, rows = np.random.default_rng(0), []
    for encoder, by_seed in accuracy.items():
        for concept in CONCEPTS:
            shifts = {"estimate": [0], "bootstrap": rng.normal(0, noise, 30)}
            for seed, value in enumerate(np.atleast_1d(by_seed)):
                for draw, each in (shifts | {"permutation": [0.5 - value] * 19}).items():
                    rows += [(encoder, seed, concept, draw, value + shift) for shift in each]
    table = pd.DataFrame(rows, columns=["encoder", "seed", "concept", "draw", "accuracy"])
    table = table.assign(**dict.fromkeys(SCORES[1:], recall), **dict.fromkeys(NOISES, 0))
    table = table.assign(sweep="shots", setting="5", trials=trials)
    return Results(table, NO_MEASURES, 5, CONCEPTS)


LEAD, MATCH = "agent-beats-autoencoder", "agent-matches-classifier"
THREE = np.array([-0.002, 0, 0.002])


@pytest.mark.parametrize(
    ("claim", "source", "accuracies", "verdict"),
    [
        ("mean-agent", "published", {"curious": 0.626}, "reproduced"),
        ("mean-agent", "published", {"curious": 0.624}, "differs"),
        ("mean-agent", "published", {"curious": 0.666}, "differs"),
        ("mean-agent", "published", {"curious": 0.666, "trials": 10}, "inconclusive"),
        ("mean-agent", "tower", {"curious": 0.645 + THREE}, "not checkable"),
        ("mean-agent", "tower", {"explorer": 0.645}, "not run"),
        (LEAD, "published", {"curious": 0.6, "autoencoder": 0.59}, "reproduced"),
        (LEAD, "published", {"curious": 0.6, "autoencoder": 0.59, "noise": 0.05}, "inconclusive"),
        (LEAD, "tower", {"curious": 0.7, "autoencoder": 0.55}, "inconclusive"),
        (LEAD, "tower", {"curious": [0.7, 0.7], "autoencoder": [0.55, 0.55]}, "inconclusive"),
        (LEAD, "tower", {"curious": 0.6 + THREE, "autoencoder": 0.55 - THREE}, "reproduced"),
        (LEAD, "tower", {"curious": 0.55 + THREE, "autoencoder": 0.6 - THREE}, "differs"),
        (LEAD, "tower", {"curious": [0.7, 0.7, 0.54], "autoencoder": [0.55] * 3}, "inconclusive"),
        (MATCH, "published", {"curious": 0.6, "classifier": 0.6}, "reproduced"),
        (MATCH, "published", {"curious": 0.5, "classifier": 0.5}, "inconclusive"),
        (MATCH, "published", {"curious": 0.52, "classifier": 0.52}, "inconclusive"),
        (MATCH, "published", {"curious": 0.5, "classifier": 0.7}, "differs"),
        ("colour-tells-nothing", "tower", {"mean-colour": 0.54}, "holds"),
        ("colour-tells-nothing", "tower", {"mean-colour": 0.56}, "fails"),
        ("untrained-is-near-chance", "tower", {"untrained": 0.5 + THREE}, "holds"),
        (
            "untrained-is-near-chance",
            "tower",
            {"untrained": [0.5] * 3, "recall": 1},
            "inconclusive",
        ),
    ],
)
def test_verdicts_follow_the_numbers(claim, source, accuracies, verdict):
    assert judge(claim, source, results_with(**accuracies)).verdict == verdict


@pytest.mark.parametrize(
    ("others", "verdict"),
    [
        ({}, "holds"),
        ({"autoencoder-b": [0.63] * 3}, "fails"),
        ({"autoencoder-b": 0.63}, "holds"),
        ({"colour-histogram": [0.63] * 3}, "fails"),
        ({"contrastive-b": []}, "not run"),
        ({"explorer": [0.61, 0.61, 0.61, 0.4, 0.4]}, "holds"),  # the last two have no partners
    ],
)
def test_the_explorer_must_beat_each_control_that_has_all_seeds(others, verdict):
    controls = "autoencoder", "colour-histogram", "random-features", "contrastive-b"
    usual = dict.fromkeys(controls, 0.54 - THREE) | {"explorer": 0.61 + THREE}
    results = results_with(**usual | others)
    assert judge("explorer-beats-controls", "tower", results).verdict == verdict


def test_no_value_from_the_paper_judges_our_tower_and_every_equivalence_needs_a_signal():
    for claim in fcm_claims():
        assert claim.where or claim.kind == "own"
        if claim.rule and not claim.uncheckable:
            assert claim.source == "published" or not claim.rule.needs_papers_value
            assert "signal" in claim.needs or not claim.rule.equal_within


def test_a_users_world_gets_no_claim_about_the_towers_own_things():
    claims = [claim for claim in fcm_claims("pond") if claim.source == "pond"]
    assert "agent-beats-autoencoder" in [claim.id for claim in claims]
    for claim in claims:
        words = f"{claim.statement} {claim.measured} {claim.unit} {claim.ours}"
        assert not re.search("tower|floor|door|key|orb|room|six concepts", words), claim.id


@pytest.mark.slow
@pytest.mark.parametrize("source", ["published", "tower"])
@pytest.mark.parametrize("share_active", [0.5, 0.04, 0.995], ids=["dense", "sparse", "all on"])
def test_random_bits_reproduce_no_claim_about_the_agent(source, share_active):
    """Every other code is random too, which is the best case for a lead or a tie."""
    config, rng = configured(), np.random.default_rng(0)
    few = {"trials": 100, "resamples": 12, "permutations": 19, "trials_per_resample": 2}
    settings, shown = config.concepts.model_copy(update=few), np.arange(720) % 6
    concepts = [Cases.from_labels(name, shown == n) for n, name in enumerate(CONCEPTS)]
    answers = {name: shown == n for n, name in enumerate(CONCEPTS)}
    tables, protocol = [], getattr(config.protocol, source)
    for seed in range(3 if source == "tower" else 1):
        for encoder in ("curious", "autoencoder", "classifier", "random"):
            is_on = rng.random((720, 64)) < (share_active if encoder == "curious" else 0.5)
            data = LabelledCode(1.0 * is_on, concepts, np.arange(720), answers)
            parts = [run_sweeps(data, settings, protocol, "", full=encoder == "curious")]
            parts += [run_tuning(data, settings)] if encoder == "curious" else []
            tables += [part.assign(encoder=encoder, seed=seed) for part in parts]
    results = Results(pd.concat(tables), NO_MEASURES, 5, list(CONCEPTS))
    found = {
        name: judge(name, source, results).verdict
        for (name, its), claim in BY_SOURCE.items()
        if its == source and "curious" in f"{claim.ours} {claim.needs}"
    }
    assert sum(verdict != "not run" for verdict in found.values()) >= 20
    assert [name for name, verdict in found.items() if verdict in verdicts.PASSED] == []


def test_the_papers_means_and_leads_follow_from_its_cells():
    def cells(name):
        return np.array(
            [claim.paper for key, claim in CLAIMS.items() if key.startswith(name + ".")]
        )

    agent, autoencoder = cells("five-shot.curious"), cells("five-shot.autoencoder")
    derived = {
        "mean-agent": agent.mean(),
        "mean-own-output": cells("own-output").mean(),
        "agent-beats-autoencoder": (agent - autoencoder).mean(),
        "agent-beats-autoencoder-on-all": (agent - autoencoder).min(),
        "agent-beats-random-on-all": (agent - cells("five-shot.random")).min(),
        "agent-ahead-at-all-shots": (
            cells("level-door.curious") - cells("level-door.autoencoder")
        ).min(),
    }
    assert derived == pytest.approx({key: CLAIMS[key].paper for key in derived}, abs=0.06)


def test_a_claim_is_judged_at_the_papers_settings_or_is_not_run():
    results = results_with(curious=0.738)
    for departure in ({"shots": 1}, {"threshold": 0.4}, {"method": "svm"}):
        finding = judge("mean-agent", "published", results, **departure)
        assert (finding.verdict, finding.estimate.value) == ("not run", pytest.approx(73.8))
    named = "level-door.curious.5-shots"  # it has its own place in the sweep of shots
    assert judge(named, "published", results, shots=1).verdict == "reproduced"
    assert judge(named, "published", results, pairs=4).verdict == "not run"


@pytest.mark.parametrize(
    ("changes", "published", "tower"),
    [
        ({}, {}, {}),
        ({"concepts": {"threshold": None}}, {}, {}),
        ({"concepts": {"shots": 1}}, {"shots": 1}, {"shots": 1}),
        ({"concepts": {"activity": "tails"}}, {"activity": "tails"}, {"activity": "tails"}),
        ({"protocol": {"published": "held-out"}}, {"protocol": "held-out"}, {}),
    ],
)
def test_the_plan_names_each_departure(changes, published, tower, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Build(configured("smoke", papers=["fcm"], **changes), ROOT / "workflow").papers["fcm"]
    plan.has_data = True
    found = plan.judging(["published", "tower"]).step.settings["departures"]
    assert found == {"published": published, "tower": tower}
