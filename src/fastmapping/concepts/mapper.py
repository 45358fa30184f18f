"""Fast concept mapping, and the other read-outs, as a scikit-learn estimator."""

import warnings
import zlib
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from fastmapping.concepts import linear, storage
from fastmapping.concepts.fcm import Concept, learn_concept, pattern_name
from fastmapping.concepts.linear import Line
from fastmapping.concepts.settings import Method, Readout, checked_readout
from fastmapping.concepts.views import fit_view, pool_of, warn_if_all_active
from fastmapping.errors import InputError

VALUES_AT_ONCE = 2**20


class FastConceptMapper(ClassifierMixin, BaseEstimator):
    """Learns concepts from a few rows of activations each, and finds them in new rows.

    >>> mapper = FastConceptMapper().fit(background)
    >>> mapper.add_concept("door", five_examples).detect(new_rows)

    `method` is `fcm`, `prototype` or `neighbours`, which learn from positives alone, or `svm` or
    `logistic`, which need negatives too. `pairs`, `order` and `threshold` are FCM's: how many
    patterns a concept has, how many units a pattern, and the evidence from which it is present.
    `fixed_activity` replaces each unit's mean as its threshold. `random_state` breaks FCM's ties.

    `concepts_` holds the concepts by name, in the order of the answers' columns.
    """

    def __init__(
        self,
        method: Method = "fcm",
        *,
        pairs: int = 10,
        order: int = 2,
        threshold: float = 0.2,
        fixed_activity: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.method, self.pairs, self.order, self.threshold = method, pairs, order, threshold
        self.fixed_activity, self.random_state = fixed_activity, random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, background: ArrayLike | None = None
    ) -> Self:
        """Adapt to the unlabelled `background`, by default X, and learn the concepts that y marks.

        y has a 0/1 column for each concept, or a class name for each row. Without y there are no
        concepts until `add_concept`.
        """
        settings = self.get_params()
        self.seed_ = int(np.random.default_rng(settings.pop("random_state")).integers(2**32))
        self.readout_ = checked_readout(**settings)
        rows = validate_data(self, X)
        unlabelled = rows if background is None else self._rows(background)
        self.view_ = fit_view(self.readout_, unlabelled)
        pooled = self.method in linear.NEED_POOL
        self.pool_ = self.view_(pool_of(unlabelled)) if pooled else None
        self.concepts_: dict[Any, Concept | Line] = {}
        self.predicts_, self.classes_, marks = _read_target(y, len(rows))
        warn_if_all_active(self.view_, unlabelled)
        for name, marked in marks:
            negatives = rows[~marked] if self.method in linear.NEED_NEGATIVES else None
            self.concepts_[name] = self._learn(name, rows[marked], negatives, self.pool_)
            if problem := self._emptiness(name, self.concepts_[name]):
                warnings.warn(problem, stacklevel=2)  # one such concept need not stop the others
        return self

    def add_concept(
        self,
        name: Hashable,
        examples: ArrayLike,
        negatives: ArrayLike | None = None,
        background: ArrayLike | None = None,
        replace: bool = False,
    ) -> Self:
        """Learn one more concept. The others stay as they are.

        A loaded `prototype` or `neighbours` mapper needs `background` again: files don't hold it.
        """
        check_is_fitted(self)
        if name in self.concepts_ and not replace:
            raise InputError(f"there is a concept named {name!r} already")
        if negatives is not None and self.readout_.method not in linear.NEED_NEGATIVES:
            raise InputError(f"{self.readout_.method} learns from positives alone")
        pool = self.pool_ if background is None else self.view_(pool_of(self._rows(background)))
        others = None if negatives is None else self._rows(negatives)
        concept = self._learn(name, self._rows(examples), others, pool)
        if problem := self._emptiness(name, concept):
            raise InputError(problem)
        is_new, self.concepts_[name] = name not in self.concepts_, concept
        if is_new:
            self.predicts_ = "class" if self.predicts_ == "class" else "columns"
            self.classes_ = pd.Series(list(self.concepts_)).to_numpy()
        return self

    def evidence(self, X: ArrayLike) -> np.ndarray:
        """[row, concept]: from 0 to 1 for FCM, and a score around 0 for the other methods."""
        check_is_fitted(self)
        if not self.concepts_:
            raise InputError("there are no concepts yet: call add_concept, or give fit some labels")
        rows = self._rows(X)
        evidence = np.empty((len(rows), len(self.concepts_)))
        for batch in gen_batches(len(rows), max(VALUES_AT_ONCE // rows.shape[1], 1)):
            seen = self.view_(rows[batch])
            for column, concept in enumerate(self.concepts_.values()):
                evidence[batch, column] = concept.evidence(seen)
        return evidence

    def detect(self, X: ArrayLike) -> np.ndarray:
        """[row, concept]: whether it is present. A row may show any number of concepts."""
        return self.evidence(X) > self.cut

    @property
    def cut(self) -> float:
        """A concept is present where its evidence is above this."""
        if self.readout_.method != "fcm":
            return 0.0
        return float(np.nextafter(self.threshold, -1))  # evidence at the threshold counts

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Evidence less the cut. With just two answers, one number that favours the second."""
        margins = self.evidence(X) - self.cut
        if self.predicts_ == "class" and len(self.classes_) == 2:
            return margins[:, 1] - margins[:, 0]
        return margins[:, 0] if self.predicts_ == "presence" else margins

    def predict(self, X: ArrayLike) -> np.ndarray:
        """In the form of `fit`'s y: the class with the most evidence, or else 0/1 as `detect`."""
        margins = self.decision_function(X)
        if self.predicts_ == "columns":
            return (margins > 0).astype(int)
        return self.classes_[(margins > 0).astype(int) if margins.ndim == 1 else margins.argmax(1)]

    def explain(self, row: ArrayLike, name: Hashable) -> pd.DataFrame:
        """What makes up one row's evidence for a concept: `contribution` sums to it.

        For FCM a line is a pattern of units. For the others it is a unit, or the bias.
        """
        check_is_fitted(self)
        if name not in self.concepts_:
            raise InputError(f"there is no concept {name!r}, only {list(self.concepts_)}")
        table = row.to_frame().T if isinstance(row, pd.Series) else row
        seen = self.view_(self._rows(table if np.ndim(table) == 2 else np.atleast_2d(table)))
        if len(seen) != 1:
            raise InputError(f"explain takes one row, not {len(seen)}")
        concept = self.concepts_[name]
        names = getattr(self, "feature_names_in_", np.arange(self.n_features_in_))
        if isinstance(concept, Concept):
            units = list(map(tuple, names[concept.patterns].tolist()))
            weights, values = concept.weights, concept.matches(seen)[0]
        else:
            units = [*zip(names.tolist()), ("bias",)]
            weights, values = np.append(concept.weights, concept.bias), np.append(seen[0], 1)
        parts = {"units": units, "weight": weights, "value": values}
        lines = pd.DataFrame(parts | {"contribution": weights * values})
        return lines.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def save(self, path: str | Path) -> None:
        """Write the concepts as JSON. docs/formats.md has the layout."""
        check_is_fitted(self)
        storage.save_state(Path(path), self.__dict__)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        mapper = cls()
        mapper.__dict__.update(storage.load_state(Path(path)))
        return mapper

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        tags.classifier_tags.multi_label = True
        # The checks' blobs have two centred features, where FCM needs a wide code.
        tags.classifier_tags.poor_score = self.method in ("fcm", "svm")
        return tags

    def _rows(self, X: ArrayLike) -> np.ndarray:
        return validate_data(self, X, reset=False)

    def _learn(
        self,
        name: Hashable,
        examples: np.ndarray,
        negatives: np.ndarray | None,
        pool: np.ndarray | None,
    ) -> Concept | Line:
        readout: Readout = self.readout_
        if not len(examples):
            raise InputError(f"{name!r} has no example")
        seen = self.view_(examples)
        if readout.method == "fcm":
            # Seeded by its name, so that a concept is the same whatever else was learnt.
            rng = np.random.default_rng([self.seed_, zlib.crc32(str(name).encode())])
            return learn_concept(seen, rng, readout.pairs, readout.order)
        if readout.method in linear.NEED_NEGATIVES:
            if negatives is None or not len(negatives):
                raise InputError(
                    f"{readout.method} needs negatives for {name!r}, and has one class only"
                )
            weights, biases = linear.probe_lines(
                readout.method, seen[None], self.view_(negatives)[None]
            )
        elif pool is None:
            raise InputError(f"{readout.method} needs the background again to learn {name!r}")
        else:
            if readout.method == "neighbours":
                seen = linear.towards_neighbours(seen, pool)
            weights, biases = linear.prototype_lines(seen[None], pool)
        return Line(weights[0], float(biases[0]))

    def _emptiness(self, name: Hashable, concept: Concept | Line) -> str | None:
        if isinstance(concept, Concept) and not len(concept.counts):
            lacking = f"no example of {name!r} has an active {pattern_name(self.readout_.order)}"
        elif isinstance(concept, Line) and np.allclose(concept.weights, 0, atol=1e-9):
            lacking = f"the examples of {name!r} do not differ from the other rows"
        else:
            return None
        return f"{lacking}, so there is nothing to learn it from"


def _read_target(
    y: ArrayLike | None, rows: int
) -> tuple[storage.Predicts, np.ndarray, Iterator[tuple[Any, np.ndarray]]]:
    """What `predict` will give, its classes, and each concept's name with the rows that show it."""
    if y is None:
        return "columns", np.array([]), iter([])
    labels = check_array(y, dtype=None, ensure_2d=False, input_name="y")
    if len(labels) != rows:
        raise InputError(f"there are {rows} rows of activations, but {len(labels)} of labels")
    is_binary = all(value in (0, 1) for value in pd.unique(labels.ravel()).tolist())
    if labels.ndim == 2 and is_binary:
        names = np.asarray(getattr(y, "columns", range(labels.shape[1])))
        if len(set(names)) < len(names):
            raise InputError("two columns of y have the same name")
        return "columns", names, zip(names.tolist(), labels.T == 1, strict=True)
    if labels.ndim == 2 and labels.shape[1] > 1:
        raise InputError("y must hold 0/1 columns, or one column of class names")
    labels = column_or_1d(labels, warn=True)
    if is_binary:
        name = getattr(y, "name", None) or 1
        return "presence", np.array([0, 1], labels.dtype), iter([(name, labels == 1)])
    check_classification_targets(labels)
    names = np.unique(labels)
    marks = ((name, labels == name) for name in names.tolist())
    return "class" if len(names) > 1 else "columns", names, marks
