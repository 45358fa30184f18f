"""The plan of the analyses. The same rules serve the authors' encodings and ours."""

import sys
from collections.abc import Mapping
from pathlib import Path

from fastmapping._runtime.steps import Step
from fastmapping.concepts.settings import Protocol
from fastmapping.errors import InputError
from fastmapping.papers import Needs
from fastmapping.papers.fcm import dataset
from fastmapping.papers.fcm.settings import CONTROLS
from fastmapping.papers.fcm.training import Training
from fastmapping.papers.paper import PUBLISHED

PAPERS_AGENT = "curious"
LEG_SCORES = "tables/legs.csv"
NOT_NETWORKS = ("random", "mean-colour", "colour-histogram")
TRIALS_A_SECOND = 5000  # of the estimate and the resamples, in a sweep of every setting


class Analysis:
    """Its methods take a rule's wildcards, and give the job's inputs or settings."""

    def __init__(self, training: Training) -> None:
        self.training, self.settings = training, training.settings
        self.folder, self.world = training.run.folder, training.world.name
        self.encoders = {PUBLISHED: [*dataset.ENCODERS]}
        for name, frozen in self.settings.frozen.items():
            if frozen.weights and not (file := Path(frozen.weights)).is_file():
                raise InputError(f"frozen.{name}.weights: there is no file {file.resolve()}")
        untrained = [*self.settings.frozen, *CONTROLS]
        self.encoders |= {name: [*each, *untrained] for name, each in training.sources.items()}

    def kinds(self, source: str) -> dict[str, str]:
        """The objective of each network that we train for that source."""
        names = self.training.sources.get(source, {})
        return {encoder: self.training.kinds[network] for encoder, network in names.items()}

    def agents(self, source: str) -> list[str]:
        return [e for e, kind in self.kinds(source).items() if self.settings.registry[kind].acts]

    def plain(self, source: str) -> list[str]:
        """The networks that are not variants."""
        return [encoder for encoder, kind in self.kinds(source).items() if encoder == kind]

    def traced(self, source: str) -> list[str]:
        """The networks that are followed along training. Variants of agents would be too many."""
        agents, plain = self.agents(source), self.plain(source)
        return [each for each in self.kinds(source) if each in plain or each not in agents]

    def has_papers_networks(self, source: str) -> bool:
        """The fair test has only our own agent and its controls."""
        return source in (PUBLISHED, self.world)

    def shown_agents(self, source: str) -> list[str]:
        """The paper shows its curious agent. In our world the explorer stands beside it, if any."""
        papers = [PAPERS_AGENT] if self.has_papers_networks(source) else []
        ours = "explorer" if "explorer" in self.kinds(source) else "rewarded"
        return papers if source == PUBLISHED else [*papers, ours]

    def network(self, source: str, encoder: str) -> str:
        """The encoder's name in models/. A control goes by that of the agent beside it."""
        names = self.training.sources[source]
        return names.get(encoder) or names[self.shown_agents(source)[-1]]

    def trained(self, source: str, encoder: str, seed: int) -> dict[str, str]:
        """The files that training wrote."""
        network, patterns = self.network(source, encoder), self.training.files
        return {name: each.format(encoder=network, seed=seed) for name, each in patterns.items()}

    def weights(self, source: str, encoder: str, seed: int) -> str:
        return self.trained(source, encoder, seed)["weights"]

    def stages(self, source: str, encoder: str, seed: int) -> str:
        return self.trained(source, encoder, seed)["stages"]

    def curves(self, source: str, encoders: list[str]) -> list[str]:
        return [self.trained(source, *each)["curve"] for each in self.training.seeded(encoders)]

    def traces(self, source: str) -> dict[str, list[str] | str]:
        traced = self.traced(source)
        staged = [
            each for each in traced if self.network(source, each) not in self.training.in_legs
        ]
        return {
            "parts": self.parts(source, "trace.csv", staged),
            "curves": self.curves(source, staged),
            "legs": self.leg_scores if self.training.in_legs and source == self.world else [],
        }

    @property
    def leg_scores(self) -> str:
        return f"{self.folder}/{LEG_SCORES}"

    def curious_networks(self) -> list[tuple[str, int]]:
        """The paper's agent and its variants, with their seeds."""
        kinds = self.kinds(self.world)
        return self.training.seeded([name for name in kinds if kinds[name] == PAPERS_AGENT])

    def test_run(self, source: str, seed: int, encoder: str = "") -> Step:
        """An agent's test episodes, or with no encoder those of a random policy."""
        function = "encoders.episodes:" + ("run_agent" if encoder else "run_random_policy")
        network, test_run = self.network(source, encoder), self.settings.test_run
        return self.training.playing(function, network, seed=seed, test_run=test_run)

    def matched_code(self, source: str, control: str, seed: int) -> list[str] | str:
        """The agent's code that `random-features` is made as sparse as."""
        agent = self.shown_agents(source)[-1]
        seed = seed if seed in self.settings.seeds_of(agent) else self.first_seed(source)
        return self.code(source, agent, seed)["encodings"] if control == "random-features" else []

    def agents_code(self, source: str) -> str:
        """The code that a frozen encoder's is made as sparse as."""
        return self.code(source, self.shown_agents(source)[-1], self.first_seed(source))[
            "encodings"
        ]

    def building_priority(self, variant: str) -> int:
        """The test set comes early, so that the renderer is compiled once, before agents need it.

        It shows most faults of a user's world, so there it precedes even Snakemake's first targets.
        """
        return 0 if variant else 4 if self.settings.world == "tower" else 2 * sys.maxsize

    def freezing(self, frozen: str) -> Step:
        its = self.settings.frozen[frozen]
        return self.training.run.step(
            "encoders.frozen:encode_frozen", {"frozen": its}, code=its.own_code, files=its.own_files
        )

    def concepts(self, source: str) -> list[str]:
        return [*(dataset.CONCEPTS if source == PUBLISHED else self.training.world.concepts)]

    def first_seed(self, source: str) -> int:
        return 0 if source == PUBLISHED else self.settings.seeds[0]

    def protocol(self, source: str = "") -> Protocol:
        protocols = self.settings.protocol
        return protocols.published if source == PUBLISHED else protocols.tower

    def sampled(self, source: str = "", frames: str = "test") -> str:
        """The column of the labels whose values were drawn independently, and are resampled."""
        has_layouts = frames == "run" or (source != PUBLISHED and not self.training.in_unity)
        return self.training.world.places[0] if has_layouts else "frame"

    def is_full(self, source: str, encoder: str) -> bool:
        """Whether every setting is swept. For variants and controls only the shots are."""
        if not self.has_papers_networks(source):
            return encoder in self.shown_agents(source)
        return encoder in self.settings.registry and self.settings.learns_from(encoder) != "play"

    def sweep_needs(self, source: str, encoder: str) -> Needs:
        usual = self.settings.concepts
        trials = usual.trials + usual.resamples * usual.trials_per_resample
        return Needs(1 + trials / TRIALS_A_SECOND * (20 if self.is_full(source, encoder) else 10))

    def building(self, source: str, variant: str) -> Step:
        """`variant` is empty, or a slash and the name of a variant with a tower of its own."""
        world = self.training.world_of(self.network(source, variant.lstrip("/")))
        settings = {"world": world, **self.settings.test_set.model_dump()}
        function = "encoders.testset:build_test_set"
        return self.training.run.step(function, settings, code=[world.factory])

    def scoring(self, concept: str) -> Step:
        """Figure 6 needs only a part of each sweep, so it has a quicker job for each concept."""
        settings: dict[str, object] = {
            "concept": concept,
            "encoders": dataset.ENCODERS,
            "answers_of": "classifier",
        }
        settings |= {"seed": 0, "sampled": self.sampled(PUBLISHED)}
        settings |= {"concepts": self.settings.concepts, "protocol": self.protocol(PUBLISHED)}
        return self.training.run.step("concepts.analyse:score_concept", settings)

    def published_codes(self) -> dict[str, list[str] | str]:
        codes = [self.code(PUBLISHED, encoder, 0)["encodings"] for encoder in dataset.ENCODERS]
        tests = {"labels": self.labels(PUBLISHED), "cases": self.cases(PUBLISHED)}
        return {"encodings": codes, "answers": self.answers(PUBLISHED, "classifier", 0), **tests}

    def actions(self, source: str) -> Mapping[str, tuple[str, ...]]:
        """The authors released none."""
        return {} if source == PUBLISHED else self.training.world.actions

    def frames(self, source: str = "", encoder: str = "") -> str:
        return f"{self.folder}/{self._place(source or self.world, encoder)}/frames.npy"

    def labels(self, source: str = "", encoder: str = "") -> str:
        return f"{self.folder}/{self._place(source or self.world, encoder)}/labels.csv"

    def cases(self, source: str = "", encoder: str = "") -> str:
        return f"{self.folder}/{self._place(source or self.world, encoder)}/cases.csv"

    def code(self, source: str, encoder: str, seed: int, frames: str = "test") -> dict[str, str]:
        """An encoder's codes of the test set or of its own run, and the labels of those frames."""
        stem = f"{self.folder}/{source}/{encoder}-{seed}"
        labels = f"{stem}.run.csv" if frames == "run" else self.labels(source, encoder)
        return {"encodings": f"{stem}.{frames}.npy", "labels": labels}

    def tested_code(self, source: str, encoder: str, seed: int) -> dict[str, str]:
        return self.code(source, encoder, seed) | {"cases": self.cases(source, encoder)}

    def answers(self, source: str, encoder: str, seed: int) -> list[str] | str:
        """The classifier's own answers, which stand beside FCM on its code."""
        path = f"{self.folder}/{source}/classifier-{seed}.answers.csv"
        return path if encoder == "classifier" else []

    def frames_name(self, frames: str) -> str:
        return "own run" if frames == "run" else "test set"

    def projected_code(self, source: str, encoder: str, seed: int) -> dict[str, str]:
        return self.code(source, encoder, seed, self._projected(source))

    def projected_sampled(self, source: str) -> str:
        return self.sampled(source, self._projected(source))

    def parts(self, source: str, kind: str, encoders: list[str]) -> list[str]:
        """The files in analysis/ of that kind, for each of the encoders' seeds."""
        pattern = f"{self.folder}/analysis/{source}/{{encoder}}-{{seed}}.{kind}"
        if source == PUBLISHED:
            return [pattern.format(encoder=encoder, seed=0) for encoder in encoders]
        return self.training.each(pattern, encoders)

    def draw_parts(self, source: str) -> list[str]:
        return self.parts(source, "draws.csv", self.encoders[source])

    def figure_parts(self, table: str) -> list[str]:
        """Just those draws from the authors' data that Figure 6 or Figure 8 shows."""
        if table == "parameters":
            return self.parts(PUBLISHED, "draws.csv", [PAPERS_AGENT])
        return [f"{self.folder}/analysis/{PUBLISHED}/{c}.accuracy.csv" for c in dataset.CONCEPTS]

    def measure_parts(self, source: str) -> list[str]:
        parts = self.parts(source, "test.sparsity.csv", self._learnt(source))
        if self.has_papers_networks(source):
            parts += self.parts(source, "distinctness.csv", [PAPERS_AGENT])
        if source == self.world:
            parts += self.parts(source, "run.sparsity.csv", [PAPERS_AGENT])
            parts += self.parts(source, "reconstruction.csv", ["autoencoder"])
        if source != PUBLISHED:
            parts += self.parts(source, "climbing.csv", [*self.agents(source), "random"])
        if "explorer" in self.kinds(source):
            parts += self.parts(source, "otherwise.csv", self.encoders[source])
        return parts

    def activity_parts(self, source: str) -> list[str]:
        plain = [name for name in self._learnt(source) if name not in self.settings.variants]
        return self.parts(source, "test.activity.csv", plain)

    def method_parts(self, source: str) -> list[str]:
        """In our world, only the first seed of the agent that we show and of the two controls."""
        ours = [self.shown_agents(source)[-1], "autoencoder", "classifier"]
        encoders = dataset.FILES if source == PUBLISHED else ours
        return [self.parts(source, "methods.csv", [encoder])[0] for encoder in encoders]

    def _learnt(self, source: str) -> list[str]:
        return [name for name in self.encoders[source] if name not in NOT_NETWORKS]

    def _projected(self, source: str) -> str:
        """The paper projects the agent's own run, which the authors did not release."""
        return "test" if source == PUBLISHED else "run"

    def _place(self, source: str, encoder: str) -> str:
        """A variant that lives in another tower has a test set of its own."""
        if source == PUBLISHED or self.training.in_unity:
            return source
        its, usual = (self.training.world_of(self.network(source, each)) for each in (encoder, ""))
        return source if its == usual else f"{source}/{encoder}"
