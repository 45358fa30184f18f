"""Reads the results on fast concept mapping from a finished run, or from its record."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._runtime.installed import PROJECT
from fastmapping._runtime.settings import read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.claims.verdicts import write_verdicts
from fastmapping.concepts.settings import ConceptSettings, Protocols
from fastmapping.papers.fcm.evidence import Numbers
from fastmapping.papers.fcm.results import Results
from fastmapping.papers.fcm.settings import readout_departures
from fastmapping.papers.fcm.verdicts import FcmEvidence, fcm_claims
from fastmapping.report.checks import existing, read_result

SCORE_TABLES = ("draws", "measures", "method_draws")  # from which every verdict follows


@dataclass
class FinishedRun:
    folder: Path
    settings: dict[str, Any]

    @cached_property
    def readout(self) -> ConceptSettings:
        return ConceptSettings.model_validate(self.settings["concepts"])

    @cached_property
    def protocols(self) -> Protocols:
        return Protocols.model_validate(self.settings["protocol"])

    @cached_property
    def accuracies(self) -> pd.DataFrame:
        """The table concepts.csv."""
        columns = ["source", "encoder", "seed", "concept", "accuracy"]
        return read_result(self.folder / "concepts.csv", columns)

    @cached_property
    def own_sources(self) -> list[str]:
        """The world in which the run trained, and then the fair test if it has that."""
        return [each for each in self.accuracies.source.unique() if each != PUBLISHED]

    @cached_property
    def results(self) -> dict[str, Results]:
        """By source. The authors' data is among them only if the run had it."""
        found = {}
        for source, rows in self.accuracies.groupby("source", sort=False):
            draws, *measures = (self.table(source, name) for name in SCORE_TABLES)
            measures, concepts = [*filter(Path.exists, measures)], [*rows.concept.unique()]
            found[source] = Results.read(existing(draws), measures, self.readout.shots, concepts)
        return found

    def table(self, source: str, name: str) -> Path:
        """A record keeps the large tables compressed."""
        plain = self.folder / f"tables/{source}/{name}.csv"
        return packed if (packed := plain.with_suffix(".csv.xz")).exists() else plain

    def cases(self, source: str, encoder: str = "") -> Path:
        """A variant that lives in another tower has a test set of its own."""
        own = self.folder / source / encoder / "cases.csv"
        return own if own.exists() else self.folder / source / "cases.csv"

    def judge(self, claims: Path) -> None:
        """Write every verdict."""
        preset = read_yaml(PROJECT / "workflow/presets/paper.yaml")
        evidence: dict[str, FcmEvidence | None] = {PUBLISHED: None}
        for source, results in self.results.items():
            departures = readout_departures(self.readout, self.protocols, preset, source)
            evidence[source] = FcmEvidence(Numbers(results, source != PUBLISHED, departures))
        smoke = self.settings["preset"] == "smoke"
        write_verdicts(claims, "fcm", fcm_claims(self.own_sources[0]), evidence, smoke)
