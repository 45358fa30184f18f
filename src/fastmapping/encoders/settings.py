"""The sections of config.yaml that shape the networks. config.yaml explains each key."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from fastmapping._runtime.settings import Section

Agent = Literal["curious", "explorer", "rewarded", "rewarded-curious"]
Input = Literal["raw", "contrast"]
Device = Literal["auto", "cpu", "cuda"]


class NetworkSettings(Section):
    input: Input
    batch_size: PositiveInt


class PpoSettings(Section):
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
    reward: Literal["released", "text"]
    strength: PositiveFloat


class SparsitySettings(Section):
    penalty: float = Field(ge=0)
    sharpness: PositiveFloat
    warm_up: float = Field(gt=0, le=1)

    def penalty_at(self, share_done: float) -> float:
        return self.penalty * min(share_done / self.warm_up, 1)


DENSE = SparsitySettings(penalty=0, sharpness=1, warm_up=1)  # the paper's code layer


class ExplorerSettings(Section):
    reward: Literal["novelty", "curiosity"]
    slow_features: int = Field(ge=1, le=27)
    first_radius: PositiveFloat
    radius: PositiveFloat
    memory: int = Field(ge=1, le=10_000)
    forward: bool
    clock: float = Field(ge=0)
    foresight: float = Field(ge=0)
    advantage_floor: float = Field(ge=0)
    wanderers: float = Field(ge=0, lt=1)
    warm_up: float = Field(gt=0, le=1)


def is_curious(agent: str, explorer: ExplorerSettings | None) -> bool:
    """Whether the agent has the paper's curiosity module."""
    return explorer.reward == "curiosity" if explorer else agent.endswith("curious")


class CollectSettings(Section):
    frames: int = Field(ge=1, le=2_000_000)
    frames_per_class: int = Field(ge=1)
    start_anywhere: bool

    @model_validator(mode="after")
    def _classes_fit(self) -> Self:
        if self.frames < 10 * self.frames_per_class:
            raise ValueError("frames must be at least 10 times frames_per_class")
        return self


class FitSettings(Section):
    epochs: PositiveInt
    learning_rate: PositiveFloat
    anneal: bool


class TestRunSettings(Section):
    frames: int = Field(ge=100, le=100_000)
    episodes: int = Field(ge=2, le=4096)
    seed: int = Field(ge=0)
