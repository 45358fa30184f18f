"""Lets an agent train in legs. Each ends in a file from which the next goes on exactly."""

import json
from typing import Any

import pandas as pd
import torch

from fastmapping._io.tensors import read_tensors
from fastmapping._runtime.checkpoint import Checkpoint
from fastmapping._runtime.settings import flattened
from fastmapping.encoders.training import Training
from fastmapping.errors import InputError

LEG_POINTS = 10  # that each leg adds to the learning curve


class Leg:
    """If the training has an earlier leg, making a `Leg` loads its end into the agent."""

    def __init__(
        self,
        training: Training,
        agent: torch.nn.Module,
        optimiser: torch.optim.Optimizer,
        generator: torch.Generator,
    ) -> None:
        self.training, self.learner = training, (agent, optimiser, generator)
        self.earlier: dict[str, Any] = {}
        if path := training.earlier_leg:
            _check_recipe(training)
            self.earlier = Checkpoint(path, *self.learner).restore() or {}
        self.first_update: int = self.earlier.get("updates", 0)

    def joined(self, curve: pd.DataFrame, rollout_steps: int) -> pd.DataFrame:
        """Return this leg's learning curve after those of the earlier legs."""
        if not self.earlier:
            return curve
        curve = curve.assign(steps=curve.steps + self.first_update * rollout_steps)
        earlier = pd.DataFrame(self.earlier["curve"])
        return pd.concat([earlier, curve], ignore_index=True) if len(curve) else earlier

    def end(self, updates: int, curve: pd.DataFrame, games: dict[str, Any]) -> None:
        """Write all that the next leg needs. `games` is the state of the games."""
        assert self.training.leg
        state = {"recipe": self.training.recipe, "updates": updates, "curve": curve.to_dict("list")}
        Checkpoint(self.training.leg, *self.learner).save(state | games)


def _check_recipe(training: Training) -> None:
    assert training.earlier_leg
    state = read_tensors(training.earlier_leg)[1].get("state", {})
    if "recipe" not in state:
        raise InputError(f"{training.earlier_leg} is not the end of a leg")
    then, now = (flattened(json.loads(each)) for each in (state["recipe"], training.recipe))
    if changed := [key for key in then | now if then.get(key) != now.get(key)]:
        key = changed[0]
        raise InputError(
            f"{training.earlier_leg} was trained with {key} {then.get(key)}, and cannot go on "
            f"with {now.get(key)}"
        )
