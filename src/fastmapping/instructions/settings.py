"""The `instructions` and `rnn` sections of config.yaml, and the learners that they can name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from fastmapping._runtime.settings import Section

BUILT_IN_LEARNERS = {
    "rules": "fastmapping.instructions.learners.rules:Rules",
    "biased": "fastmapping.instructions.learners.biased:Biased",
    "meta": "fastmapping.instructions.meta.learner:Meta",
    "meta-biased": "fastmapping.instructions.meta.learner:MetaBiased",
    "lstm": "fastmapping.instructions.rnn.learner:Lstm",
    "attention": "fastmapping.instructions.rnn.learner:Attention",
}
LANGUAGE_MODEL = "fastmapping.instructions.learners.language_model:LanguageModel"  # for hf:NAME
FITTED = Path(__file__).parent / "learners/fitted.json"  # the parameters that `biased` comes with
BIASES = ("exclusivity", "one-to-one", "iconic")
TRANSFER = "biased-transfer"  # predicts each experiment from a fit to the other two
EVEN_ODDS = "biased-transfer-even"  # the same, with no prior belief that errors are rare
# The variants of `biased` that the workflow fits, and the biases that each has on.
VARIANTS = {
    "biased": BIASES,
    **{f"biased-no-{off}": tuple(b for b in BIASES if b != off) for off in BIASES},
    "biased-none": (),
    TRANSFER: BIASES,
    EVEN_ODDS: BIASES,
}

META_LEARNERS = {
    name: Path(__file__).with_name("meta") / f"{name}.safetensors"
    for name in ("meta", "meta-biased")
}
PRETRAINED, FRESH = "hf-", "-fresh"  # the start and the end of such a learner's name in a table

Width = Annotated[int, Field(ge=1, le=1000)]


class InstructionSettings(Section):
    participants: int = Field(ge=10, le=100_000)
    folds: int = Field(ge=2, le=10)
    episodes: int = Field(ge=2, le=100_000)
    learners: list[Annotated[str, Field(pattern=r"^[\w.]+:\w+$")]] = Field(max_length=6)
    meta_participants: int = Field(default=100, ge=2, le=100_000)
    language_models: list[Annotated[str, Field(pattern=r"^[\w./-]*\w$")]] = Field([], max_length=6)
    language_model_participants: int = Field(default=20, ge=2, le=100_000)
    seed: NonNegativeInt

    @property
    def language_model_rows(self) -> dict[str, tuple[str, bool]]:
        """By its name in the tables, each language model with whether it gets fresh words."""
        return {
            PRETRAINED + Path(name).name + suffix: (name, bool(suffix))
            for name in self.language_models
            for suffix in ("", FRESH)
        }

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len(self.language_model_rows) < 2 * len(self.language_models):
            raise ValueError("language_models must differ in the last part of their names")
        return self


class MetaRecipe(Section):
    """The defaults are those of the weights that come with the package."""

    width: int = Field(default=96, ge=6, le=1536, multiple_of=6)  # shared by six heads
    encoder_layers: int = Field(default=5, ge=1, le=48)
    decoder_layers: int = Field(default=4, ge=1, le=48)
    batch: int = Field(default=32, ge=1, le=1024)
    updates: PositiveInt = 16_000
    biased_updates: PositiveInt = 1500
    learning_rate: float = Field(default=1.5e-3, gt=0)
    facts_weight: float = Field(default=1, ge=0)
    seed: NonNegativeInt = 0


class MetaSettings(MetaRecipe):
    """Adds where the meta-learners train, which retrains nothing."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    cores: int = Field(default=1, ge=1, le=64)


class ControlSettings(Section):
    updates: PositiveInt
    batch: int = Field(ge=1, le=256)
    seeds: PositiveInt


class RepeatSettings(Section):
    """For each architecture, the widths that are trained again, on so many fresh seeds."""

    lstm: list[Width] = Field(default=[], max_length=10)
    attention: list[Width] = Field(default=[], max_length=10)
    seeds: int = Field(default=20, ge=2, le=50)


class RnnSettings(Section):
    presentations: PositiveInt
    narrowest: PositiveInt
    seeds: list[NonNegativeInt] = Field(min_length=2, max_length=50)
    control: ControlSettings
    repeat: RepeatSettings = RepeatSettings()

    @property
    def fresh_seeds(self) -> list[int]:
        return [max(self.seeds) + 1 + n for n in range(self.repeat.seeds)]

    def is_as_thorough_as(self, changes: Mapping[str, Any]) -> bool:
        """Whether the networks train at least as they would with those settings."""
        other = self.model_copy(update=changes)
        enough = self.presentations >= other.presentations and len(self.seeds) >= len(other.seeds)
        return enough and self.narrowest <= other.narrowest

    @model_validator(mode="after")
    def _seeds_differ(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("seeds must all differ")
        return self
