"""The plan of training: which networks a run has, and what decides each one's weights."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from fastmapping._runtime.steps import Step
from fastmapping.encoders.settings import DENSE, PpoSettings
from fastmapping.errors import InputError
from fastmapping.papers import Needs, Run
from fastmapping.papers.fcm.legend import OUR_WORLDS
from fastmapping.papers.fcm.settings import COLLECTOR, PLAYER, SHUFFLED, FcmSettings
from fastmapping.papers.fcm.unity import UnityImports
from fastmapping.papers.needs import MOST_MINUTES
from fastmapping.tower.built_in import SHUFFLED_TOWER
from fastmapping.world import WorldChoice, load_world

FILES = {"weights": "safetensors", "stages": "stages.safetensors", "curve": "curve.csv"}
FOLDERS_OF_A_RUN = ("published", "models", "analysis", "tables", "figures", "logs", "benchmarks")
TESTING = ("fastmapping.tower.testset",)  # a method of the tower leads there, but no play does
STEPS_A_SECOND, FRAMES_A_SECOND = 2400, 3000  # at 84 pixels
FRAME_KB = 21  # at 84 pixels
PLAYER_MB = 700


class Training:
    """Its methods take a rule's wildcards, and give the job's step, inputs or needs.

    Here an `encoder` is a network's name in models/. One of the fair test has a suffix.
    """

    def __init__(self, run: Run, settings: FcmSettings) -> None:
        self.run, self.settings = run, settings
        own, shuffled = settings.networks(), settings.shuffled_networks()
        self.networks = own | {name + SHUFFLED: each for name, each in shuffled.items()}
        self.kinds = {name: settings.kind_of(name) for name in self.networks}
        self.agents = [n for n, kind in self.kinds.items() if settings.registry[kind].acts]
        self.recorded = [name for name in self.agents if name.removesuffix(SHUFFLED) == PLAYER]
        self.in_legs = settings.legs.agents
        self.in_unity = settings.tower.backend == "unity"
        self.world = load_world(self.world_of(), self._machine.get("machine"))
        if settings.world != "tower" and self.world.name in (*FOLDERS_OF_A_RUN, *OUR_WORLDS):
            raise InputError(
                f"the world {settings.world} needs a name other than {self.world.name}"
            )
        # By source, the name in models/ of each network that its tables list.
        self.sources = {self.world.name: {name: name for name in own}}
        if shuffled:
            self.sources[SHUFFLED_TOWER] = {name: name + SHUFFLED for name in shuffled}

    def world_of(self, encoder: str = "") -> WorldChoice:
        """The world in which a network trains and is tested. A variant may have its own tower."""
        tower = self.networks.get(encoder, self.settings).tower
        if self.settings.world != "tower":
            return WorldChoice(factory=self.settings.world)
        factory, keys = "fastmapping.tower.built_in:Tower", {"frame_size", "light_by", "colours"}
        if self.in_unity:
            factory, keys = "fastmapping.tower.unity.world:UnityTower", {"build"}
        settings = tower.model_dump(include={*keys, "dense_reward"})
        return WorldChoice(factory=factory, settings=settings)

    def each(self, pattern: str, encoders: list[str]) -> list[str]:
        """The pattern's file for each encoder and each of its seeds."""
        return [pattern.format(encoder=e, seed=seed) for e, seed in self.seeded(encoders)]

    def seeded(self, encoders: list[str]) -> list[tuple[str, int]]:
        return [(e, seed) for e in encoders for seed in self.settings.seeds_of(e)]

    @property
    def passive_kinds(self) -> dict[str, list[str]]:
        """The networks of each objective that does not act, by a name that suits a rule."""
        return {
            kind.replace("-", "_"): [name for name, its in self.kinds.items() if its == kind]
            for kind in self.kinds.values()
            if not self.settings.registry[kind].acts
        }

    @cached_property
    def files(self) -> dict[str, str]:
        """The patterns of what training writes."""
        model = f"{self.run.folder}/models/{{encoder}}-{{seed}}"
        return {name: f"{model}.{suffix}" for name, suffix in FILES.items()}

    @cached_property
    def frames(self) -> dict[str, str]:
        """The patterns of what collecting writes."""
        stem = f"{self.run.folder}/models/frames{{suffix}}-{{seed}}"
        return {"frames": f"{stem}.npy", "labels": f"{stem}.csv"}

    @cached_property
    def play(self) -> str:
        """The pattern of the explorer's recorded play."""
        return f"{self.run.folder}/models/{{encoder}}-{{seed}}.play.safetensors"

    @cached_property
    def unity(self) -> UnityImports:
        return UnityImports(self.run, self.settings, self.playing("tower.unity.world:probe_player"))

    def results(self, encoders: list[str]) -> list[str]:
        """What training those networks and collecting frames write."""
        staged = [each for each in encoders if each not in self.in_legs]
        trained = [
            path
            for name, pattern in self.files.items()
            for path in self.each(pattern, staged if name == "stages" else encoders)
        ]
        return trained + [
            pattern.format(suffix="", seed=seed)
            for seed in self.settings.seeds_of(COLLECTOR)
            for pattern in self.frames.values()
        ]

    def playing(self, function: str, encoder: str = "", **settings: Any) -> Step:
        """A step that plays in the world of that encoder."""
        world = self.world_of(encoder)
        return self.run.step(
            function,
            {"world": world, **settings},
            code=[world.factory],
            unused=TESTING,
            machine=self._machine,
            launcher=self.settings.unity.launcher if self.in_unity else "",
        )

    def training(self, encoder: str, seed: int) -> Step:
        kind, world = self.kinds[encoder], self.world_of(encoder)
        module, acts = self.settings.registry[kind].module, encoder in self.agents
        settings = {"objective": module, "kind": kind, "seed": seed, "world": world}
        settings |= {"sections": self.sections_of(encoder)}
        settings |= {"steps": steps} if (steps := self.steps_of(encoder)) else {}
        title = f"{encoder.removesuffix(SHUFFLED)}, seed {seed}, {self._source_of(encoder)}"
        return self.run.step(
            "encoders.training:train_network",
            settings,
            code=[f"{module}:train", world.factory],
            unused=TESTING,
            depends=[] if acts else [self._data_of(encoder, seed)[0].key],
            machine={"device": self.settings.device, "cores": self._cores_of(encoder)}
            | self._machine,
            launcher=self.settings.unity.launcher if acts and self.in_unity else "",
            stored_as=title,
        )

    def sections_of(self, encoder: str) -> dict[str, Any]:
        """The sections of the settings that shape this network, as its variant changes them."""
        settings, kind = self.networks[encoder], self.kinds[encoder]
        objective = settings.registry[kind].objective
        sections = {name: getattr(settings, name) for name in objective.sections}
        sections["network"] = settings.network
        sections["sparsity"] = settings.sparsity if kind in settings.sparse else DENSE
        return sections | ({"ppo": self._ppo_of(encoder)} if self.steps_of(encoder) else {})

    def training_data(self, encoder: str, seed: int) -> dict[str, str]:
        """The input files of a network that does not act."""
        files = self._data_of(encoder, seed)[1]
        return {
            n: path for n, path in files.items() if n != "labels" or self._needs_labels(encoder)
        }

    def collector(self, suffix: str) -> str:
        """The fair test has the explorer collect, so that its controls see what it sees."""
        return PLAYER + suffix if suffix else COLLECTOR

    def collector_weights(self, seed: int, suffix: str) -> str:
        return self.files["weights"].format(encoder=self.collector(suffix), seed=seed)

    def collecting(self, seed: int, suffix: str = "") -> Step:
        collector, collect = self.collector(suffix), self.settings.collect
        step = self.playing(
            "encoders.collect:collect_frames", collector, seed=seed, collect=collect
        )
        title = f"training frames, seed {seed}, {self._source_of(collector)}"
        return replace(step, depends=[self.training(collector, seed).key], stored_as=title)

    def priority(self, encoder: str) -> int:
        """Training is the longest work, so it starts early, and first what others learn from."""
        return 2 if encoder in (COLLECTOR, *self.recorded) else 1

    def training_threads(self, encoder: str) -> int:
        return self._cores_of(encoder) + self.in_unity * self._ppo_of(encoder).worlds

    @property
    def playing_threads(self) -> int:
        return 1 + self.in_unity * self.settings.unity.players

    def training_needs(self, encoder: str, most_steps: int = 10**12) -> Needs:
        settings = self.networks[encoder]
        # Unity's frame size is not known yet, so it gets the larger.
        cost = 4 if self.in_unity else (settings.tower.frame_size // 84) ** 2
        gpu = int(settings.device == "cuda")  # with `auto`, nothing says that the cluster has any
        if not (steps := self.steps_of(encoder)):
            epochs = max(getattr(each, "epochs", 1) for each in self.sections_of(encoder).values())
            seconds = cost * epochs * settings.collect.frames / FRAMES_A_SECOND
            return Needs(2 + seconds, 1000 + 1500 * cost, gpu, least_minutes=15)
        ppo = self._ppo_of(encoder)
        rollout = ppo.worlds * ppo.steps_per_update // 40
        memory = 1000 + (600 + rollout) * cost + self.in_unity * ppo.worlds * PLAYER_MB
        seconds = cost * min(steps, most_steps) / STEPS_A_SECOND
        for section in self.sections_of(encoder).values():
            if remembered := getattr(section, "remembered_steps", 0):
                # Each step is learnt from twice, and a checkpoint holds two copies of the memory.
                seconds, memory = 2 * seconds, memory + cost * 3 * remembered * FRAME_KB // 1000
        return Needs(2 + seconds, memory, gpu, MOST_MINUTES if self.in_unity else 15)

    def playing_needs(self, frames: int) -> Needs:
        players = self.in_unity * self.settings.unity.players
        return Needs(1 + frames / 1000, 3000 + players * PLAYER_MB)

    @property
    def _machine(self) -> dict[str, Any]:
        return {"machine": {"unity": self.settings.unity.model_dump()}} if self.in_unity else {}

    def _needs_labels(self, encoder: str) -> bool:
        return self.settings.learns_from(encoder) == "labels"

    def steps_of(self, encoder: str) -> int:
        """The steps that a network plays or watches. One that learns from frames has none."""
        if self.settings.learns_from(encoder) == "play":
            return self.settings.steps_of(PLAYER)
        return self.networks[encoder].steps_of(self.kinds[encoder]) if encoder in self.agents else 0

    def _cores_of(self, encoder: str) -> int:
        return self.settings.agent_cores if encoder in self.agents else 1

    def _ppo_of(self, encoder: str) -> PpoSettings:
        if self.settings.learns_from(encoder) == "play":
            return self.settings.ppo_of(PLAYER)
        return self.networks[encoder].ppo_of(self.kinds[encoder])

    def _source_of(self, encoder: str) -> str:
        return SHUFFLED_TOWER if _suffix_of(encoder) else self.world.name

    def _data_of(self, encoder: str, seed: int) -> tuple[Step, dict[str, str]]:
        """The step that makes what a network learns from, and its files."""
        if self.in_unity and self._needs_labels(encoder):
            return self.unity.training_set, self.unity.training_files
        suffix, watches = _suffix_of(encoder), self.settings.learns_from(encoder) == "play"
        teacher = PLAYER + suffix if watches else self.collector(suffix)
        if seed not in self.settings.seeds_of(teacher):
            seed = self.settings.seeds[0]
        if watches:
            play = self.play.format(encoder=teacher, seed=seed)
            return self.training(teacher, seed), {"play": play}
        files = {name: each.format(suffix=suffix, seed=seed) for name, each in self.frames.items()}
        return self.collecting(seed, suffix), files


def _suffix_of(encoder: str) -> str:
    return SHUFFLED if encoder.endswith(SHUFFLED) else ""
