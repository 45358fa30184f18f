"""The sections of config.yaml that several objectives or jobs share. That file explains each key.

The workflow imports this module on every run, so it must not load PyTorch.
"""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from fastmapping._runtime.settings import Section

Input = Literal["raw", "contrast"]
Device = Literal["auto", "cpu", "cuda"]


class NetworkSettings(Section):
    """What every network sees of a frame, and how many frames it learns from at once."""

    input: Input
    batch_size: PositiveInt


class Schedule(Section):
    """The clip range and entropy weight after so many steps, when the learning rate reaches 0."""

    steps: PositiveInt
    clip: PositiveFloat
    entropy_weight: float = Field(ge=0)


class PpoSettings(Section):
    """How the agents learn by proximal policy optimisation."""

    worlds: int = Field(ge=1, le=4096)
    steps_per_update: int = Field(ge=2, le=4096)
    learning_rate: PositiveFloat
    anneal: bool
    gamma: float = Field(gt=0, le=1)
    gae_lambda: float = Field(ge=0, le=1)
    clip: PositiveFloat
    entropy_weight: float = Field(ge=0)
    patience: PositiveInt | None
    value_weight: PositiveFloat
    max_gradient_norm: PositiveFloat | None
    clip_value: bool = False
    schedule: Schedule | None = None

    @model_validator(mode="after")
    def _one_way_to_fall(self) -> Self:
        if self.anneal and self.schedule:
            raise ValueError("set anneal or schedule, since each decides the learning rate")
        return self

    def at(self, update: int, updates: int) -> Self:
        """Return the settings in force for that update, of a training with `updates` in all."""
        share, final = self.anneal * update / updates, {}
        if self.schedule:
            share = min(update * self.worlds * self.steps_per_update / self.schedule.steps, 1)
            final = self.schedule.model_dump(exclude={"steps"})
        now = {
            name: (1 - share) * getattr(self, name) + share * value
            for name, value in (final | {"learning_rate": 0}).items()
        }
        return self.model_copy(update=now)


class CuriositySettings(Section):
    """What the curiosity module reads, which of its errors is the reward, and its scale."""

    reward: Literal["released", "text", "constant"]
    vector: Literal["raw", "normalised", "none"]
    strength: PositiveFloat
    features: int = Field(ge=1, le=4096)


class BothRewardsSettings(Section):
    """What differs in the curiosity of the agent that also gets the game's reward."""

    strength: PositiveFloat
    features: int = Field(ge=1, le=4096)


class ExplorerSettings(Section):
    """The parts of the explorer, which its twins have too."""

    hidden: list[str] | Literal["all"]
    vanishing: bool
    vanishing_reward: float = Field(ge=0)
    horizon: int = Field(ge=1, le=256)
    remembered_steps: int = Field(ge=1, le=1_000_000)
    foresight: float = Field(ge=0)
    dropout: float = Field(ge=0, lt=1)
    positive_heads: bool
    imitation: float = Field(ge=0)
    forward: bool
    wanderers: float = Field(ge=0, lt=1)


class SparsitySettings(Section):
    """The penalty and the activation that keep most of a code's units off."""

    penalty: float = Field(ge=0)
    sharpness: PositiveFloat
    warm_up: float = Field(gt=0, le=1)

    def penalty_at(self, share_done: float) -> float:
        """Return the penalty at that point of training. It rises from 0 during the warm-up."""
        return self.penalty * min(share_done / self.warm_up, 1)


DENSE = SparsitySettings(penalty=0, sharpness=1, warm_up=1)  # the paper's code is not sparse


class CollectSettings(Section):
    """Which frames are collected for the passive networks to learn from."""

    frames: int = Field(ge=1, le=2_000_000)
    frames_per_class: int = Field(ge=1)
    start_anywhere: bool

    @model_validator(mode="after")
    def _classes_fit(self) -> Self:
        if self.frames < 10 * self.frames_per_class:
            raise ValueError("frames must be at least 10 times frames_per_class")
        return self


class FitSettings(Section):
    """How long and how fast a passive network learns."""

    epochs: PositiveInt
    learning_rate: PositiveFloat
    anneal: bool


class TestRunSettings(Section):
    """How many test episodes each agent plays, and how many of their frames are kept."""

    frames: int = Field(ge=100, le=100_000)
    episodes: int = Field(ge=2, le=4096)
    seed: int = Field(ge=0)


class FrozenSettings(Section):
    """A finished encoder. All but the last are the options of `fastmapping concepts encode`."""

    model: str
    layer: str = ""
    pool: Literal["mean", "max", "first", "flatten"] | None = None
    weights: str | None = None
    transform: str | None = None
    random_weights: bool = False
    as_sparse_as_agent: bool = True

    @property
    def own_code(self) -> list[str]:
        """The user's functions that it calls, as `module:name`."""
        names = filter(None, (self.model, self.transform))
        return [name for name in names if ":" in name and not name.startswith(("hf:", "timm:"))]

    @property
    def own_files(self) -> list[Path]:
        """The files of weights that it reads, unless they come from the Hub."""
        place = Path(self.model.removeprefix("hf:").removeprefix("timm:")).expanduser()
        files = [place, *sorted(place.glob("[!.]*.safetensors")), Path(self.weights or "")]
        return [file for file in files if file.is_file()]
