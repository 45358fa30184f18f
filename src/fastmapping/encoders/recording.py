"""Records an agent's play as its actions, and plays it back for a network that only watches.

A game's course follows from its seed and its actions, so the frames need not be stored.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping.encoders.rollout import Step
from fastmapping.errors import InputError
from fastmapping.world import Arrays, Episodes, GameBatch


class Recording(nn.Module):
    """Buffers indexed [step, game], which checkpoints hold."""

    actions: Tensor
    log_probabilities: Tensor  # with which the agent took them
    restarted: Tensor
    checks: Tensor  # the sum of all vectors after each step, which a playback must give again
    steps: Tensor

    def __init__(self, steps: int, games: int, branches: int) -> None:
        super().__init__()
        self.register_buffer("actions", torch.zeros(steps, games, branches, dtype=torch.int16))
        self.register_buffer("log_probabilities", torch.zeros(steps, games))
        self.register_buffer("restarted", torch.zeros(steps, games, dtype=torch.bool))
        self.register_buffer("checks", torch.zeros(steps, dtype=torch.float64))
        self.register_buffer("steps", torch.zeros((), dtype=torch.int64))

    def add(self, step: Step) -> None:
        now = int(self.steps)
        self.actions.numpy()[now], self.restarted.numpy()[now] = step.actions, step.restarted
        self.checks[now] = _check(step.after)
        self.steps += 1

    def add_log_probabilities(self, latest: Tensor) -> None:
        """Note those of the latest steps, which are given as [game, step]."""
        now = int(self.steps)
        self.log_probabilities[now - latest.shape[1] : now] = latest.T

    def save(self, path: Path, seeds: list[int], envs: Episodes) -> None:
        """Write it, with the seeds that the games began from and their options for a restart."""
        header = {"seeds": seeds, "restarts": [*envs.restarts.items()], "hidden": envs.hidden}
        write_tensors(path, self.state_dict(), {"recording": header})


class Playback(Episodes):
    """Episodes that follow a recording, whatever actions they are given."""

    def __init__(self, game: GameBatch, path: Path) -> None:
        super().__init__(game)
        tensors, header = read_tensors(path)
        self.path, self.recorded = path, {name: each.numpy() for name, each in tensors.items()}
        self.length, self.now = len(self.recorded["actions"]), 0
        self.restarts = dict(header["recording"]["restarts"])
        self.hidden = header["recording"]["hidden"]
        self.begin(header["recording"]["seeds"])

    @property
    def next_actions(self) -> np.ndarray:
        return self.recorded["actions"][self.now].astype(np.int64)

    def latest_log_probabilities(self, steps: int) -> Tensor:
        """Return those of the player's actions in the last so many steps, as [game, step]."""
        return torch.from_numpy(self.recorded["log_probabilities"][self.now - steps : self.now].T)

    def step(
        self, actions: np.ndarray
    ) -> tuple[Arrays, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        result = super().step(self.next_actions)
        if not np.isclose(_check(result[0]), self.recorded["checks"][self.now], rtol=1e-7):
            raise InputError(
                f"the world did not repeat step {self.now + 1} of the play in {self.path}. A game "
                "must draw all its random choices from the generator that it is started with"
            )
        self.now += 1
        if self.now < self.length:
            self.ended = self.recorded["restarted"][self.now].copy()
        return result

    def snapshot(self) -> str:
        return json.dumps(self.now)

    def restore(self, snapshot: str) -> None:
        """Play on to the snapshot, which works even for games that cannot be restored."""
        while self.now < json.loads(snapshot):
            self.step(self.next_actions)


def _check(observation: Arrays) -> float:
    return float(observation["vector"].sum(dtype=np.float64))
