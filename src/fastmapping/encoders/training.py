"""The job that trains one network by any objective, and what it hands to that objective."""

import json
import math
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from fastmapping._io.tensors import read_tensors
from fastmapping._runtime.cores import using_cores
from fastmapping._runtime.settings import Section
from fastmapping._runtime.user_code import blaming, find
from fastmapping.encoders.runtime import choose_device, seeds_for
from fastmapping.encoders.settings import Device, NetworkSettings, SparsitySettings
from fastmapping.errors import InputError
from fastmapping.world import World, WorldChoice, load_world

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Training:
    """Everything that an objective's `train` function is given."""

    kind: str  # the objective's name
    seed: int
    sections: dict[str, Any]  # of config.yaml; read them through `settings`
    world: World
    device: torch.device
    recipe: str  # all that decides the course of training apart from its length, as JSON
    weights: Path  # this and the next two are the files to write
    stages: Path | None  # a leg has none
    curve: Path
    steps: int | None = None  # for an objective that learns from acting or from play
    frames: Path | None = None  # for one that learns from frames or from labels
    labels: Path | None = None  # for one that learns from labels
    play: Path | None = None  # for one that learns from play
    recording: Path | None = None  # where the explorer writes its play
    earlier_leg: Path | None = None  # the end of the leg that an agent goes on from
    leg: Path | None = None  # where the end of this leg is written

    @property
    def identity(self) -> str:
        """Differs between any two trainings that must not share a checkpoint."""
        return f"{self.recipe} {self.steps} {self.earlier_leg and self.earlier_leg.name}"

    def settings(self, name: str, section: type[S]) -> S:
        """Return the section of config.yaml with that name, as an instance of `section`."""
        has_defaults = not any(field.is_required() for field in section.model_fields.values())
        if name not in self.sections and not has_defaults:
            raise InputError(f"{self} needs {name} settings")
        return section.model_validate(self.sections.get(name, {}))

    @property
    def network(self) -> NetworkSettings:
        return self.settings("network", NetworkSettings)

    @property
    def sparsity(self) -> SparsitySettings:
        return self.settings("sparsity", SparsitySettings)

    def images(self) -> np.ndarray:
        """Return the collected frames, [n, row, column, channel], which stay on disk."""
        if self.frames is None:
            raise InputError(f'{self} was given no frames: set its learns_from to "frames"')
        return np.load(self.frames, mmap_mode="r")

    def recorded_play(self) -> Path:
        """Return the file of the explorer's play, for `recording.Playback`."""
        if self.play is None:
            raise InputError(f'{self} was given no play: set its learns_from to "play"')
        return self.play

    def encoder_arguments(self) -> tuple[int, Any, float]:
        """Return the frame size, input and sharpness of an encoder for the collected frames."""
        return self.images().shape[1], self.network.input, self.sparsity.sharpness

    def check_finite(self, loss: float) -> None:
        """Stop a training that has diverged, since its code would look like one at chance."""
        if not math.isfinite(loss):
            raise InputError(f"{self} has diverged: its loss is {loss}")

    def __str__(self) -> str:
        return f"the {self.kind} {'agent' if self.steps and not self.play else 'network'}"


def train_network(
    objective: str,
    kind: str,
    seed: int,
    sections: dict[str, Any],
    world: WorldChoice,
    weights: Path,
    stages: Path | None,
    curve: Path,
    steps: int | None = None,
    frames: Path | None = None,
    labels: Path | None = None,
    play: Path | None = None,
    recording: Path | None = None,
    earlier_leg: Path | None = None,
    leg: Path | None = None,
    device: Device = "auto",
    cores: int = 1,
    machine: dict[str, Any] | None = None,
) -> None:
    """Train one network, and write its weights, its stages and its learning curve.

    `objective` is the module that trains it, and `kind` is that objective's name. `sections` holds
    `network`, `sparsity`, and the objective's own sections. An agent also needs `ppo` and `steps`.
    So does a network that learns from `play`. Any other needs `frames`, and `labels` too if it
    learns from them. In a leg, `steps` includes those of the earlier legs.
    """
    with blaming(f"the objective {objective} could not be loaded"):
        train, own_sections = find(f"{objective}:train"), find(f"{objective}:OBJECTIVE").sections
    recipe = {"kind": kind, "seed": seed, "world": world.model_dump(), **sections}
    training = Training(
        kind=kind,
        seed=seed,
        sections=sections,
        world=load_world(world, machine),
        device=choose_device(device),
        recipe=json.dumps(recipe, sort_keys=True, default=repr),
        weights=weights,
        stages=stages,
        curve=curve,
        steps=steps,
        frames=frames,
        labels=labels,
        play=play,
        recording=recording,
        earlier_leg=earlier_leg,
        leg=leg,
    )
    if strays := sorted(sections.keys() - {"network", "sparsity", "ppo", *own_sections}):
        raise InputError(f"{training} takes no {' or '.join(strays)} settings")
    # An objective's own layers may draw their first weights from PyTorch's global generator.
    torch.default_generator.manual_seed(seeds_for(seed, f"{kind} layers", 1)[0])
    is_ours = objective.startswith("fastmapping.")
    blame = nullcontext() if is_ours else blaming(f"the objective {objective} failed")
    with using_cores(cores), blame:
        train(training)
    if not all(path.exists() for path in (weights, stages, curve) if path):
        raise InputError(f"train in {objective} wrote no network: call fit or train_agent in it")
    if not all(tensor.isfinite().all() for tensor in read_tensors(weights)[0].values()):
        raise InputError(f"{training} has diverged: some of its weights are not finite")
