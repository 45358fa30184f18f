"""The `tower`, `unity` and `test_set` sections of config.yaml."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from fastmapping._runtime.settings import Section


class TowerSettings(Section):
    """Which tower is played, and how it looks and rewards."""

    backend: Literal["built-in", "unity"] = "built-in"
    build: str | None = None
    frame_size: Literal[84, 168]
    light_by: Literal["room", "floor"]
    dense_reward: bool
    colours: Literal["usual", "shuffled"] = "usual"

    @field_validator("frame_size", mode="before")
    @classmethod
    def _size_from_text(cls, size: object) -> object:
        """Accept text too, because Snakemake's --config hands nested values over as text."""
        return int(size) if isinstance(size, str) and size.isdecimal() else size

    @model_validator(mode="after")
    def _suits_unity(self) -> Self:
        if self.backend == "unity" and not self.build:
            raise ValueError("the unity backend needs tower.build, the path of the player")
        if self.backend == "unity" and self.colours != "usual":
            raise ValueError("only the built-in tower can shuffle its colours")
        return self

    def of_built_in(self) -> dict[str, Any]:
        """Return the keyword arguments of the built-in `Tower`."""
        return self.model_dump(exclude={"backend", "build"})


class UnitySettings(Section):
    """Where the labelled images are, and how Unity's players are run on this machine."""

    images: str | None = None
    test_images: str | None = None
    python: str = ".venv-unity/bin/python"
    launcher: str = ""
    players: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=120, gt=0, le=86_400)


USUAL_UNITY = UnitySettings()


class TestSetSettings(Section):
    """The size and the seed of the labelled test set."""

    frames_per_concept: int = Field(ge=10, le=10_000)
    seed: int = Field(ge=0)
