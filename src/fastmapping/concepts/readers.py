"""Scores any read-out on many trials, by the quickest route that gives its answers."""

from functools import cached_property

import numpy as np

from fastmapping.concepts.learning import cut_of, learn, uses_pool
from fastmapping.concepts.linear import NEED_NEGATIVES
from fastmapping.concepts.scoring import Code, learn_trials, score_fcm_at, scores_of
from fastmapping.concepts.settings import Readout
from fastmapping.concepts.trials import Trials
from fastmapping.concepts.views import fit_view, pool_of, see_all


class Reader:
    """One read-out on one encoder's encodings, which are also its unlabelled background."""

    def __init__(self, encodings: np.ndarray, readout: Readout) -> None:
        view = fit_view(readout, encodings)
        self.readout, self.seen = readout, see_all(view, encodings)
        self.pool = see_all(view, pool_of(encodings)) if uses_pool(readout) else self.seen[:0]
        self.needs_negatives = readout.method in NEED_NEGATIVES

    @cached_property
    def code(self) -> Code:
        """The active units, for a read-out that has an activity rule."""
        return Code(self.seen)

    def score(self, trials: Trials, rng: np.random.Generator) -> np.ndarray:
        """Return the scores as [trial, score]. `rng` breaks ties between patterns."""
        readout, threshold = self.readout, self.readout.common_threshold
        if threshold is None:
            return self._score_one_by_one(trials, rng)
        settings = [(readout.pairs, threshold)]
        return score_fcm_at(self.code, trials, readout.order, settings, rng)[:, 0]

    def skip(self, trials: Trials, rng: np.random.Generator) -> None:
        """Move `rng` on as `score` would, without testing the concepts where that is possible."""
        if self.readout.common_threshold is not None:
            list(learn_trials(self.code, trials, self.readout.order, self.readout.pairs, rng))
        elif self.readout.method == "fcm":  # No other method takes random numbers.
            self.score(trials, rng)

    def _score_one_by_one(self, trials: Trials, rng: np.random.Generator) -> np.ndarray:
        """Learn each trial's concept as `fastmapping concepts evaluate` does."""
        seen, detections = self.seen, []
        for examples, others, tested in zip(
            trials.examples, trials.counterexamples, trials.tested, strict=True
        ):
            concept = learn(self.readout, seen[examples], seen[others], self.pool, rng)
            present = concept.evidence(seen, tested[tested >= 0]) > cut_of(self.readout, concept)
            detections.append(present.reshape(2, -1).sum(axis=1))
        return scores_of(np.array(detections), trials.tested_a_side)
