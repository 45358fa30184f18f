"""`FastConceptMapper`, and the read-outs behind it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import fractional_matrix_power
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from fastmapping import FastConceptMapper
from fastmapping.concepts import linear, views
from fastmapping.errors import InputError

METHODS = ["fcm", "prototype", "neighbours", "svm", "logistic"]


@parametrize_with_checks([FastConceptMapper(method) for method in METHODS])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def world(rows=300, seed=0):
    """Sparse noise on 40 units. Each of three classes has four units of its own."""
    rng = np.random.default_rng(seed)
    classes = np.arange(rows) % 3
    code = rng.random((rows, 40)) * (rng.random((rows, 40)) < 0.1)
    code[:, :12] = np.eye(3).repeat(4, axis=1)[classes] * rng.uniform(1, 2, (rows, 12))
    return code, np.array(["ant", "bee", "cow"])[classes]


def taught(method, names=("ant", "bee"), **settings):
    code, classes = world()
    mapper = FastConceptMapper(method, **settings).fit(code)
    for name in names:
        negatives = code[classes != name][:6] if method in linear.NEED_NEGATIVES else None
        mapper.add_concept(name, code[classes == name][:5], negatives)
    return mapper


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_five_examples_find_a_concept_in_new_rows_whatever_the_batch(method):
    mapper, (new, classes) = taught(method), world(60, seed=1)
    assert (mapper.detect(new) == (classes[:, None] == ["ant", "bee"])).mean() > 0.97
    alone = np.concatenate([mapper.evidence(row[None]) for row in new])
    crowded = mapper.evidence(np.vstack([new, 1000 * np.ones((30_000, 40))]))[:60]
    np.testing.assert_allclose(alone, crowded, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_a_concept_is_the_same_whatever_else_was_learnt(method):
    new = world(60, seed=1)[0]
    alone, last = taught(method, ["bee"]), taught(method, ["cow", "ant", "bee"])
    np.testing.assert_array_equal(alone.evidence(new)[:, 0], last.evidence(new)[:, 2])


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_sums_to_the_evidence(method):
    mapper, new = taught(method), world(4, seed=1)[0]
    sums = [mapper.explain(row, "bee").contribution.sum() for row in new]
    np.testing.assert_allclose(sums, mapper.evidence(new)[:, 1], atol=1e-12)


def test_fcm_by_hand_with_named_units():
    background = pd.DataFrame([[2, 2, 2, 2], [0, 0, 0, 0]], columns=list("abcd"))
    examples = pd.DataFrame([[2, 2, 0, 0], [2, -2, 2, 0]], columns=list("abcd"))
    mapper = FastConceptMapper(activity="paper", threshold=0.25).fit(background)
    mapper.add_concept("x", examples)
    new = pd.DataFrame([[2, 2, 0, 2], [0, 2, 2, 0], [1, 1, 1, 1]], columns=list("abcd"))
    assert mapper.evidence(new)[:, 0].tolist() == [0.5, 0.25, 0]
    assert mapper.predict(new)[:, 0].tolist() == [1, 1, 0]
    assert mapper.explain(new.iloc[0], "x").iloc[0].tolist() == [("a", "b"), 0.5, True, 0.5]


def test_predictions_take_the_form_of_the_labels():
    code, classes = world()
    columns = pd.get_dummies(classes)
    for labels in (classes, classes == "bee", columns):
        mapper = FastConceptMapper().fit(code[:15], labels[:15], background=code)
        np.testing.assert_array_equal(mapper.predict(code), labels)
    assert list(mapper.concepts_) == ["ant", "bee", "cow"]
    two = FastConceptMapper().fit(code[:2], classes[:2], background=code)
    assert two.add_concept("cow", code[2:3]).score(code, classes) == 1


def test_damping_is_whitening_with_a_shrunk_covariance():
    pool = np.random.default_rng(0).exponential(size=(200, 12)) @ np.triu(np.ones((12, 12)))
    compressed = np.arcsinh(pool / np.abs(pool).mean())
    covariance = np.cov(compressed.T, bias=True)
    shrunk = covariance + views.DAMPING_FROM * np.trace(covariance) / 12 * np.eye(12)
    expected = (compressed - compressed.mean(axis=0)) @ fractional_matrix_power(shrunk, -0.5)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(views.Damped.fit(pool)(pool), expected, atol=1e-8)


def test_the_probe_is_scikit_learns_logistic_regression():
    code, classes = world(30)
    mapper = FastConceptMapper("logistic").fit(code, classes == "ant")
    plain = LogisticRegression(class_weight="balanced", tol=1e-8)
    expected = plain.fit(mapper.view_(code), classes == "ant").decision_function(mapper.view_(code))
    np.testing.assert_allclose(mapper.decision_function(code), expected, atol=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_saved_concepts_answer_alike_and_can_grow(method, tmp_path):
    (code, classes), path = world(), tmp_path / "concepts.json"
    taught(method).save(path)
    loaded = FastConceptMapper.load(path)
    assert loaded.readout_.model_dump() == taught(method).readout_.model_dump()
    negatives = code[classes != "cow"][:6] if method in linear.NEED_NEGATIVES else None
    loaded.add_concept("cow", code[classes == "cow"][:5], negatives, background=code)
    whole = taught(method, ["ant", "bee", "cow"])
    np.testing.assert_allclose(loaded.evidence(code), whole.evidence(code), atol=1e-12)


@pytest.mark.parametrize("labels", [[7, 8, 9] * 5, [True, False, False] * 5, [0.0, 1.0, 0.0] * 5])
def test_labels_keep_their_type_in_a_file(labels, tmp_path):
    code = world(15)[0]
    FastConceptMapper().fit(code, labels).save(tmp_path / "c.json")
    predicted = FastConceptMapper.load(tmp_path / "c.json").predict(code).tolist()
    assert (predicted, type(predicted[0])) == (labels, type(labels[0]))


FORMAT_1 = {
    "format": "fastmapping concepts",
    "version": 1,
    "readout": {"method": "fcm", "pairs": 10, "order": 2, "threshold": 0.5, "fixed_activity": None},
    "random_state": 0,
    "seed": 1,
    "units": 3,
    "unit_names": None,
    "predicts": "columns",
    "classes": ["door"],
    "concepts": [{"name": "door", "patterns": [[0, 1], [1, 2]], "counts": [3, 1]}],
    "view": {"thresholds": [0.5, 0.5, 0.5]},
}
LINE = {"concepts": [{"name": "door", "weights": [1, 0, -1], "bias": 0.5}]}
STANDARDISED = {"view": {"mean": [1, 0, 0], "spread": [1, 1, 2]}}
DAMPED = {"view": {"scale": [1, 1, 1], "centre": [0, 0, 0], "directions": [[0, 1, 0]]}}


@pytest.mark.parametrize(
    ("changes", "evidence"),
    [
        ({}, [0.75, 0.25]),
        (LINE | {"readout": {"method": "svm"}}, [1.5, -0.5]),
        (LINE | STANDARDISED | {"readout": {"method": "prototype"}}, [0.5, -1]),
        (LINE | DAMPED | {"readout": {"method": "neighbours"}}, [1.5, -0.5]),
    ],
)
def test_format_1_stays_readable(changes, evidence, tmp_path):
    """Users keep such files."""
    (tmp_path / "c.json").write_text(json.dumps(FORMAT_1 | changes))
    mapper = FastConceptMapper.load(tmp_path / "c.json")
    assert mapper.evidence([[1, 1, 0], [0, 1, 1]])[:, 0].tolist() == evidence


RELEASED = Path(__file__).parents[1] / "data/concepts-format-1"  # written by commit 50577a6
GAVE = json.loads((RELEASED / "answers.json").read_text())


@pytest.mark.parametrize("name", GAVE["answers"])
def test_released_files_give_the_answers_that_they_gave_also_once_saved_again(name, tmp_path):
    FastConceptMapper.load(RELEASED / f"{name}.json").save(tmp_path / "again.json")
    for path in (RELEASED / f"{name}.json", tmp_path / "again.json"):
        mapper = FastConceptMapper.load(path)
        for question, answer in GAVE["answers"][name].items():
            found = getattr(mapper, question)(GAVE["rows"])
            if found.dtype.kind == "f":
                np.testing.assert_allclose(found, answer, atol=1e-8)
            else:
                assert found.tolist() == answer


def test_a_released_file_with_one_accent_spelt_two_ways_opens_with_both_concepts():
    saved = json.loads((RELEASED / "accent-twice.json").read_text())["concepts"]
    mapper = FastConceptMapper.load(RELEASED / "accent-twice.json")
    assert list(mapper.concepts_) == ["caf\u00e9", "caf\u00e9 (2)"]
    assert [c.patterns.tolist() for c in mapper.concepts_.values()] == [
        each["patterns"] for each in saved
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 4, "new": 1}, "upgrade"),
        ({"format": "other"}, "not a file of concepts"),
        ({"units": 2}, "do not fit its 2 units"),
        ({"classes": []}, "do not match"),
        ({"concepts": [{"name": "a", "patterns": [[0, 3]], "counts": [1]}]}, "'a' does not fit"),
        (LINE, "'door' does not fit"),
        (DAMPED, "not that of fcm"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(changes, message, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(FORMAT_1 | changes))
    with pytest.raises(InputError, match=message):
        FastConceptMapper.load(tmp_path / "c.json")


def test_mistakes_are_named_and_leave_the_mapper_as_it_was():
    mapper, code = taught("fcm", activity="paper"), world()[0]
    mistakes = {
        "already": lambda: mapper.add_concept("ant", code[:1]),
        "active pair": lambda: mapper.add_concept("ant", 0 * code[:1], replace=True),
        "positives alone": lambda: mapper.add_concept("new", code[:1], code[1:2]),
        "40 features": lambda: mapper.add_concept("new", code[:, :9]),
        "NaN": lambda: mapper.detect(np.nan * code),
        "needs negatives": lambda: taught("svm").add_concept("new", code[:1]),
        "no concepts yet": lambda: FastConceptMapper().fit(code).detect(code),
        "order": lambda: FastConceptMapper(order=4).fit(code),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(ValueError, match=message):
            mistake()
    np.testing.assert_array_equal(
        mapper.evidence(code), taught("fcm", activity="paper").evidence(code)
    )


@pytest.mark.slow
def test_the_mapper_does_not_import_torch_and_help_imports_nothing_heavy():
    script = (
        "import sys, fastmapping.cli\n"
        "assert not {'numpy', 'pandas', 'sklearn', 'pydantic'} & set(sys.modules)\n"
        "from fastmapping import FastConceptMapper\n"
        "FastConceptMapper().fit([[1, 1], [0, 0]], [1, 0]).predict([[1, 1]])\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
