"""The `tower` and `test_set` sections of config.yaml."""

from typing import Literal

from pydantic import Field

from fastmapping.section import Section


class TowerSettings(Section):
    frame_size: Literal[84, 168]
    light_by: Literal["room", "floor"]
    dense_reward: bool


class TestSetSettings(Section):
    frames_per_concept: int = Field(ge=10, le=10_000)
    seed: int = Field(ge=0)
