"""The workflow's configuration: config.yaml, then the preset, then the command line."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from fastmapping._runtime.settings import Section
from fastmapping.concepts.settings import ConceptSettings, ProjectionSettings, Protocols
from fastmapping.encoders import settings as encoders
from fastmapping.errors import InputError
from fastmapping.experiment.settings import ExperimentSettings
from fastmapping.instructions.settings import InstructionSettings, RnnSettings
from fastmapping.names import AGENTS, KINDS, kind_of
from fastmapping.report.settings import FigureSettings
from fastmapping.tower.settings import USUAL_UNITY, TestSetSettings, TowerSettings, UnitySettings

# The sections that a variant may change, because they shape its kind of network.
_SHARED = ("network", "sparse", "sparsity")
_OF_AGENTS = ("tower", "agent_steps", "ppo", "curiosity", "explorer")


class AgentSteps(Section):
    curious: PositiveInt
    explorer: NonNegativeInt
    rewarded: PositiveInt
    rewarded_curious: NonNegativeInt

    def trained(self) -> dict[str, int]:
        return {name.replace("_", "-"): steps for name, steps in self if steps}


class Config(Section):
    preset: str
    output: str = Field(pattern=r"^[^{}]+$")  # Snakemake would read braces as wildcards
    papers: list[Literal["fcm", "instructions"]] = Field(min_length=1)
    seeds: list[NonNegativeInt] = Field(min_length=1, max_length=100)
    one_seed: list[str]
    device: encoders.Device = "auto"
    tower: TowerSettings
    unity: UnitySettings = USUAL_UNITY
    network: encoders.NetworkSettings
    agent_steps: AgentSteps
    ppo: encoders.PpoSettings
    curiosity: encoders.CuriositySettings
    explorer: encoders.ExplorerSettings
    sparse: list[Literal[encoders.Agent, "autoencoder", "classifier"]]
    sparsity: encoders.SparsitySettings
    collect: encoders.CollectSettings
    autoencoder: encoders.FitSettings
    classifier: encoders.FitSettings
    variants: dict[str, dict[str, Any] | None] = Field(max_length=100)
    test_set: TestSetSettings
    test_run: encoders.TestRunSettings
    concepts: ConceptSettings
    protocol: Protocols
    projection: ProjectionSettings
    instructions: InstructionSettings
    rnn: RnnSettings
    experiment: ExperimentSettings
    figures: FigureSettings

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
        known = {*self.networks(), *KINDS, *self.variants}
        if unknown := [name for name in self.one_seed if name not in known]:
            raise ValueError(f"one_seed names no network or variant: {', '.join(unknown)}")
        return self

    def networks(self) -> dict[str, "Config"]:
        """Every network that the run trains, and the settings that it trains with."""
        plain = [*self.agent_steps.trained(), "autoencoder", "classifier"]
        varied = {n: self._varied(n, c) for n, c in self.variants.items() if c is not None}
        return dict.fromkeys(plain, self) | varied

    def seeds_of(self, encoder: str) -> list[int]:
        return self.seeds[:1] if encoder in self.one_seed else self.seeds

    def _varied(self, name: str, changes: dict[str, Any]) -> "Config":
        kind = kind_of(name)
        if kind == name or not re.fullmatch("[a-z]+(-[a-z]+)+", name):
            raise ValueError(
                f"variants.{name}: a name is one of {', '.join(KINDS)}, then a hyphen and a suffix "
                "of small letters and hyphens"
            )
        allowed = (*_SHARED, *(_OF_AGENTS if kind in AGENTS else [kind]))
        if refused := [section for section in changes if section not in allowed]:
            raise ValueError(f"variants.{name} may change {', '.join(allowed)}; not {refused[0]}")
        try:
            plain = {**self.model_dump(), "variants": {}, "one_seed": []}
            varied = Config.model_validate(merge(plain, changes))
        except ValidationError as error:
            raise ValueError(f"variants.{name}:\n{explain(error)}") from None
        if (varied.tower.backend, varied.tower.build) != (self.tower.backend, self.tower.build):
            raise ValueError(f"variants.{name} may not change tower.backend or tower.build")
        if kind in AGENTS and kind not in varied.agent_steps.trained():
            raise ValueError(f"variants.{name} needs agent_steps for the {kind} agent")
        return varied


def resolve(base: Mapping[str, Any], overrides: Mapping[str, Any], presets: Path) -> Config:
    name = overrides.get("preset", base.get("preset"))
    known = sorted(path.stem for path in presets.glob("*.yaml"))
    if name not in known:
        raise InputError(f"preset must be one of {', '.join(known)}, not {name!r}")
    try:
        return Config.model_validate(
            merge(merge(base, read_yaml(presets / f"{name}.yaml")), overrides)
        )
    except ValidationError as error:
        raise InputError(f"invalid configuration:\n{explain(error)}") from None


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_sections else value
        if value == "null":  # Snakemake's --config hands nested values over as text
            merged[key] = None
    return merged


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.safe_load(file) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines")
    return content


def explain(error: ValidationError) -> str:
    """One line for each problem, which names the key."""
    lines = []
    for problem in error.errors():
        key, message = (
            ".".join(map(str, problem["loc"])),
            problem["msg"].removeprefix("Value error, "),
        )
        if problem["type"] == "extra_forbidden":
            close = difflib.get_close_matches(key, _keys(Config), n=1, cutoff=0.75)
            message = "unknown key" + "".join(f"; did you mean {each}?" for each in close)
        elif problem["type"] not in ("missing", "value_error"):
            message += f", not {problem['input']!r}"
        lines.append(f"  {key}: {message}" if key else f"  {message}")
    return "\n".join(lines)


def _keys(section: type[Section]) -> list[str]:
    keys = list(section.model_fields)
    for name, field in section.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            keys += [f"{name}.{key}" for key in _keys(field.annotation)]
    return keys
