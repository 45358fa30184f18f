"""The keys of config.yaml that belong to fast concept mapping. config.yaml explains each."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from fastmapping._runtime.settings import Section, explain, merged
from fastmapping.concepts.settings import (
    PAPER_THRESHOLD,
    ConceptSettings,
    ProjectionSettings,
    Protocols,
)
from fastmapping.encoders import settings as encoders
from fastmapping.encoders.objectives import LearnsFrom
from fastmapping.encoders.registry import Registered, find_objectives
from fastmapping.errors import InputError
from fastmapping.papers.paper import PUBLISHED
from fastmapping.tower.settings import TestSetSettings, TowerSettings, UnitySettings

# The codes that need no training.
CONTROLS = ("untrained", "random-features", "mean-colour", "colour-histogram", "random")
ALWAYS_TRAINED = ("curious", "rewarded")  # the paper's agent, and the one that collects frames
IN_THE_PAPER = (*ALWAYS_TRAINED, "autoencoder", "classifier")  # which its figures need
COLLECTOR, PLAYER = "rewarded", "explorer"  # whose frames and whose play others learn from
SHUFFLED = "-shuffled"  # ends the name of a network that the fair test adds


class LegSettings(Section):
    """Which agents train in legs, and how."""

    agents: list[str] = Field(default_factory=list)
    longest: int = Field(default=1_000_000, ge=8)
    first_seed_steps: dict[str, PositiveInt] = Field(default_factory=dict)
    go_on_from: str | None = None


class FcmSettings(Section):
    """`settings_class` adds the sections that are the objectives' own."""

    registry: ClassVar[dict[str, Registered]]

    seeds: list[NonNegativeInt] = Field(min_length=1, max_length=100)
    one_seed: list[str]
    left_out: list[str] = Field(default_factory=list)
    extra_seeds: dict[str, list[NonNegativeInt]] = Field(default_factory=dict)
    device: encoders.Device = "auto"
    agent_cores: int = Field(default=1, ge=1, le=256)
    world: str = Field(default="tower", pattern=r"^(tower|[\w.]+:\w+)$")
    objectives: dict[str, str] = Field(default_factory=dict)
    frozen: dict[str, encoders.FrozenSettings] = Field(default_factory=dict, max_length=6)
    tower: TowerSettings
    unity: UnitySettings = UnitySettings()
    network: encoders.NetworkSettings
    agent_steps: dict[str, NonNegativeInt]
    ppo: encoders.PpoSettings
    agent_ppo: dict[str, dict[str, Any] | None] = Field(default_factory=dict)
    legs: LegSettings = LegSettings()
    sparse: list[str]
    sparsity: encoders.SparsitySettings
    collect: encoders.CollectSettings
    variants: dict[str, dict[str, Any] | None] = Field(max_length=100)
    fair_test: dict[str, Literal["also", "only"] | None] = Field(default_factory=dict)
    when_shuffled: dict[str, dict[str, Any] | None] = Field(default_factory=dict)
    test_set: TestSetSettings
    test_run: encoders.TestRunSettings
    concepts: ConceptSettings
    protocol: Protocols
    projection: ProjectionSettings

    def kind_of(self, encoder: str) -> str:
        """The objective that trains an encoder. A variant's name is its kind's with a suffix."""
        kinds = (kind for kind in self.registry if f"{encoder}-".startswith(f"{kind}-"))
        return max(kinds, key=len, default=encoder)

    def steps_of(self, agent: str) -> int:
        return self.agent_steps[agent.replace("-", "_")]

    def ppo_of(self, agent: str) -> encoders.PpoSettings:
        changes = self.agent_ppo.get(agent.replace("-", "_")) or {}
        return self.ppo.model_validate(merged(self.ppo.model_dump(), changes))

    def seeds_of(self, encoder: str) -> list[int]:
        if (name := encoder.removesuffix(SHUFFLED)) in (*self.one_seed, *self.frozen):
            return self.seeds[:1]
        return [*dict.fromkeys([*self.seeds, *self.extra_seeds.get(name, [])])]

    def learns_from(self, encoder: str) -> LearnsFrom:
        return self.registry[self.kind_of(encoder)].objective.learns_from

    def networks(self) -> dict[str, Self]:
        """Every network in the run's own world, with the settings that it trains with."""
        is_shuffled = self._is_built_in and self.tower.colours == "shuffled"
        named = self._named(self.when_shuffled if is_shuffled else {})
        found = {name: each for name, each in named.items() if not self._is_apart(name)}
        # Unity does not promise to repeat a game, so a recording of one cannot be played back.
        has_play = PLAYER in found and self.tower.backend != "unity"
        return {n: each for n, each in found.items() if has_play or self.learns_from(n) != "play"}

    def shuffled_networks(self) -> dict[str, Self]:
        """The networks of the fair test, if its tower is not the run's own world already."""
        if not self._is_built_in or self.tower.colours == "shuffled":
            return {}
        named = self._named(self.when_shuffled | {"tower": {"colours": "shuffled"}})
        found = {name: each for name, each in named.items() if self.fair_test.get(name)}
        return found if PLAYER in found else {}  # all the controls there learn from it

    def _is_apart(self, name: str) -> bool:
        """Whether the network is kept for the shuffled tower, and out of the run's own world."""
        if self.fair_test.get(name) != "only":
            return False
        if self._is_built_in:
            return self.tower.colours != "shuffled"
        return self.learns_from(name) == "play"  # another world may not repeat itself

    @property
    def _is_built_in(self) -> bool:
        return self.world == "tower" and self.tower.backend == "built-in"

    def _named(self, for_all: Mapping[str, Any]) -> dict[str, Self]:
        """Every network's settings, after the changes `for_all` and then those of its variant."""
        for_all = {section: changes for section, changes in for_all.items() if changes}
        usual = self._changed(for_all, "when_shuffled") if for_all else self
        plain = [name for name, each in self.registry.items() if self._trains(name, each)]
        named = dict.fromkeys(plain, usual) | {
            name: usual._varied(name, changes)
            for name, changes in self.variants.items()
            if changes is not None and (self.world == "tower" or "tower" not in changes)
        }
        return {name: each for name, each in named.items() if name not in self.left_out}

    def _trains(self, kind: str, registered: Registered) -> bool:
        return not registered.acts or self.steps_of(kind) > 0

    def _varied(self, name: str, changes: dict[str, Any]) -> Self:
        kind = self.kind_of(name)
        if kind == name or not re.fullmatch("[a-z]+(-[a-z]+)+", name):
            raise ValueError(
                f"variants.{name}: a name is one of {', '.join(self.registry)}, then a hyphen and "
                "a suffix of small letters and hyphens"
            )
        if name.endswith(SHUFFLED) or "colours" in (changes.get("tower") or {}):
            raise ValueError(f"variants.{name}: use fair_test for a network in the shuffled tower")
        registered = self.registry[kind]
        allowed = ["network", "sparse", "sparsity", *registered.objective.sections]
        allowed += ["tower", "agent_steps", "ppo", "agent_ppo"] if registered.acts else []
        if refused := [section for section in changes if section not in allowed]:
            raise ValueError(f"variants.{name} may change {', '.join(allowed)}; not {refused[0]}")
        varied = self._changed(changes, f"variants.{name}")
        if (varied.tower.backend, varied.tower.build) != (self.tower.backend, self.tower.build):
            raise ValueError(f"variants.{name} may not change tower.backend or tower.build")
        if not varied._trains(kind, registered):
            raise ValueError(f"variants.{name} needs agent_steps for the {kind} agent")
        return varied

    def _changed(self, changes: Mapping[str, Any], key: str) -> Self:
        """The settings of one network, with the changes that stand under that key."""
        plain: dict[str, Any] = self.model_dump() | {"one_seed": [], "left_out": []}
        plain |= {name: {} for name in ("variants", "extra_seeds", "fair_test", "when_shuffled")}
        try:
            return self.model_validate(merged(plain | {"legs": {}}, changes))
        except ValidationError as error:
            raise ValueError(f"{key}:\n{explain(error, type(self))}") from None

    @field_validator("tower")
    @classmethod
    def _one_spelling_of_the_build(cls, tower: TowerSettings) -> TowerSettings:
        """Another spelling of its path would count as another build, and retrain."""
        if not tower.build:
            return tower
        build = Path(tower.build)
        if build.is_relative_to(Path.cwd()):
            build = build.relative_to(Path.cwd())
        return tower.model_copy(update={"build": str(build)})

    @field_validator("frozen", mode="before")
    @classmethod
    def _frozen_by_name(cls, frozen: Any) -> Any:
        """A model's name alone stands for its output. None leaves an encoder out."""
        if not isinstance(frozen, Mapping):
            return frozen
        for name in frozen:
            is_taken = any(f"{name}-".startswith(f"{each}-") for each in (*cls.registry, *CONTROLS))
            if is_taken or not re.fullmatch("[a-z]+(-[a-z]+)*", str(name)):
                raise ValueError(f"{name}: use small letters and hyphens, and no other's name")
        given = {name: each for name, each in frozen.items() if each is not None}
        return {name: {"model": v} if isinstance(v, str) else v for name, v in given.items()}

    @field_validator("agent_steps")
    @classmethod
    def _steps_for_each_agent(cls, steps: dict[str, int]) -> dict[str, int]:
        agents = [name.replace("-", "_") for name, each in cls.registry.items() if each.acts]
        if unknown := [name for name in steps if name not in agents]:
            raise ValueError(f"{unknown[0]} is not one of the agents {', '.join(agents)}")
        if missing := [name for name in agents if name not in steps]:
            raise ValueError(f"give the agent {missing[0]} its steps, or 0 to leave it out")
        if idle := [name for name in ALWAYS_TRAINED if not steps[name]]:
            raise ValueError(f"{idle[0]} needs more than 0 steps")
        return steps

    @field_validator("sparse")
    @classmethod
    def _names_objectives(cls, kinds: list[str]) -> list[str]:
        if unknown := [kind for kind in kinds if kind not in cls.registry]:
            raise ValueError(f"{unknown[0]} is not one of {', '.join(cls.registry)}")
        return kinds

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("seeds must all differ")
        # A bootstrap sample has fewer frames than the set at times, and must still leave some.
        least = 3 * max(self.concepts.shots, *self.concepts.sweeps.shots) + 10
        if self.test_set.frames_per_concept < least:
            raise ValueError(
                f"test_set.frames_per_concept must be at least {least} for these shots"
            )
        if self.world != "tower" and self.tower.backend == "unity":
            raise ValueError("set either world or tower.backend, since each chooses the world")
        own = {name for each in self.registry.values() for name in each.objective.sections}
        if strays := [name for name in self.when_shuffled if name not in own]:
            raise ValueError(f"when_shuffled may change {', '.join(sorted(own))}; not {strays[0]}")
        known = {*self._named(self.when_shuffled), *self.registry, *self.variants}
        for key in ("one_seed", "left_out", "extra_seeds", "fair_test"):
            if unknown := [name for name in getattr(self, key) if name not in known]:
                raise ValueError(f"{key} names no network or variant: {', '.join(unknown)}")
        for agent in self.agent_ppo:
            if agent not in self.agent_steps:
                raise ValueError(f"agent_ppo: {agent} is not one of {', '.join(self.agent_steps)}")
            try:
                self.ppo_of(agent)
            except ValidationError as error:
                cause = explain(error, encoders.PpoSettings)
                raise ValueError(f"agent_ppo.{agent}:\n{cause}") from None
        if passive := [name for name in self.extra_seeds if self.learns_from(name) != "acting"]:
            raise ValueError(f"extra_seeds is for agents, and {passive[0]} is not one")
        for name in IN_THE_PAPER:
            if name in self.left_out or self.fair_test.get(name) == "only":
                raise ValueError(
                    f"the paper's figures need {name}, so it cannot be in left_out, or only in "
                    "the fair_test"
                )
        return self

    @model_validator(mode="after")
    def _legs_can_be_joined(self) -> Self:
        networks = self.networks()
        for name in self.legs.agents:
            if name not in networks or self.learns_from(name) != "acting":
                raise ValueError(f"legs.agents: {name} is not an agent in this run's own world")
            kind = self.kind_of(name)
            if name == COLLECTOR or kind == PLAYER:
                raise ValueError(f"legs.agents: {name} cannot train in legs")
            if networks[name].ppo_of(kind).anneal or kind in networks[name].sparse:
                raise ValueError(
                    f"legs.agents: {name} must train the same way whatever its budget, so switch "
                    "off its `anneal`, and leave it out of `sparse`"
                )
        if strays := [name for name in self.legs.first_seed_steps if name not in self.legs.agents]:
            raise ValueError(f"legs.first_seed_steps: {strays[0]} is not in legs.agents")
        return self


