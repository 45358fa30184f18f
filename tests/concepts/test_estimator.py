"""`FastConceptMapper` inside scikit-learn's pipelines, scorers and searches."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from fastmapping import FastConceptMapper
from fastmapping.concepts import probes
from fastmapping.errors import InputError
from fastmapping.papers.fcm.published import published_labels

pytestmark = pytest.mark.filterwarnings("error")
FOLDS = KFold(3, shuffle=True, random_state=0)
READOUTS = [{"method": m} for m in ("fcm", "prototype", "neighbours", "svm", "logistic")]
READOUTS += [{"activity": "paper"}]


def doors(clarity=1.0):
    """Half the rows show a door. The others have nothing in common."""
    rng, door = np.random.default_rng(0), np.arange(120) < 60
    code = rng.exponential(0.1, (120, 16)) * (rng.random((120, 16)) < 0.1)
    code[:, :6] += 5 * (rng.random((120, 6)) < np.where(door, clarity, 1 - clarity)[:, None])
    return code, door


@pytest.mark.parametrize("readout", READOUTS, ids=str)
@pytest.mark.parametrize("clarity", [1.0, 0.7])
def test_the_names_and_coding_of_two_classes_never_change_a_score(readout, clarity):
    code, door = doors(clarity)
    codings = [("door", "none"), ("door", "background"), (1, 0), (0, 1), (True, False), (-1, 7)]
    scores = {
        cross_val_score(FastConceptMapper(**readout), code, np.where(door, *names), cv=FOLDS).mean()
        for names in codings
    }
    assert len(scores) == 1
    assert scores.pop() >= (1 if clarity == 1 else 0.65)


@pytest.mark.parametrize("activity", ["tails", "paper"])
def test_ties_among_many_classes_do_not_go_by_name(activity):
    rng = np.random.default_rng(0)
    code, classes = 1.0 * (rng.random((200, 12)) < 0.3), np.arange(4)
    answers = []
    for names in (classes + 10, 20 - classes, np.array([*"cadb"])):
        mapper = FastConceptMapper(activity=activity).fit(code[:4], names, background=code)
        answers.append((mapper.predict(code)[:, None] == names).argmax(axis=1).tolist())
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("scoring", ["roc_auc", "average_precision", "accuracy"])
def test_one_column_of_labels_scores_as_flat_labels_do(scoring):
    code, door = doors()
    for labels in (door, door[:, None], pd.DataFrame({"door": 1 * door})):
        scores = cross_val_score(FastConceptMapper(), code, labels, cv=FOLDS, scoring=scoring)
        assert scores.tolist() == pytest.approx([1, 1, 1])
    assert FastConceptMapper().fit(code, door[:, None]).predict(code).shape == (120, 1)


def test_the_background_stays_whole_in_cross_validation():
    code, door = doors()
    mapper = FastConceptMapper(activity="paper", background=code)
    for fitted in cross_validate(mapper, code, door, cv=FOLDS, return_estimator=True)["estimator"]:
        np.testing.assert_allclose(fitted.view_.thresholds, code.mean(axis=0))
    with pytest.raises(ValueError, match="not to both"):
        mapper.fit(code, door, background=code)


@pytest.mark.parametrize("names", [("door", "none"), (1, 0)])
def test_a_searched_threshold_counts(names):
    code, door = doors(0.8)
    search = GridSearchCV(FastConceptMapper(), {"threshold": [0.0, 0.3, 1.0]}, cv=FOLDS)
    scores = search.fit(code, np.where(door, *names)).cv_results_["mean_test_score"]
    assert scores[1] > max(scores[0], scores[2])


@pytest.mark.parametrize("setting", [{"threshold": 0.9}, {"pairs": 10}, {"activity": "paper"}])
def test_a_setting_that_the_method_does_not_use_is_refused(setting):
    with pytest.raises(ValueError, match="does nothing for prototype"):
        FastConceptMapper("prototype", **setting).fit(*doors())


def test_the_evidence_feeds_the_next_step_of_a_pipeline():
    code, door = doors()
    names = np.where(door, "door", "none")
    pipeline = make_pipeline(StandardScaler(), FastConceptMapper(), LogisticRegression())
    assert cross_val_score(pipeline, code, names, cv=FOLDS).min() == 1
    mapper = FastConceptMapper().set_output(transform="pandas")
    table = mapper.fit_transform(code, names)
    assert table.columns.tolist() == ["door", "none"]
    np.testing.assert_array_equal(table, mapper.evidence(code))


def test_the_authors_code_is_read_as_well_after_a_scaler(authors_data):
    code, door = np.load(authors_data / "EncInt.npy"), published_labels().level_door
    plain, scaled = (
        cross_val_score(model, code, door, cv=FOLDS, scoring="balanced_accuracy").mean()
        for model in (FastConceptMapper(), make_pipeline(StandardScaler(), FastConceptMapper()))
    )
    assert scaled == pytest.approx(plain, abs=0.02)
    assert scaled > 0.7


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_one_example_gives_a_prototype_a_cut_in_the_gap(share):
    rng = np.random.default_rng(0)
    door = np.arange(1000) < 1000 * share
    code = rng.normal(size=(1000, 64)) + np.outer(door, 4.0 * (np.arange(64) < 16))
    present = FastConceptMapper("prototype").fit(code).add_concept("door", code[:1]).detect(code)
    assert present[door].mean() > 0.85
    assert present[~door].mean() <= 0.05


@pytest.mark.parametrize("units", [64, 256])
def test_one_example_gives_fcm_a_cut_in_the_gap(units):
    rng, kinds = np.random.default_rng(3), np.arange(600) % 10
    code = (3 * rng.normal(size=(10, units))[kinds] + rng.normal(size=(600, units)) - 1).clip(0)
    mapper = FastConceptMapper().fit(code)
    for kind in range(10):
        mapper.add_concept(kind, code[[kind]])
    present, shows = mapper.detect(code), np.eye(10, dtype=bool)[kinds]
    assert present[shows].mean() > 0.95
    assert present[~shows].mean() <= 0.05


@pytest.mark.parametrize("method", ["fcm", "prototype"])
def test_a_background_that_cannot_serve_is_refused(method):
    code, door = doors()
    with pytest.raises(InputError, match="just the examples"):
        FastConceptMapper(method).fit(code[:5], [1] * 5)
    unscaled = FastConceptMapper(method, background=code + 20)
    with pytest.raises(InputError, match="outside the background's range"):
        make_pipeline(StandardScaler(), unscaled).fit(code + 20, door)


def test_the_svm_for_many_rows_agrees_with_the_exact_one():
    rng = np.random.default_rng(0)
    door = np.arange(4 * probes.MOST_SVM_ROWS) % 2 == 0
    code = rng.normal(size=(len(door), 8)) + door[:, None]
    mapper = FastConceptMapper("svm").fit(code, door)
    exact = SVC(kernel="linear").fit(mapper.view_(code), door).predict(mapper.view_(code))
    assert (mapper.predict(code) == exact).mean() > 0.95
