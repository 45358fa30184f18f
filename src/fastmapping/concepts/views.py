"""Views, which turn activations into the features that a read-out learns from.

A view is fitted once, on unlabelled background rows. After that it treats each row alone, so no
answer depends on the other rows in a batch.
"""

from dataclasses import astuple, dataclass

import numpy as np

from fastmapping.concepts.fcm import active_units, adaptive_thresholds, check_width
from fastmapping.concepts.settings import ON_ACTIVE_UNITS, Readout
from fastmapping.concepts.tails import Tails
from fastmapping.errors import InputError

POOL_ROWS = 5_000  # More rows of the background would cost time and change little.
DIRECTIONS = 32
DAMPING_FROM = 8  # Directions under this many times the mean variance are hardly damped.
SPREAD_FLOOR = 0.1  # This share of the mean spread is added, so quiet units stay small.
VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Sizes:
    """The paper's activity rule: a unit is active when its absolute value is above a threshold."""

    thresholds: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return active_units(rows, self.thresholds)


@dataclass(frozen=True)
class Standardised:
    """Centres each unit on the background's mean, and divides it by its standard deviation."""

    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, pool: np.ndarray) -> "Standardised":
        spread = pool.std(axis=0)
        return cls(pool.mean(axis=0), spread + (SPREAD_FLOOR * spread.mean() or 1))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) / self.spread


@dataclass(frozen=True)
class Damped:
    """Compresses large values, damps the strongest principal components, and scales to length 1.

    Those components, such as the light in a room, would otherwise decide which rows are alike.
    """

    scale: np.ndarray
    centre: np.ndarray
    directions: np.ndarray  # [direction, unit]. A squared length is the share that is removed.

    @classmethod
    def fit(cls, pool: np.ndarray) -> "Damped":
        # scikit-learn is slow to import, and FCM does without it.
        from sklearn.utils.extmath import randomized_svd

        scale = np.full(pool.shape[1], np.abs(pool).mean() or 1)
        compressed = np.arcsinh(pool / scale)
        centre = compressed.mean(axis=0)
        compressed -= centre
        _, sizes, directions = randomized_svd(compressed, DIRECTIONS, random_state=0)
        knee = DAMPING_FROM * compressed.var(axis=0).mean() or 1
        lost = 1 - np.sqrt(knee / (sizes**2 / len(pool) + knee))
        return cls(scale, centre, np.sqrt(lost)[:, None] * directions)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        seen = np.arcsinh(rows / self.scale) - self.centre
        seen -= seen @ self.directions.T @ self.directions
        return seen / np.maximum(np.linalg.norm(seen, axis=1, keepdims=True), 1e-12)


View = Tails | Sizes | Standardised | Damped


def view_type(readout: Readout) -> type[View]:
    """Return the class of the view that a read-out uses."""
    if readout.method in ON_ACTIVE_UNITS:
        return Tails if readout.activity == "tails" else Sizes
    return Damped if readout.method == "neighbours" else Standardised


def pool_of(background: np.ndarray) -> np.ndarray:
    """Return the background as float64, or a fixed random sample of it if it is long."""
    if len(background) > POOL_ROWS:
        chosen = np.random.default_rng(0).choice(len(background), POOL_ROWS, replace=False)
        background = background[np.sort(chosen)]
    return background.astype(np.float64)


def fit_view(readout: Readout, background: np.ndarray) -> View:
    """Return the read-out's view, fitted to the unlabelled rows of `background`."""
    if readout.method == "fcm":
        check_width(background.shape[1], readout.order)
    kind = view_type(readout)
    if not issubclass(kind, Sizes):
        return kind.fit(pool_of(background))
    if readout.fixed_activity is None:
        return Sizes(adaptive_thresholds(background))
    return Sizes(np.full(background.shape[1], readout.fixed_activity))


def check_same_scale(rows: np.ndarray, background: np.ndarray) -> None:
    """Raise an InputError if `rows` seem to be on another scale than the background.

    `rows` must be of several classes. Rows of a single class may well lie outside the background.
    """
    low, high = np.quantile(pool_of(rows), [0.25, 0.75], axis=0)
    if ((high < background.min(axis=0)) | (low > background.max(axis=0))).mean() > 0.5:
        raise InputError(
            "in most units these rows lie outside the background's range. Scale or transform the "
            "background as you did the rows; a pipeline's earlier steps do not do that"
        )


def is_same_view(one: View, other: View) -> bool:
    """Return whether two views of one class were fitted to the same values, up to rounding."""
    parts = zip(astuple(one), astuple(other), strict=True)
    return all(np.allclose(ours, theirs, atol=0) for ours, theirs in parts)


def see_all(view: View, rows: np.ndarray) -> np.ndarray:
    """Apply a view to many rows, a block at a time. The result is boolean or float32."""
    blocks = np.array_split(rows, min(-(-rows.size // VALUES_AT_ONCE), len(rows)))
    seen = map(view, blocks)
    compact = [each if each.dtype == bool else each.astype(np.float32) for each in seen]
    return np.ascontiguousarray(np.concatenate(compact))
