"""Offers fast concept mapping and the other read-outs as one scikit-learn estimator."""

import warnings
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from fastmapping._io.texts import composed
from fastmapping.concepts import storage
from fastmapping.concepts.fcm import Concept
from fastmapping.concepts.learning import cut_for, cut_of, emptiness, learn, uses_pool, with_cut
from fastmapping.concepts.linear import NEED_NEGATIVES, NEED_POOL, Line
from fastmapping.concepts.settings import Activity, Method, Readout, checked_readout
from fastmapping.concepts.targets import PRESENCE, read_target
from fastmapping.concepts.views import check_same_scale, fit_view, is_same_view, pool_of
from fastmapping.errors import InputError

VALUES_AT_ONCE = 2**20


class FastConceptMapper(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Learns concepts from a few rows of activations each, and finds them in new rows.

    The default method is fast concept mapping (FCM). It takes a concept to be the patterns of units
    that are active in the most examples. A setting that the chosen method does not use is refused.

    Args:
        method: The read-out. `fcm`, `prototype` and `neighbours` learn from examples alone. `svm`
            and `logistic` also need negatives.
        activity: The rule that says when a unit is active, for `fcm` and `svm`. The default,
            `tails`, counts unusually high and unusually low values, and suits any code. `paper` is
            the paper's rule, which compares a unit's absolute value with that of its mean.
        pairs: The number of patterns in a concept, for `fcm`. The default is 100 under the `tails`
            rule, and 10 otherwise.
        order: The number of units in a pattern, from 1 to 3, for `fcm`. The default is 2.
        threshold: The evidence from which a concept is present, for `fcm`. Under the `tails` rule,
            the default is set from each concept's examples. Otherwise it is 0.2.
        fixed_activity: One activity threshold for all units, in place of `activity`.
        background: Unlabelled rows to adapt to. Given here and not to `fit`, they stay whole in
            cross-validation.
        random_state: The seed that breaks ties between patterns.

    Attributes:
        concepts_ (dict): The learnt concepts by name, in the order of the columns of every answer.
        classes_ (numpy.ndarray): The classes that `predict` chooses from, or the concepts' names.

    Example:
        ```python
        mapper = FastConceptMapper().fit(background)
        mapper.add_concept("cat", five_examples).detect(new_rows)
        ```
    """

    def __init__(
        self,
        method: Method = "fcm",
        *,
        activity: Activity | None = None,
        pairs: int | None = None,
        order: int | None = None,
        threshold: float | None = None,
        fixed_activity: float | None = None,
        background: ArrayLike | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.method, self.pairs, self.order, self.threshold = method, pairs, order, threshold
        self.activity, self.fixed_activity = activity, fixed_activity
        self.background, self.random_state = background, random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, background: ArrayLike | None = None
    ) -> Self:
        """Adapt to the unlabelled background, and learn the concepts that `y` marks.

        Args:
            X: Activations, as [row, unit].
            y: A 0/1 column for each concept, or a class name for each row. Without it, the mapper
                has no concepts until `add_concept` is called.
            background: Unlabelled rows to adapt to. The default is the mapper's own `background`,
                or else `X`.

        Returns:
            The mapper itself.
        """
        settings = self.get_params(deep=False)
        self.seed_ = int(np.random.default_rng(settings.pop("random_state")).integers(2**32))
        if (given := settings.pop("background")) is not None and background is not None:
            raise InputError("give the background to FastConceptMapper or to fit, not to both")
        background = given if background is None else background
        self.readout_ = checked_readout(**settings)
        rows = validate_data(self, X)
        unlabelled = rows if background is None else self._rows(background)
        self.view_ = fit_view(self.readout_, unlabelled)
        self.pool_ = self.view_(pool_of(unlabelled)) if uses_pool(self.readout_) else None
        self.origin_: dict[str, str] = {}
        self.predicts_, self.classes_, positives = read_target(y, len(rows))
        if background is not None and any(len(each) < len(rows) for each in positives.values()):
            check_same_scale(rows, unlabelled)
        self.concepts_: dict[Any, Concept | Line] = {}
        self.absence_: Concept | Line | None = None
        for name, marked in positives.items():
            others = np.delete(rows, marked, 0) if self.method in NEED_NEGATIVES else None
            self.concepts_[name] = self._learn(name, rows[marked], others, self.pool_)
            if self.predicts_ in PRESENCE and others is None and len(marked) < len(rows):
                # The 0s are learnt as a class too, so swapping 0 and 1 changes no score.
                self.absence_ = self._learn(0, np.delete(rows, marked, 0), None, self.pool_)
        # A class with nothing to learn from is still predicted, where no other one is present.
        for name, concept in self.concepts_.items() if self.predicts_ != "class" else ():
            if problem := emptiness(self.readout_, name, concept):
                warnings.warn(f"{problem}. It will never be detected", stacklevel=2)
        return self

    def add_concept(
        self,
        name: Hashable,
        examples: ArrayLike,
        negatives: ArrayLike | None = None,
        background: ArrayLike | None = None,
        replace: bool = False,
    ) -> Self:
        """Learn one more concept, and leave the others as they are.

        Args:
            name: The name of the new concept.
            examples: Activations that show the concept, as [row, unit].
            negatives: Activations that do not show it. `svm` and `logistic` need them, and the
                other methods refuse them.
            background: The unlabelled rows. A `prototype` or `neighbours` mapper needs them again
                after `load`, because the file does not hold them.
            replace: Whether to overwrite a concept of the same name.

        Returns:
            The mapper itself.

        Raises:
            InputError: If the name is taken, or the examples hold nothing to learn from.
        """
        check_is_fitted(self)
        name, pool = self._spelt(name), self.pool_
        if name in self.concepts_ and not replace:
            raise InputError(f"there is a concept named {name!r} already")
        if negatives is not None and self.readout_.method not in NEED_NEGATIVES:
            raise InputError(f"{self.readout_.method} learns from positives alone")
        if background is not None:
            pool = self._pool_of(self._rows(background))
        others = None if negatives is None else self._rows(negatives)
        concept = self._learn(name, self._rows(examples), others, pool)
        if problem := emptiness(self.readout_, name, concept):
            raise InputError(problem)
        is_new = name not in self.concepts_
        self.concepts_[name], self.pool_, self.absence_ = concept, pool, None
        if is_new:
            self.predicts_ = "class" if self.predicts_ == "class" else "columns"
            self.classes_ = pd.Series(list(self.concepts_)).to_numpy()
        return self

    def set_cut(self, name: Hashable, ordinary: ArrayLike, false_alarms: float) -> Self:
        """Move one concept's cut, so that it raises the false alarms that you accept.

        Args:
            name: The name of the concept.
            ordinary: Activations that do not show it, as [row, unit]. A few hundred are enough
                for a rate of 5%.
            false_alarms: The fraction of new such rows in which it may be detected.

        Returns:
            The mapper itself.
        """
        concept = self._concept_named(name)
        cut = cut_for(false_alarms, self._evidence(ordinary, [concept])[:, 0])
        self.concepts_[self._spelt(name)], self.absence_ = with_cut(concept, cut), None
        return self

    def evidence(self, X: ArrayLike) -> np.ndarray:
        """Measure how strongly each row shows each concept.

        Args:
            X: Activations, as [row, unit].

        Returns:
            An array [row, concept]. FCM's evidence is from 0 to 1. The other methods give a score
            that is positive where the concept is present.
        """
        return self._evidence(X, self._concepts())

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the `evidence` as [row, concept], to be the features of a pipeline's next step."""
        return self.evidence(X)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the concepts' names, which head the columns of `transform`."""
        check_is_fitted(self)
        return np.array([str(name) for name in self.concepts_], object)

    @property
    def cuts(self) -> np.ndarray:
        """The evidence above which each concept is present, as an array [concept]."""
        return self._cuts(self._concepts())

    def detect(self, X: ArrayLike) -> np.ndarray:
        """Decide which concepts each row shows. A row may show any number of them.

        Args:
            X: Activations, as [row, unit].

        Returns:
            A boolean array [row, concept].
        """
        return self.evidence(X) > self.cuts

    def ranking(self, evidence: np.ndarray) -> np.ndarray:
        """Put the evidence for different concepts on one scale, so that they can be compared.

        Args:
            evidence: An array [row, concept], as `evidence` returns it.

        Returns:
            An array [row, concept], which is highest for the concept that fits a row best.
        """
        return self._ranking(evidence, self._concepts())

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the scores from which `predict` takes its answer.

        Args:
            X: Activations, as [row, unit].

        Returns:
            An array [row, concept]. For classes it holds their `ranking`, and for 0/1 columns it
            holds the evidence minus the cut. With only two possible answers it is one number for
            each row, which is positive for the second answer.
        """
        concepts = self._concepts()
        if self.predicts_ != "class" and self.absence_ is None:
            margins = self.evidence(X) - self.cuts
            return margins if self.predicts_ == "columns" else margins[:, 0]
        classes = [self.absence_, *concepts] if self.absence_ else concepts
        scores = self._ranking(self._evidence(X, classes), classes)
        return scores[:, 1] - scores[:, 0] if len(classes) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Answer in the form of the `y` that was given to `fit`.

        Args:
            X: Activations, as [row, unit].

        Returns:
            The class that fits each row best, or a 0/1 column for each concept, as from `detect`.
        """
        scores = self.decision_function(X)
        if self.predicts_ == "columns":
            return (scores > 0).astype(int)
        best = self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]
        return best[:, None] if self.predicts_ == "presence column" else best

    def explain(self, row: ArrayLike, name: Hashable) -> pd.DataFrame:
        """Break one row's evidence for a concept into its parts.

        Args:
            row: The activations of one input.
            name: The name of the concept.

        Returns:
            A table with the columns `units`, `weight`, `value` and `contribution`. The
            contributions sum to the evidence, and the largest comes first. For FCM, each line is a
            pattern. For the other methods, it is a unit or the bias. Under the `tails` rule, a
            column `tails` says whether each unit must be high or low.
        """
        concept = self._concept_named(name)
        table = row.to_frame().T if isinstance(row, pd.Series) else row
        seen = self.view_(self._rows(table if np.ndim(table) == 2 else np.atleast_2d(table)))
        if len(seen) != 1:
            raise InputError(f"explain takes one row, not {len(seen)}")
        names = getattr(self, "feature_names_in_", np.arange(self.n_features_in_))
        if isinstance(concept, Concept):
            features, weights = concept.patterns, concept.weights
            values = concept.matches(seen)[0]
        else:
            features, weights, values = np.c_[: seen.size], concept.weights, 1.0 * seen[0]
        is_low, units = np.divmod(features, len(names))
        parts = {"units": map(tuple, names[units].tolist()), "weight": weights, "value": values}
        lines = pd.DataFrame(parts | {"contribution": weights * values})
        if self.readout_.activity == "tails":
            lines["tails"] = [*map(tuple, np.where(is_low, "low", "high").tolist())]
        if isinstance(concept, Line):
            bias = [("bias",), concept.bias, 1.0, concept.bias, ()]
            lines.loc[len(lines)] = bias[: lines.shape[1]]
        return lines.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def save(self, path: str | Path) -> None:
        """Write the fitted mapper as JSON.

        Args:
            path: The file to write. docs/formats.md describes its layout.
        """
        check_is_fitted(self)
        storage.save_state(Path(path), self.__dict__ | {"readout_": self._readout()})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a mapper that `save` wrote.

        Args:
            path: The JSON file to read.

        Returns:
            A fitted mapper with the saved concepts.

        Raises:
            InputError: If the file is damaged, or has a newer format than this version reads.
        """
        mapper = cls()
        mapper.__dict__.update(storage.load_state(Path(path)))
        return mapper

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        tags.classifier_tags.multi_label = True
        # scikit-learn's checks use two features, but a code of active units needs many.
        tags.classifier_tags.poor_score = self.method in ("fcm", "svm")
        return tags

    def _rows(self, X: ArrayLike) -> np.ndarray:
        return validate_data(self, X, reset=False)

    def _spelt(self, name: Hashable) -> Hashable:
        return composed(name) if isinstance(name, str) and name not in self.concepts_ else name

    def _concept_named(self, name: Hashable) -> Concept | Line:
        check_is_fitted(self)
        if (concept := self.concepts_.get(self._spelt(name))) is None:
            raise InputError(f"there is no concept {name!r}, only {list(self.concepts_)}")
        return concept

    def _readout(self) -> Readout:
        """Return the fitted read-out with the current threshold, which may change after `fit`."""
        return self.readout_.model_copy(update={"threshold": self.threshold})

    def _concepts(self) -> list[Concept | Line]:
        check_is_fitted(self)
        if not self.concepts_:
            raise InputError("there are no concepts yet: call add_concept, or give fit some labels")
        return list(self.concepts_.values())

    def _pool_of(self, background: np.ndarray) -> np.ndarray | None:
        is_fixed = self.readout_.method not in NEED_POOL
        if is_fixed and not is_same_view(self.view_, fit_view(self.readout_, background)):
            raise InputError(
                f"these concepts were fitted to another background, and {self.readout_.method} "
                "cannot change it: leave the background out, or start a new set of concepts"
            )
        return self.view_(pool_of(background)) if uses_pool(self.readout_) else None

    def _learn(
        self,
        name: Hashable,
        examples: np.ndarray,
        negatives: np.ndarray | None,
        pool: np.ndarray | None,
    ) -> Concept | Line:
        method = self.readout_.method
        if not len(examples):
            raise InputError(f"{name!r} has no example")
        if method in NEED_NEGATIVES and (negatives is None or not len(negatives)):
            raise InputError(f"{method} needs negatives for {name!r}, and has one class only")
        if method in NEED_POOL and pool is None:
            raise InputError(f"{method} needs the background again to learn {name!r}")
        seen = self.view_(examples)
        if pool is not None and np.array_equal(seen, pool):
            raise InputError(
                f"the background is just the examples of {name!r}, all of one class: give a "
                "background of ordinary rows, which need no labels"
            )
        others = seen[:0] if negatives is None else self.view_(negatives)
        # Each concept gets the same seed, so its name and the other concepts do not affect it.
        rng = np.random.default_rng(self.seed_)
        return learn(self.readout_, seen, others, seen[:0] if pool is None else pool, rng)

    def _evidence(self, X: ArrayLike, concepts: Sequence[Concept | Line]) -> np.ndarray:
        rows = self._rows(X)
        evidence = np.empty((len(rows), len(concepts)))
        for batch in gen_batches(len(rows), max(VALUES_AT_ONCE // rows.shape[1], 1)):
            seen = self.view_(rows[batch])
            for column, concept in enumerate(concepts):
                evidence[batch, column] = concept.evidence(seen)
        return evidence

    def _cuts(self, concepts: Sequence[Concept | Line]) -> np.ndarray:
        readout = self._readout()
        return np.array([cut_of(readout, concept) for concept in concepts])

    def _ranking(self, evidence: np.ndarray, concepts: Sequence[Concept | Line]) -> np.ndarray:
        """Return the evidence minus the cut. FCM also weighs each class by its support.

        A class of unrelated leftovers has little support, so its scores stay near 0. It then wins
        only where no other class is present.
        """
        margins = evidence - self._cuts(concepts)
        mapped = [each for each in concepts if isinstance(each, Concept)]
        if not mapped or any(each.support is None for each in mapped):
            return margins
        # Ties are common, and must not go to the name that sorts first.
        return margins * [c.support for c in mapped] + [1e-19 * c.mark for c in mapped]
