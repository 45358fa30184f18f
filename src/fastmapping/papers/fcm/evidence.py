"""The results as the claims see them: each number carries whatever limits its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fastmapping.claims.estimates import Caveat
from fastmapping.claims.resampled import Resampled
from fastmapping.papers.fcm.results import Results

NEVER_TRAINED = ("mean-colour", "colour-histogram", "random")
MOST_FALSE_ALARMS = 0.95  # past which FCM counts as detecting everything
PAPERS_TRIALS = 100


@dataclass(frozen=True)
class Numbers:
    """Every score is in %.

    Attributes:
        results: Those of one source.
        is_ours: Whether we trained its networks. The authors' are judged as they were released.
        departures: The read-out settings in which the run differs from the paper, by name.
    """

    results: Results
    is_ours: bool
    departures: Mapping[str, object]

    def score(
        self,
        encoder: str,
        concept: str | None = None,
        sweep: str = "shots",
        setting: float | str | None = None,
        score: str = "accuracy",
    ) -> Resampled:
        place = encoder, concept, sweep, setting
        caveats = self._on_settings(apart_from=sweep if setting is not None else "")
        accuracy, recall = (self.results.score(*place, s).value for s in ("accuracy", "recall"))
        if recall - 2 * (accuracy - 0.5) > MOST_FALSE_ALARMS:
            reason = f"It rests on FCM calling nearly every frame present in the {encoder} code."
            caveats.add(Caveat("passing", reason))
        if self.results.trials(*place) < PAPERS_TRIALS:
            caveats.add(Caveat("deciding", f"It rests on fewer than {PAPERS_TRIALS} trials."))
        return self._of(encoder, 100 * self.results.score(*place, score), caveats)

    def lead_over_chance(self, encoder: str, concept: str | None, shots: int | None) -> Resampled:
        caveats = self._on_settings(apart_from="shots" if shots else "")
        lead = self.results.lead_over_chance(encoder, concept, shots)
        return self._of(encoder, 100 * lead, caveats)

    def measure(self, encoder: str, name: str) -> Resampled:
        """A measure that no read-out has a part in."""
        return self._of(encoder, self.results.measure(encoder, name), set())

    def of_method(self, encoder: str, method: str, condition: str) -> Resampled:
        """A read-out's accuracy on one given network, which says nothing about its training."""
        found = self.results.measure(encoder, f"{method}, {condition}")
        return replace(found, caveats=frozenset(self._on_settings()))

    def _of(self, encoder: str, found: Resampled, caveats: set[Caveat]) -> Resampled:
        found = replace(found, caveats=frozenset(caveats))
        is_trained = self.is_ours and encoder not in NEVER_TRAINED
        return replace(found, seeds=len(found.draws.values)) if is_trained else found

    def _on_settings(self, apart_from: str = "") -> set[Caveat]:
        others = ", ".join(f"{k} {v}" for k, v in self.departures.items() if k != apart_from)
        reason = f"It needs the paper's read-out, and this run has {others}."
        return {Caveat("judging", reason)} if others else set()
