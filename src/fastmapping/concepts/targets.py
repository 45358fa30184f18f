"""Reads the concepts that are marked by `y`, the target of scikit-learn's `fit`."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from fastmapping.errors import InputError

# `predict` answers with class names, with 0 or 1 (flat or as a column), or with 0/1 columns.
Predicts = Literal["class", "presence", "presence column", "columns"]
PRESENCE = ("presence", "presence column")


class Target(NamedTuple):
    """What a `y` holds, and so the form in which `predict` must answer."""

    predicts: Predicts
    classes: np.ndarray
    positives: dict[Any, np.ndarray]  # The rows that show each concept.


def read_target(y: ArrayLike | None, rows: int) -> Target:
    """Read `y`, which holds 0/1 columns or one column of class names, for `rows` rows."""
    if y is None:
        return Target("columns", np.array([]), {})
    labels = check_array(y, dtype=None, ensure_2d=False, input_name="y")
    if len(labels) != rows:
        raise InputError(f"there are {rows} rows of activations, but {len(labels)} of labels")
    is_binary = all(value in (0, 1) for value in pd.unique(labels.ravel()).tolist())
    if is_binary and labels.ndim == 1:
        positives = {getattr(y, "name", None) or 1: np.flatnonzero(labels == 1)}
        return Target("presence", np.array([0, 1], labels.dtype), positives)
    if is_binary:
        names = np.asarray(getattr(y, "columns", range(labels.shape[1])))
        if len(set(names)) < len(names):
            raise InputError("two columns of y have the same name")
        positives = dict(zip(names.tolist(), map(np.flatnonzero, labels.T == 1), strict=True))
        if len(names) == 1:
            return Target("presence column", np.array([0, 1], labels.dtype), positives)
        return Target("columns", names, positives)
    if labels.ndim == 2 and labels.shape[1] > 1:
        raise InputError("y must hold 0/1 columns, or one column of class names")
    labels = column_or_1d(labels, warn=True)
    check_classification_targets(labels)
    names, numbers = np.unique(labels, return_inverse=True)
    groups = pd.Series(numbers).groupby(numbers).indices
    positives = {name: groups[number] for number, name in enumerate(names.tolist())}
    return Target("class" if len(names) > 1 else "columns", names, positives)
