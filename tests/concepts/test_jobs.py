"""The workflow's concept jobs, called as the workflow calls them, on a small made-up test set."""

import json

import numpy as np
import pandas as pd
import pytest
from pydantic import validate_call

from fastmapping.concepts.analyse import score_concept, sweep_encoder, trace_encoder, work_example
from fastmapping.concepts.comparison import compare_methods
from fastmapping.concepts.draws import LabelledCode
from fastmapping.concepts.evaluate import evaluate
from fastmapping.concepts.scoring import scores_of
from fastmapping.concepts.settings import ConceptSettings, checked_readout
from fastmapping.concepts.sparsity import describe_sparsity
from fastmapping.concepts.trials import Cases
from fastmapping.concepts.tuning import run_tuning
from fastmapping.errors import InputError

FRAMES, UNITS = 180, 24
SHOWS = {"cat": np.arange(FRAMES) % 3 == 0, "dog": np.arange(FRAMES) % 3 == 1}
DENSITIES = {"sparse": 0.15, "dense": 0.5}
SETTINGS = {
    "shots": 5,
    "pairs": 10,
    "threshold": 0.2,
    "fixed_activity": 0.9,
    "sweeps": {"shots": [1, 3, 8], "pairs": [2, 12], "threshold": [0, 0.5]},
    "trials": 12,
    "resamples": 2,
    "permutations": 19,
    "trials_per_resample": 2,
    "seed": 3,
}
OTHER_READOUTS = [
    {"order": 1},
    {"order": 3},
    {"activity": "fixed"},
    {"activity": "tails"},
    {"activity": "tails", "threshold": None},
    {"method": "prototype"},
    {"method": "neighbours"},
    {"method": "svm"},
    {"method": "logistic"},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("test-set"), np.random.default_rng(0)
    signal = sum(
        np.outer(shows, np.arange(UNITS) // 6 == n) for n, shows in enumerate(SHOWS.values())
    )
    for name, density in DENSITIES.items():
        is_on = rng.random(signal.shape) < density + 0.45 * signal
        np.save(folder / f"{name}.npy", (is_on * rng.uniform(0.5, 1.5, signal.shape)).astype("f4"))
    labels = pd.DataFrame(SHOWS).astype(int)
    labels.assign(episode=np.arange(FRAMES) // 4).to_csv(folder / "labels.csv", index=False)
    (labels ^ (rng.random(labels.shape) < 0.2)).to_csv(folder / "answers.csv", index=False)
    cases = labels.reset_index(names="frame").melt("frame", None, "concept", "present")
    cases.to_csv(folder / "cases.csv", index=False)
    return folder


def inputs(folder, **changes):
    files = {name: str(folder / f"{name}.csv") for name in ("labels", "cases")}
    return files | {"seed": 7, "sampled": "episode", "concepts": SETTINGS | changes}


def sweep(folder, encoder="sparse", protocol="held-out", full=True, answers=None, **changes):
    validate_call(sweep_encoder)(
        encoder=encoder,
        encodings=folder / f"{encoder}.npy",
        protocol=protocol,
        full=full,
        draws=folder / "draws.csv",
        answers=answers,
        **inputs(folder, **changes),
    )
    return pd.read_csv(folder / "draws.csv", dtype={"setting": str})


def score(folder, concept, protocol="authors", **changes):
    validate_call(score_concept)(
        concept=concept,
        encoders=list(DENSITIES),
        encodings=[folder / f"{encoder}.npy" for encoder in DENSITIES],
        protocol=protocol,
        draws=folder / "concept.csv",
        answers=folder / "answers.csv",
        answers_of="dense",
        **inputs(folder, **changes),
    )
    return pd.read_csv(folder / "concept.csv", dtype={"setting": str})


def accuracy(draws, sweep, setting):
    rows = draws[(draws.draw == "estimate") & (draws.sweep == sweep) & (draws.setting == setting)]
    return rows.accuracy.mean()


@pytest.mark.parametrize(
    ("protocol", "changes"),
    [
        ("authors", {}),
        ("held-out", {}),
        ("held-out", {"order": 3}),
        ("authors", {"method": "svm"}),
        ("held-out", {"activity": "tails", "threshold": None}),
    ],
    ids=str,
)
def test_one_concept_gets_exactly_the_rows_of_the_sweeps(folder, protocol, changes):
    sparse = sweep(folder, "sparse", protocol, **changes)
    dense = sweep(folder, "dense", protocol, answers=folder / "answers.csv", **changes)
    expected = pd.concat([sparse, dense]).query(
        "concept == 'dog' and (sweep == 'shots' and setting == '5' and draw != 'permutation'"
        " or setting == 'own output' and draw == 'estimate')"
    )
    expected = expected.drop(columns="chosen").reset_index(drop=True)
    assert len(expected) == 7
    assert score(folder, "dog", protocol, **changes).equals(expected)


def test_an_unknown_concept_is_refused(folder):
    with pytest.raises(InputError, match="no concept 'cow', only cat, dog"):
        score(folder, "cow")


@pytest.mark.parametrize("changes", OTHER_READOUTS, ids=str)
def test_the_usual_readout_agrees_with_the_command_line(folder, changes):
    given = changes if "method" in changes else {"pairs": 10, "threshold": 0.2} | changes
    if given.get("activity") == "fixed":
        given |= {"activity": None, "fixed_activity": SETTINGS["fixed_activity"]}
    positives = {"cat": np.flatnonzero(SHOWS["cat"])}
    readout = checked_readout("paper", **given)
    assert ConceptSettings(**SETTINGS | changes).readout() == readout

    trials = evaluate(np.load(folder / "sparse.npy"), positives, readout, 200, "held-out", 0)
    sweeps = SETTINGS["sweeps"] | {"shots": [1]}
    ours = score(folder, "cat", "held-out", trials=200, sweeps=sweeps, **changes).iloc[0]
    for name in ("accuracy", "precision", "recall"):
        assert ours[name] == pytest.approx(trials[name].mean(), abs=5 * trials[name].sem())


@pytest.mark.parametrize("changes", [{"order": 1}, {"order": 3}, {"method": "svm"}], ids=str)
def test_named_readouts_keep_their_meaning_whatever_the_usual_one(folder, changes):
    usual, other = sweep(folder, trials=300), sweep(folder, trials=300, **changes)
    for name in ("single units", "pairs", "triplets", "fixed threshold", "svm"):
        expected = accuracy(usual, "readout", name)
        assert accuracy(other, "readout", name) == pytest.approx(expected, abs=0.015)
    # The sweep of pairs stays FCM's, with the usual order.
    fcm = ("single units", "pairs", "triplets")[changes.get("order", 2) - 1]
    expected = accuracy(usual, "readout", fcm)
    assert accuracy(other, "pairs", "10") == pytest.approx(expected, abs=0.015)


def test_without_a_threshold_the_papers_rule_cuts_at_the_papers_threshold(folder):
    assert sweep(folder, threshold=None).equals(sweep(folder))


def test_the_tails_rule_sweeps_with_its_own_cut(folder):
    draws = sweep(folder, activity="tails", threshold=None)
    settings = draws.groupby("sweep").setting.unique().map(list)
    assert settings["pairs"] == ["2", "10", "12"]
    assert settings["threshold"] == ["0", "0.5"]


def test_tuning_finds_that_pairs_help_only_where_no_single_unit_tells():
    """Each unit is on in half of the frames of either side. Only its partner gives it away."""
    rng, shows = np.random.default_rng(0), np.arange(400) % 2 == 0
    first = rng.random((400, 6)) < 0.5
    codes = {
        "together": np.hstack([first, first == shows[:, None]]),
        "alone": rng.random((400, 12)) < np.where(shows, 0.8, 0.2)[:, None],
    }
    sweeps = SETTINGS["sweeps"] | {"threshold": [n / 10 for n in range(11)]}
    changes = {"shots": 50, "pairs": 6, "trials": 100, "sweeps": sweeps}
    gains = {}
    for name, code in codes.items():
        data = LabelledCode(1.0 * code, [Cases.from_labels("c", shows)], np.arange(400))
        rows = run_tuning(data, ConceptSettings(**SETTINGS | changes)).query("draw == 'estimate'")
        tuned = rows[rows.sweep == "tuned"].set_index("setting").accuracy
        gains[name] = tuned["pairs"] - tuned["single units"]
    assert gains["together"] > 0.2
    assert gains["alone"] < 0.01  # for independent units, counting single ones is the best rule


def test_a_tuned_score_gains_nothing_from_its_choice():
    """On noise, the best threshold in hindsight is above chance. One from other frames is not."""
    sweeps = SETTINGS["sweeps"] | {"threshold": [n / 10 for n in range(11)]}
    settings = ConceptSettings(**SETTINGS | {"sweeps": sweeps, "trials": 4})
    cases, tuned, best = [Cases.from_labels("c", np.arange(60) % 2)], [], []
    for seed in range(60):
        code = 1.0 * (np.random.default_rng(seed).random((60, 12)) < 0.5)
        rows = run_tuning(LabelledCode(code, cases, np.arange(60)), settings)
        rows = rows[rows.draw == "estimate"]
        tuned.append(rows.accuracy[(rows.sweep == "tuned") & (rows.setting == "pairs")].item())
        best.append(rows.accuracy[rows.sweep == "tuning pairs"].max())
    assert np.mean(best) > 0.52
    assert np.mean(tuned) == pytest.approx(0.5, abs=0.015)


def test_precision_leaves_out_the_trials_that_detect_nothing():
    detections = np.array([[9, 1], [0, 0], [0, 2]])
    np.testing.assert_array_equal(scores_of(detections, np.array(10))[:, 1], [0.9, np.nan, 0])


@pytest.mark.parametrize("changes", [{}, {"method": "svm", "threshold": None}], ids=str)
def test_every_table_ends_in_its_encoder_and_seed(folder, tmp_path, changes):
    given = inputs(folder, **changes) | {"encoder": "sparse", "encodings": folder / "sparse.npy"}
    out = {name: tmp_path / f"{name}.csv" for name in ("measures", "activity", "sample")}
    validate_call(compare_methods)(**given, measures=tmp_path / "methods.csv")
    validate_call(describe_sparsity)(
        **{name: given[name] for name in ("encoder", "seed", "encodings", "labels", "sampled")},
        **{"frames_name": "test set", "fixed_activity": 0.5, "resamples": 2, "resampling_seed": 0},
        **out,
    )
    np.save(tmp_path / "stages.npy", [np.load(folder / f"{name}.npy") for name in DENSITIES])
    validate_call(trace_encoder)(
        **{name: given[name] for name in ("encoder", "seed", "cases", "concepts")},
        **{"encodings": tmp_path / "stages.npy", "protocol": "held-out"},
        trace=tmp_path / "trace.csv",
    )
    tables = [sweep(folder, full=False, **changes), *map(pd.read_csv, tmp_path.glob("*.csv"))]
    assert len(tables) == 6
    for table in tables:
        last = table.iloc[:, -2:].drop_duplicates().to_dict("records")
        assert last == [{"encoder": "sparse", "seed": 7}]


def test_the_worked_example_draws_pairs_whatever_the_usual_readout(folder, tmp_path):
    def example(**changes):
        files = (folder / name for name in ("sparse.npy", "labels.csv", "cases.csv"))
        validate_call(work_example)(*files, SETTINGS | changes, tmp_path / "example.json")
        return json.loads((tmp_path / "example.json").read_text())

    assert np.shape(example()["pairs"]) == (10, 2)
    assert example(order=3, method="svm", threshold=None) == example()
    assert example(activity="fixed") != example()
