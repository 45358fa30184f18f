"""The rules that give verdicts, and `fastmapping verify`."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from project import ROOT

from fastmapping.concepts.scoring import SCORES
from fastmapping.config import merge, read_yaml, resolve
from fastmapping.names import CONCEPTS
from fastmapping.papers.fcm.results import Results
from fastmapping.report import instruction_claims
from fastmapping.report.claims import judge, load_claims

CLAIMS = {claim.id: claim for claim in load_claims()}
EXPECTED = ROOT / "results/expected/laptop"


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
    return Results(table.assign(seed=0, sweep="shots", setting="5"), pd.DataFrame(), 5)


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
    results = Results(draws, pd.DataFrame({"seed": []}), 5)
    mean, worst = (
        judge(CLAIMS[f"explorer-{name}"], "tower", results)
        for name in ("beats-autoencoder", "ahead-on-each-seed")
    )
    assert (mean.verdict, worst.verdict) == ("holds", "fails")
    assert (mean.ours, worst.ours) == pytest.approx((9.5, -1))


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


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(EXPECTED, tmp_path / "laptop")


def change(path, where, column, edit):
    table = pd.read_csv(path)
    rows = table.eval(where)
    assert rows.any()
    table.loc[rows, column] = edit(table.loc[rows, column])
    table.to_csv(path, index=False)


MODEL = "id == 'instructions.models."
CELL = "encoder == 'classifier' and concept == 'orb' and source == "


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


def test_verify_lists_what_was_not_run(run, command):
    change(run / "claims.csv", "source == 'published'", "verdict", lambda _: "not run")
    pd.read_csv(run / "concepts.csv").query("source == 'tower'").to_csv(run / "concepts.csv")
    result = command(f"verify {run} --expected {EXPECTED}")
    assert result.code == 0
    assert "fcm.published.mean-agent" in result.out.partition("Not run:")[2]


def test_a_smoke_run_equals_its_record_and_differs_from_laptops(built, command, tmp_path):
    assert command(f"verify {built.results} --expected {tmp_path}").code == 2
    assert command(f"record {built.results} --expected {tmp_path}").code == 0
    assert command(f"verify {built.results} --expected {tmp_path}").code == 0
    assert command(f"verify {built.results} --expected {EXPECTED}").code == 1


def test_more_seeds_may_come_from_a_larger_run_but_not_from_other_settings(
    built, command, tmp_path
):
    other = shutil.copytree(built.results, tmp_path / "other")
    settings = read_yaml(other / "config.yaml")

    def record(changes):
        (other / "config.yaml").write_text(yaml.safe_dump(merge(settings, changes)))
        return command(f"record {built.results} --more-seeds {other} --expected {tmp_path}/e").code

    assert record({"seeds": [5], "variants": {"curious-more": {}}}) == 0
    assert record({"agent_steps": {"explorer": 99}}) == 2
    assert record({"variants": {"autoencoder-sparse": {"sparse": []}}}) == 2


def test_more_seeds_add_only_to_the_networks_that_the_run_has(run, command, tmp_path):
    (run / "tables").mkdir(exist_ok=True)
    shutil.copy(EXPECTED / "seeds/claims.csv", run / "tables/claims_by_seed.csv")
    (run / "report.html").touch()
    other = shutil.copytree(run, tmp_path / "other")
    concepts = pd.read_csv(run / "concepts.csv")
    more = concepts.query("source == 'tower' and encoder == 'curious'").assign(seed=9)
    # The run has this encoder too, but only on the authors' data.
    pd.concat([more, more.assign(encoder="rewarded-curious")]).to_csv(
        other / "concepts.csv", index=False
    )
    assert command(f"record {run} --more-seeds {other} --expected {tmp_path}/e").code == 0
    recorded = pd.read_csv(tmp_path / "e/seeds/concepts.csv")
    assert set(recorded.query("seed == 9").encoder) == {"curious"}
    assert len(recorded) == len(concepts) + len(more)


@pytest.mark.parametrize("preset", ["laptop", "extended"])
def test_the_recorded_runs_have_todays_claims_and_settings(preset):
    recorded = EXPECTED.with_name(preset)
    settings = read_yaml(recorded / "config.yaml")
    today = resolve(read_yaml(ROOT / "config.yaml"), {"preset": preset}, ROOT / "workflow/presets")
    assert settings == today.model_dump()
    ids = [claim.id_for(source) for claim in CLAIMS.values() for source in claim.sources]
    ids += [claim.full_id for claim in instruction_claims.load_claims()]
    assert pd.read_csv(recorded / "claims.csv").id.tolist() == ids


def test_the_recorded_runs_are_small_enough_for_git():
    files = [path for path in EXPECTED.parent.rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) < 15e6
