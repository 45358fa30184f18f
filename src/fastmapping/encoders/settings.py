"""The sections of config.yaml that several objectives or jobs share. That file explains each key.

The workflow imports this module on every run, so it must not load PyTorch.
"""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from fastmapping._runtime.settings import Section

Input = Literal["raw", "contrast"]
Device = Literal["auto", "cpu", "cuda"]


class NetworkSettings(Section):
    """What every network sees of a frame, and how many frames it learns from at once."""

    input: Input
    batch_size: PositiveInt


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


class CuriositySettings(Section):
    """Which error of the curiosity module is the reward, and how it is scaled."""

    reward: Literal["released", "text"]
    strength: PositiveFloat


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
