"""The plan of the jobs on compositional instructions. Its rules are in workflow/rules/."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastmapping._runtime.settings import Section
from fastmapping._runtime.steps import Step
from fastmapping.errors import InputError
from fastmapping.experiment.settings import ExperimentSettings
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.settings import (
    BUILT_IN_LEARNERS,
    EVEN_ODDS,
    FITTED,
    LANGUAGE_MODEL,
    META_LEARNERS,
    TRANSFER,
    VARIANTS,
    InstructionSettings,
    MetaSettings,
    RnnSettings,
)
from fastmapping.papers import Figure, Needs, Paper, Run, Task
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.paper import PUBLISHED, Inputs

UPDATES_A_SECOND = 100  # of an ensemble of narrow networks
META_EPISODES_A_SECOND = 75
SOLVERS = ("rules", "meta")  # which are also given random episodes


class Settings(Section):
    instructions: InstructionSettings
    meta: MetaSettings = MetaSettings()
    rnn: RnnSettings
    experiment: ExperimentSettings


class Plan(Paper):
    """Its methods with a rule's wildcards as parameters give that job's step or needs."""

    title = "Compositional instructions"
    featured = "curriculum-instructions-print"
    checks = "fastmapping.papers.instructions.checks:InstructionChecks"
    main_claims = ("networks-fail", "meta-solves-experiment-1", "biased-tracks-items")
    settings: Settings

    def __init__(self, name: str, run: Run, settings: Settings) -> None:
        super().__init__(name, run, settings)
        self.parts, self.tables = (f"{run.folder}/{each}/{name}" for each in ("analysis", "tables"))
        self.unpacked = f"{run.folder}/published/people.csv"
        self.has_people = run.has_data(PEOPLE_DATA, f"{self.parts}/people.measures.csv")
        self.people = self.with_people(self.unpacked)
        names = [*SOLVERS, "meta-biased", *settings.instructions.learners]
        self.learners = {name.replace(":", "."): name for name in names}
        self.biased = [v for v in VARIANTS if self.has_people or v not in (TRANSFER, EVEN_ODDS)]
        self.language_models = settings.instructions.language_model_rows
        self.who = [*self.learners, *self.biased, *ARCHITECTURES, *self.language_models]
        self.networks = [
            f"{name}-{width}"
            for name, design in ARCHITECTURES.items()
            for width in design.halvings(settings.rnn.narrowest)[1:]
        ] + [f"{name}{kind}" for name in ARCHITECTURES for kind in ("", "-control")]
        for name in ARCHITECTURES:
            widths = dict.fromkeys(getattr(settings.rnn.repeat, name))
            self.networks += [f"{name}-{width}-again" for width in widths]
        export = settings.experiment.export
        self.export = str(Path(export).expanduser()) if export else ""
        if export and not Path(self.export).is_file():
            raise InputError(f"experiment.export: there is no file {Path(self.export).absolute()}")
        tables = ("measures", "shown", "counts")
        self.own = {each: f"{self.tables}/participants.{each}.csv" for each in tables}
        self.own["stimuli"] = f"{self.tables}/participants.stimuli.yaml"

    @classmethod
    def settings_class(cls, given: Mapping[str, Any]) -> type[Settings]:
        return Settings

    def with_people(self, path: str) -> str | list[str]:
        """An input that exists only when the authors' data does."""
        return path if self.has_people else []

    def of_people(self, table: str) -> str | list[str]:
        return self.with_people(f"{self.parts}/people.{table}.csv")

    def of_export(self, table: str) -> str | list[str]:
        return self.own[table] if self.export else []

    def examining(self, learner: str) -> Step:
        if learner in self.language_models:
            return self._prompting(*self.language_models[learner])
        settings = {"learner": self.learners[learner], **self._battery}
        if learner in META_LEARNERS:
            settings["participants"] = self.settings.instructions.meta_participants
        return self._with_learner("run_learner", learner, settings)

    def solving(self, learner: str) -> Step:
        chosen = self.settings.instructions
        settings = {"learner": learner, "count": chosen.episodes, "seed": chosen.seed}
        return self._with_learner("solve_episodes", learner, settings)

    def fitting(self, biased: str) -> Step:
        settings = {"variant": biased, **self._battery}
        settings |= {"participants": 0} if biased == EVEN_ODDS else {}  # only its likelihood counts
        shipped = [] if self.has_people else [FITTED]
        return self.run.step("instructions.crossvalidation:run_biased", settings, files=shipped)

    def training_meta(self, meta: str) -> Step:
        """`meta-biased` goes on from the weights of `meta`."""
        chosen, biases = self.settings.meta.model_dump(), meta != "meta"
        machine = {name: chosen.pop(name) for name in ("device", "cores")}
        chosen |= {} if biases else {"biased_updates": 1}
        return self.run.step(
            "instructions.meta.training:train_meta",
            {"meta": chosen, "biases": biases},
            depends=[self.training_meta("meta").key] if biases else [],
            machine=machine,
            stored_as=f"the learner {meta}",
        )

    def meta_start(self, meta: str) -> str | list[str]:
        return [] if meta == "meta" else f"{self.run.folder}/models/meta.safetensors"

    def meta_needs(self, meta: str) -> Needs:
        chosen = self.settings.meta
        updates = chosen.updates if meta == "meta" else chosen.biased_updates
        seconds = updates * chosen.batch * (chosen.width / 96) ** 2 / META_EPISODES_A_SECOND
        return Needs(seconds, 5000, int(chosen.device == "cuda"))

    def training_narrow(self, architecture: str, width: int) -> Step:
        settings = {"width": width, "presentations": self.settings.rnn.presentations}
        return self._rnn("train_narrow", architecture, f"{width} units", settings)

    def training_again(self, architecture: str, width: int) -> Step:
        rnn = self.settings.rnn
        settings = {"width": width, "presentations": rnn.presentations, "seeds": rnn.fresh_seeds}
        return self._rnn("train_again", architecture, f"{width} units, fresh seeds", settings)

    def training_full_size(self, architecture: str) -> Step:
        settings = {"presentations": self.settings.rnn.presentations}
        settings["folds"] = self.settings.instructions.folds
        unpacking = self.run.step("papers.instructions.people:unpack_people", {})
        people = [unpacking.key] if self.has_people else []
        return self._rnn("run_full_size", architecture, "full size", settings, people)

    def training_control(self, architecture: str) -> Step:
        settings = {"control": self.settings.rnn.control}
        return self._rnn("train_control", architecture, "large set", settings)

    def learner_needs(self, learner: str = "") -> Needs:
        chosen = self.settings.instructions
        if learner in self.language_models:
            return Needs(200 + 20 * chosen.language_model_participants, 4000)
        return Needs(3 + chosen.participants / 100)

    def rnn_needs(self, width: int = 200) -> Needs:
        cost = max(width / 50, 1)
        return Needs(2 + cost * self.settings.rnn.presentations / UPDATES_A_SECOND)

    def again_needs(self, width: int) -> Needs:
        rnn = self.settings.rnn
        return Needs(self.rnn_needs(width).seconds * max(rnn.repeat.seeds / len(rnn.seeds), 1))

    def control_needs(self) -> Needs:
        control = self.settings.rnn.control
        return Needs(2 + 3 * control.seeds * control.updates / UPDATES_A_SECOND)

    def figures(self) -> list[Figure]:
        people = {"measures": self.of_people("measures")}
        figures = [
            self._figure("curriculum", "stimuli", people, PUBLISHED),
            self._figure(
                "trials", "stimuli", people | {"shown": self.of_people("shown")}, PUBLISHED
            ),
            self._figure("exclusivity", "learners", people, PUBLISHED, of=PUBLISHED),
        ]
        figures = [*map(Figure.for_print, figures, (2, 3, 4)), *figures]
        if self.export:
            tables = {name: self.own[name] for name in ("measures", "counts")}
            stimuli, shown = {"design": self.own["stimuli"]}, {"shown": self.own["shown"]}
            figures.append(self._figure("curriculum", "stimuli", tables | stimuli, of="own"))
            figures.append(self._figure("trials", "stimuli", tables | shown, of="own"))
        measures = {"measures": self.measures}
        for section in ("exclusivity", "learners", "items", "biases", "ablation"):
            figures.append(self._figure(section, "learners", measures))
        networks = measures | {"networks": f"{self.tables}/networks.csv"}
        length = self.settings.rnn.presentations
        return [*figures, self._figure("networks", "learners", networks, presentations=length)]

    def results(self) -> list[str]:
        fits = [f"{self.tables}/{variant}.parameters.csv" for variant in self.biased]
        return [*fits, f"{self.tables}/likelihood.csv"]

    def judging(self, sources: list[str]) -> Task:
        is_full = self.settings.rnn.is_as_thorough_as(self.run.paper_preset["rnn"])
        step = self.run.step(
            "papers.instructions.verdicts:judge_instructions",
            {"sources": sources, "full_length": is_full, "smoke": self.run.preset == "smoke"},
            files=[self.home / "claims.yaml"],
        )
        measures = self.of_people("measures") if sources == [PUBLISHED] else self.measures
        return Task(step, {"measures": measures})

    def reporting(self, sources: list[str]) -> Task:
        settings: dict[str, Any] = {
            "config": self.settings.model_dump(include={*Settings.model_fields})
        }
        settings |= {"paper_preset": self.run.paper_preset, "has_people": self.has_people}
        inputs: Inputs = {
            "measures": self.measures,
            "parameters": f"{self.tables}/biased.parameters.csv",
            "own_measures": self.of_export("measures"),
            "own_counts": self.of_export("counts"),
            "own_stimuli": self.of_export("stimuli"),
        }
        function = "papers.instructions.part:write_instruction_part"
        return self.part(function, sources, settings, {} if sources == [PUBLISHED] else inputs)

    @property
    def _battery(self) -> dict[str, Any]:
        return self.settings.instructions.model_dump(include={"participants", "folds", "seed"})

    def _prompting(self, name: str, fresh: bool) -> Step:
        """A language model takes the likeliest token, as our networks do."""
        settings = {"learner": f"hf:{name}", "arguments": {"temperature": 0}, "fresh": fresh}
        participants = self.settings.instructions.language_model_participants
        return self.run.step(
            "papers.instructions.runs:run_learner",
            settings | self._battery | {"participants": participants},
            code=[LANGUAGE_MODEL],
            files=sorted(filter(Path.is_file, Path(name).glob("*"))),  # if it is a folder
        )

    def _with_learner(self, function: str, learner: str, settings: dict[str, Any]) -> Step:
        """A learner is found by name, so no reference in the job's function leads to it."""
        code = [BUILT_IN_LEARNERS.get(learner, self.learners[learner])]
        weights = [path for name, path in META_LEARNERS.items() if name == learner]
        function = f"papers.instructions.runs:{function}"
        return self.run.step(function, settings, code=code, files=weights)

    def _rnn(
        self,
        function: str,
        architecture: str,
        title: str,
        settings: dict[str, Any],
        depends: list[str] | None = None,
    ) -> Step:
        return self.run.step(
            f"instructions.rnn.runs:{function}",
            {"architecture": architecture, "seeds": self.settings.rnn.seeds, **settings},
            depends=depends or [],
            stored_as=f"results of the {architecture} RNNs, {title}",
        )

    def _figure(
        self,
        section: str,
        module: str,
        inputs: Inputs,
        source: str = "models",
        of: str = "instructions",
        **settings: Any,
    ) -> Figure:
        """Any of them may quote the paper's values, which are in claims.yaml."""
        function = f"papers.instructions.figures.{module}:draw_{section}"
        return Figure(section, of, function, inputs, settings, source, (self.home / "claims.yaml",))
