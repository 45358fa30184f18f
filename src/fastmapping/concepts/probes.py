"""Fits the read-outs that also learn from negatives: a linear SVM and a logistic regression."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fastmapping.concepts.linear import Lines

MOST_SVM_ROWS = 200  # The exact solver's time grows faster than the square of the rows.
BIAS_SCALE = 30  # liblinear penalises the bias like a weight, and this makes that negligible.


def probe_lines(method: str, examples: np.ndarray, counterexamples: np.ndarray) -> Lines:
    """Fit `svm` or `logistic` to each trial's two sides, which are [trial, shot, unit] each.

    The sides weigh alike, even if one has more rows. The results are the weights [trial, unit] and
    the biases [trial].
    """
    shots, negatives = examples.shape[1], counterexamples.shape[1]
    rows = np.concatenate([examples, counterexamples], axis=1, dtype=np.float64)
    present = np.arange(shots + negatives) < shots
    if shots == negatives and len(present) <= MOST_SVM_ROWS:
        # The solvers are private to scikit-learn. If they change, the estimators still work.
        with suppress(ImportError, AttributeError, TypeError):
            return lines_from_solver(method, rows, present)
    return lines_from_estimator(method, rows, present)


def lines_from_estimator(method: str, rows: np.ndarray, present: np.ndarray) -> Lines:
    """Fit scikit-learn's estimator to each trial of `rows` [trial, row, unit]."""
    import sklearn.linear_model  # scikit-learn is slow to import, and FCM does without it.
    import sklearn.svm

    is_even = 2 * present.sum() == len(present)
    options: dict[str, Any] = {"class_weight": None if is_even else "balanced", "random_state": 0}
    if method == "svm" and len(present) <= MOST_SVM_ROWS:
        probe = sklearn.svm.SVC(kernel="linear", **options)
    elif method == "svm":
        probe = sklearn.svm.LinearSVC(dual=False, intercept_scaling=BIAS_SCALE, **options)
    else:  # liblinear is the quickest solver on a few rows.
        options |= {"solver": "liblinear", "intercept_scaling": BIAS_SCALE}
        probe = sklearn.linear_model.LogisticRegression(**options)

    def fit(trial: np.ndarray) -> tuple[np.ndarray, float]:
        probe.fit(trial, present)
        return probe.coef_[0], probe.intercept_[0]

    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return _fit_each(fit, rows)


def lines_from_solver(method: str, rows: np.ndarray, present: np.ndarray) -> Lines:
    """Return what `lines_from_estimator` does for two small sides of equal size, but sooner.

    On ten rows, an estimator spends far longer checking its input than solving. So this calls the
    solver directly, with the arguments that the estimator would pass.
    """
    from sklearn.svm import _liblinear, _libsvm

    classes, by_class, by_row = present.astype(float), np.ones(2), np.ones(len(present))

    def fit_svm(trial: np.ndarray) -> tuple[np.ndarray, float]:
        model = _libsvm.fit(trial, classes, kernel="linear", class_weight=by_class, tol=1e-3)
        _, vectors, _, coefficients, bias, *_ = model
        return (-coefficients @ vectors)[0], -bias[0]  # libsvm's positive side is the first class.

    def fit_logistic(trial: np.ndarray) -> tuple[np.ndarray, float]:
        is_sparse, solver, tolerance, c = False, 0, 1e-4, 1.0
        iterations, seed, epsilon = 100, 0, 0.1
        problem = trial, classes, is_sparse, solver, tolerance, BIAS_SCALE, c, by_class
        weights, _ = _liblinear.train_wrap(*problem, iterations, seed, epsilon, by_row)
        return weights[0, :-1], BIAS_SCALE * weights[0, -1]

    (_libsvm if method == "svm" else _liblinear).set_verbosity_wrap(0)
    return _fit_each(fit_svm if method == "svm" else fit_logistic, rows)


def _fit_each(fit: Callable[[np.ndarray], tuple[np.ndarray, float]], rows: np.ndarray) -> Lines:
    weights, biases = zip(*map(fit, np.ascontiguousarray(rows)), strict=True)
    return np.array(weights), np.array(biases)
