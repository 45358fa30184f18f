"""The verdicts that the claims on fast concept mapping get from made-up results."""

import numpy as np
import pandas as pd
import pytest

from fastmapping.claims import verdicts
from fastmapping.concepts.scoring import SCORES
from fastmapping.papers.fcm.dataset import CONCEPTS
from fastmapping.papers.fcm.results import Results
from fastmapping.papers.fcm.verdicts import FcmEvidence, fcm_claims

CLAIMS = {claim.id: claim for claim in fcm_claims()}


def judge(claim, source, results, is_papers_readout=True):
    return verdicts.judge(claim, source, FcmEvidence(results, is_papers_readout))


def results_with(noise=0.002, **accuracy):
    """Five-shot results with those accuracies, whose permutations score 0.5."""
    rng, rows = np.random.default_rng(0), []
    for encoder, value in accuracy.items():
        for concept in CONCEPTS:
            draws = {
                "estimate": [value],
                "bootstrap": rng.normal(value, noise, 99),
                "permutation": [0.5] * 99,
            }
            rows += [
                (encoder, concept, draw, *[v] * 4) for draw, values in draws.items() for v in values
            ]
    table = pd.DataFrame(rows, columns=["encoder", "concept", "draw", *SCORES])
    return Results(table.assign(seed=0, sweep="shots", setting="5"), pd.DataFrame(), 5, CONCEPTS)


@pytest.mark.parametrize(
    ("claim", "source", "accuracies", "verdict"),
    [
        ("mean-agent", "published", {"curious": 0.626}, "reproduced"),
        ("mean-agent", "published", {"curious": 0.624}, "differs"),
        ("mean-agent", "published", {"curious": 0.666}, "differs"),
        ("mean-agent", "tower", {"curious": 0.6}, "reproduced"),
        ("mean-agent", "tower", {"autoencoder": 0.6}, "not run"),
        ("mean-autoencoder", "tower", {"autoencoder": 0.5}, "differs"),
        ("agent-beats-autoencoder", "tower", {"curious": 0.6, "autoencoder": 0.59}, "reproduced"),
        (
            "agent-beats-autoencoder",
            "tower",
            {"curious": 0.6, "autoencoder": 0.59, "noise": 0.05},
            "differs",
        ),
        ("agent-matches-classifier", "tower", {"curious": 0.6, "classifier": 0.6}, "reproduced"),
        ("agent-matches-classifier", "tower", {"curious": 0.5, "classifier": 0.5}, "differs"),
        ("mean-agent", "tower", {"explorer": 0.645}, "not run"),
        ("explorer-beats-autoencoder", "tower", {"explorer": 0.6, "autoencoder": 0.54}, "holds"),
        ("explorer-beats-autoencoder", "tower", {"explorer": 0.6}, "not run"),
        (
            "explorer-beats-autoencoder",
            "tower",
            {"explorer": 0.6, "autoencoder": 0.54, "autoencoder-other": 0.56},
            "fails",
        ),
        ("colour-tells-nothing", "tower", {"mean-colour": 0.54}, "holds"),
        ("colour-tells-nothing", "tower", {"mean-colour": 0.56}, "fails"),
    ],
)
def test_verdicts_follow_the_numbers(claim, source, accuracies, verdict):
    assert judge(CLAIMS[claim], source, results_with(**accuracies)).verdict == verdict


def test_one_seed_behind_fails_although_the_mean_is_ahead():
    seeds = [
        results_with(**{"explorer": 0.7, "autoencoder": 0.5, "autoencoder-once": 0.52}),
        results_with(explorer=0.54, autoencoder=0.55),
    ]
    draws = pd.concat(each.draws.assign(seed=seed) for seed, each in enumerate(seeds))
    results = Results(draws, pd.DataFrame({"seed": []}), 5, CONCEPTS)
    mean, worst = (
        judge(CLAIMS[f"explorer-{name}"], "tower", results)
        for name in ("beats-autoencoder", "ahead-on-each-seed")
    )
    assert (mean.verdict, worst.verdict) == ("holds", "fails")
    assert (mean.estimate.value, worst.estimate.value) == pytest.approx((9.5, -1))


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


def test_another_read_out_cannot_reproduce_a_claim():
    finding = judge(CLAIMS["mean-agent"], "published", results_with(curious=0.645), False)
    assert (finding.verdict, finding.estimate.value) == ("not run", pytest.approx(64.5))
