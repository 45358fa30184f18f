"""The plan of the jobs on fast concept mapping. Its rules are in workflow/rules/fcm/."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from fastmapping.papers import Figure, Paper, Run, Task
from fastmapping.papers.fcm import dataset
from fastmapping.papers.fcm.analysis import Analysis
from fastmapping.papers.fcm.first_release import store_its_networks
from fastmapping.papers.fcm.gallery import Gallery
from fastmapping.papers.fcm.legend import CONTROL_LABELS, SOURCE_NAMES, Legend, progress_in
from fastmapping.papers.fcm.legs import Legs
from fastmapping.papers.fcm.settings import FcmSettings, readout_departures, settings_class
from fastmapping.papers.fcm.training import Training
from fastmapping.papers.paper import PUBLISHED, Inputs, suffix_for


class Plan(Paper):
    title = "Fast concept mapping"
    featured = "accuracy-published-print"
    checks = "fastmapping.papers.fcm.checks:FcmChecks"
    main_claims = (
        "mean-agent",
        "mean-autoencoder",
        "mean-classifier",
        "agent-beats-autoencoder",
        "explorer-reads-shapes",
        "explorer-mean",
        "explorer-beats-controls",
    )
    settings: FcmSettings

    def __init__(self, name: str, run: Run, settings: FcmSettings) -> None:
        super().__init__(name, run, settings)
        self.training = Training(run, settings)
        self.analysis = Analysis(self.training)
        self.legs = Legs(self.analysis)
        self.world = self.training.world.name
        self.own_sources = tuple(self.training.sources)
        sweeps = f"{run.folder}/tables/{PUBLISHED}/sweeps.csv"
        self.has_data = run.has_data(dataset.AUTHORS_DATA, sweeps)

    @classmethod
    def settings_class(cls, given: Mapping[str, Any]) -> type[FcmSettings]:
        return settings_class(given)

    def at_hand(self, sources: list[str]) -> list[str]:
        return [source for source in sources if source != PUBLISHED or self.has_data]

    def source_name(self, source: str) -> str:
        name = SOURCE_NAMES.get(source, source)
        return name[0].upper() + name[1:]

    def legend(self, source: str = "") -> Legend:
        source, registry = source or self.world, self.settings.registry
        encoders = {*map(self.settings.kind_of, self.analysis.encoders[source])}
        labels = {name: each.objective.label for name, each in registry.items()}
        labels |= {name: f"{name} (frozen)" for name in self.settings.frozen} | CONTROL_LABELS
        return Legend(
            source=SOURCE_NAMES.get(source, source),
            concepts=self.analysis.concepts(source),
            labels={name: label for name, label in labels.items() if name in encoders},
            kinds=self.analysis.kinds(source),
            agents=[name for name, each in registry.items() if each.acts and name in encoders],
            progress=progress_in(self.world),
        )

    def figures(self) -> list[Figure]:
        galleries = (
            Gallery(self.analysis, s, self.legend(s), self.has_data) for s in self.sources("")
        )
        return [figure for gallery in galleries for figure in gallery.figures()]

    def figures_of(self, sources: list[str]) -> list[Figure]:
        return super().figures_of(self.at_hand(sources))

    def results(self) -> list[str]:
        by_seed = f"{self.run.folder}/tables/claims_by_seed.csv"
        activity = self.tables("activity", [*self.own_sources])
        return [*self.training.results([*self.training.kinds]), by_seed, *activity]

    def plots(self, sources: list[str]) -> list[str]:
        return self.tables("shots", sources)

    def tables(self, name: str, sources: list[str]) -> list[str]:
        """The table of that name, for each of the sources that is at hand."""
        return [f"{self.run.folder}/tables/{s}/{name}.csv" for s in self.at_hand(sources)]

    def judging(self, sources: list[str]) -> Task:
        settings = {"sources": sources, "smoke": self.run.preset == "smoke"}
        return self._on_evidence("judge_fcm", sources, settings)

    def measuring_seeds(self) -> Task:
        return self._on_evidence("measure_seeds", [*self.own_sources], {})

    def reporting(self, sources: list[str]) -> Task:
        at_hand = self.at_hand(sources)
        own = (key for each in self.settings.registry.values() for key in each.objective.sections)
        keys = {*FcmSettings.model_fields, *own}
        settings = {"config": self.settings.model_dump(include=keys), "world": self.world}
        settings |= {"paper_preset": self.run.paper_preset}
        inputs: Inputs = {
            "concepts": f"{self.run.folder}/concepts{suffix_for(sources)}.csv" if at_hand else [],
            "networks": self.tables("networks", [s for s in sources if s != PUBLISHED]),
        }
        return self.part("papers.fcm.part:write_fcm_part", sources, settings, inputs)

    def gathering_concepts(self, scope: str) -> Task:
        sources = self.sources(scope)
        settings = {"sources": self.at_hand(sources), "shots": self.settings.concepts.shots}
        step = self.run.step("papers.fcm.gather:gather_concepts", settings)
        return Task(step, {"draws": self.tables("draws", sources)})

    def found_settings(self) -> dict[str, str]:
        """Unity's player has the last word on the frame size."""
        return {"tower": self.training.unity.player} if self.training.in_unity else {}

    def prepare(self) -> None:
        store_its_networks(self.training)

    def check(self, rules: Collection[str]) -> None:
        if self.training.in_unity:
            self.training.unity.check(rules)

    def _on_evidence(self, function: str, sources: list[str], settings: dict[str, Any]) -> Task:
        usual = self.settings.concepts
        departures = partial(
            readout_departures, usual, self.settings.protocol, self.run.paper_preset
        )
        step = self.run.step(
            f"papers.fcm.verdicts:{function}",
            settings
            | {"concepts": {s: self.analysis.concepts(s) for s in self.at_hand(sources)}}
            | {"departures": {s: departures(s) for s in self.at_hand(sources)}}
            | {"world": self.world, "shots": usual.shots},
            code=["fastmapping.papers.fcm.statistics"],
            files=[self.home / "claims.yaml"],
        )
        compared = [each for each in sources if self.analysis.has_papers_networks(each)]
        inputs = {name: self.tables(name, sources) for name in ("draws", "measures")}
        return Task(step, inputs | {"methods": self.tables("method_draws", compared)})
