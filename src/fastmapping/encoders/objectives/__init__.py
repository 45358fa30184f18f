"""The ways to train the encoder, one in each module of this folder.

A module defines `OBJECTIVE`, which describes it, and `train(training)`, which trains a network.
The module's name, with hyphens, is the objective's name. docs/add-an-objective.md has the recipe.

The workflow reads `OBJECTIVE` without loading PyTorch. Neither it nor its settings classes may
therefore depend on a module that imports PyTorch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from fastmapping._runtime.settings import Section
from fastmapping.errors import InputError

LearnsFrom = Literal["acting", "frames", "labels", "play"]


@dataclass(frozen=True)
class Objective:
    """What the workflow must know about a way to train.

    Attributes:
        label: Its name in figures.
        learns_from: "acting" in the world, collected "frames", frames with their "labels", or
            the explorer's recorded "play".
        sections: The top-level sections of config.yaml that are its own. A section whose fields
            all have defaults needs no entry in config.yaml.
    """

    label: str
    learns_from: LearnsFrom
    sections: Mapping[str, type[Section]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.learns_from not in get_args(LearnsFrom):
            raise InputError(
                f"learns_from of {self.label} must be one of {', '.join(get_args(LearnsFrom))}; "
                f"not {self.learns_from!r}"
            )
