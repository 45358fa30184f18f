"""Every figure on fast concept mapping, with the files that it shows."""

from collections.abc import Iterator
from typing import Any

from fastmapping.papers import Figure
from fastmapping.papers.fcm.analysis import PAPERS_AGENT, Analysis
from fastmapping.papers.fcm.legend import Legend
from fastmapping.papers.paper import PUBLISHED, Inputs
from fastmapping.tower.built_in import SHUFFLED_TOWER

THRESHOLD_ENCODERS = [PAPERS_AGENT, "autoencoder", "classifier"]  # as in the paper's Figure 11
NUMBERS = {"extraction": 3, "detection": 4, "tsne": 5, "accuracy": 6, "shots": 7}  # in the paper
NUMBERS |= {"parameters": 8, "thresholds": 11}
TABLES = ("sweeps", "readouts", "networks", "traces")


class Gallery:
    """The figures of one source. Those that show a single network show the first seed's."""

    def __init__(self, analysis: Analysis, source: str, legend: Legend, has_data: bool) -> None:
        self.has_data = has_data  # the authors'
        self.analysis, self.source, self.legend = analysis, source, legend
        self.tables = f"{analysis.folder}/tables/{source}"
        self.data = f"{analysis.folder}/{source}"
        self.usual = analysis.settings.concepts

    def figures(self) -> list[Figure]:
        if not self.analysis.has_papers_networks(self.source):
            return [*self._of_our_networks()]
        agents = self.analysis.shown_agents(self.source)
        figures = [*self._of_codes(), *(each for a in agents for each in self._of_agent(a))]
        if self.source != PUBLISHED:
            return [*figures, *self._of_our_networks(), *self._of_our_world(), *self._of_training()]
        printed = [f.for_print(NUMBERS[f.section]) for f in figures if f.section in NUMBERS]
        return [*printed, *figures]

    def _of_codes(self) -> Iterator[Figure]:
        shots, sweeps = self.usual.shots, {"sweeps": f"{self.tables}/sweeps.csv"}
        yield self._figure("accuracy", "accuracy", self._sweeps_for("accuracy"), shots=shots)
        yield self._figure("shots", "accuracy", sweeps)
        yield self._figure("readouts", "accuracy", sweeps)
        yield self._figure("orders", "orders", sweeps, shots=shots)
        methods = {"methods": f"{self.tables}/methods.csv"}
        yield self._figure("methods", "accuracy", methods, shots=shots)
        yield self._figure("sparsity", "structure", {"activity": f"{self.tables}/activity.csv"})
        samples = [self._first("test.sample.csv", encoder) for encoder in THRESHOLD_ENCODERS]
        fixed = self.usual.fixed_activity
        yield self._figure("thresholds", "structure", {"samples": samples}, fixed_activity=fixed)

    def _of_agent(self, agent: str) -> Iterator[Figure]:
        yield self._figure("parameters", "accuracy", self._sweeps_for("parameters"), agent=agent)
        points = {"points": self._first("tsne.csv", agent)}
        yield self._figure("tsne", "structure", points, agent=agent)
        example = {"example": self._first("example.json", agent)}
        example |= {} if self.source == PUBLISHED else {"frames": self.analysis.frames()}
        yield self._figure("extraction", "method", example, agent=agent)
        yield self._figure("detection", "method", example, agent=agent)

    def _of_our_networks(self) -> Iterator[Figure]:
        analysis, source, shots = self.analysis, self.source, self.usual.shots
        table = {name: {name: f"{self.tables}/{name}.csv"} for name in TABLES}
        if "explorer" in analysis.kinds(source):
            yield self._figure("controls", "controls", table["sweeps"], shots=shots)
            yield self._figure("other-readouts", "controls", table["readouts"], shots=shots)
        yield self._figure("variants", "variants", table["networks"], shots=shots)
        yield self._figure("progress", "variants", table["traces"], shots=shots)
        plain, episodes = analysis.plain(source), f"{self.data}/{{encoder}}-{{seed}}.episodes.csv"
        learning = {
            "curves": analysis.curves(source, plain),
            "random_policy": analysis.training.each(episodes, ["random"]),
        }
        encoders = [encoder for encoder, _ in analysis.training.seeded(plain)]
        yield self._figure("learning", "learning", learning, encoders=encoders)
        tests = {"frames": analysis.frames(source), "cases": analysis.cases(source)}
        yield self._figure("contact-sheet", "frames", tests)
        for agent in analysis.shown_agents(source):
            yield Figure("film", f"{source}-{agent}", "", source=source, suffix="gif")

    def _of_our_world(self) -> Iterator[Figure]:
        analysis, seed = self.analysis, self.analysis.first_seed(self.source)
        pictures = {"pictures": f"{self.data}/autoencoder-{seed}.pictures.npy"}
        yield self._figure("reconstructions", "frames", pictures)
        if self.source in ("tower", SHUFFLED_TOWER):
            tests = {"frames": analysis.frames(), "labels": analysis.labels()}
            views = self._figure("views", "frames", tests)
            yield from (views.for_print(9), views)

    def _of_training(self) -> Iterator[Figure]:
        analysis, training = self.analysis, self.analysis.training
        curiosity = {"curiosity": f"{self.tables}/curiosity.csv"}
        yield self._figure("health", "scaling", curiosity)
        yield self._figure("payments", "scaling", curiosity)
        if training.in_legs:
            sources, tables = [*training.sources], f"{analysis.folder}/tables"
            inputs: dict[str, str | list[str]] = {"legs": analysis.leg_scores}
            inputs |= {"sweeps": [f"{tables}/{source}/sweeps.csv" for source in sources]}
            for name in ("sweeps", "measures") * self.has_data:
                inputs[f"authors_{name}"] = f"{tables}/{PUBLISHED}/{name}.csv"
            steps = training.run.paper_preset["agent_steps"][PAPERS_AGENT]
            settings = {"sources": sources, "shots": self.usual.shots, "authors_steps": steps}
            yield self._figure("scaling", "scaling", inputs, **settings)

    def _figure(self, section: str, module: str, inputs: Inputs, **settings: Any) -> Figure:
        """The figure that `draw_<section>` in figures/<module>.py draws."""
        function = f"papers.fcm.figures.{module}:draw_{section.replace('-', '_')}"
        of = "-".join(filter(None, [self.source, settings.get("agent")]))
        settings["legend"] = self.legend
        return Figure(section, of, function, inputs, settings, self.source)

    def _sweeps_for(self, table: str) -> Inputs:
        """On the authors' data a smaller table serves, so the figure waits for less."""
        return {"sweeps": f"{self.tables}/{table if self.source == PUBLISHED else 'sweeps'}.csv"}

    def _first(self, kind: str, encoder: str) -> str:
        return self.analysis.parts(self.source, kind, [encoder])[0]