def settings_class(given: Mapping[str, Any]) -> type[FcmSettings]:
    """`FcmSettings`, with the sections of our objectives and of those that `given` names."""
    if not isinstance(outside := given.get("objectives", {}), Mapping):
        raise InputError("objectives maps names to modules, as in {mine: my_module}")
    if taken := [name for name in outside if name in CONTROLS]:
        raise InputError(f"objectives.{taken[0]}: that is the name of a control")
    registry = find_objectives(outside)
    sections: dict[str, Any] = {}
    for kind, registered in registry.items():
        for name, section in registered.objective.sections.items():
            # One that is left out is validated as empty, so its fields take their defaults.
            field = section, Field(default={}, validate_default=True)
            if name in FcmSettings.model_fields or sections.setdefault(name, field)[0] != section:
                raise InputError(f"the objective {kind} needs another name for its section {name}")
    joined = create_model("FcmSettings", __base__=FcmSettings, **sections)
    joined.registry = registry
    return joined


def readout_departures(
    concepts: ConceptSettings, protocols: Protocols, paper_preset: Mapping[str, Any], source: str
) -> dict[str, Any]:
    """The read-out's settings that differ from the paper's.

    Holding the examples out is stricter, so it counts only against a recount.
    """
    readout = concepts.model_dump()
    if readout["threshold"] is None and readout["activity"] == "paper":
        readout["threshold"] = PAPER_THRESHOLD
    found = {k: readout[k] for k, its in paper_preset["concepts"].items() if readout[k] != its}
    if source == PUBLISHED and protocols.published != paper_preset["protocol"][source]:
        found["protocol"] = protocols.published
    return found
