"""The explorer's memory of past steps, in which rare kinds of event keep a fair share."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fastmapping.encoders.events import NOTHING, RESTART
from fastmapping.encoders.networks import Sizes
from fastmapping.encoders.rollout import Rollout

# Most steps lead to nothing. One in four of those is kept, and they get three kinds' room.
QUIET_STRIDE, QUIET_ROOM = 4, 3


class Recalled(NamedTuple):
    """A batch of remembered steps."""

    frames: Tensor
    vectors: Tensor  # scaled, as the policy saw them
    choices: Tensor  # the one-hot actions
    events: Tensor  # the kind of event that came next within the horizon, or NOTHING
    waits: Tensor  # the steps that passed before the one that had the event


class Steps(nn.Module):
    """Buffers for the fields of `Recalled`, so that checkpoints hold them."""

    def __init__(self, shape: tuple[int, ...], frame_size: int, sizes: Sizes) -> None:
        super().__init__()
        frames = torch.zeros(*shape, frame_size, frame_size, 3, dtype=torch.uint8)
        self.register_buffer("frames", frames)
        self.register_buffer("vectors", torch.zeros(*shape, sizes.vector))
        self.register_buffer("choices", torch.zeros(*shape, sum(sizes.actions)))
        self.register_buffer("events", torch.full(shape, RESTART))
        self.register_buffer("waits", torch.zeros(shape, dtype=torch.int64))

    def __getitem__(self, name: str) -> np.ndarray:
        """Return a buffer as an array, since NumPy copies whole frames much faster."""
        return self.get_buffer(name).numpy()


class Memory(nn.Module):
    """Holds `capacity` steps on the CPU. When full, it forgets the oldest of the commonest kind."""

    later: Tensor  # for each slot, how many steps with its kind of event have come since

    def __init__(
        self, capacity: int, horizon: int, games: int, frame_size: int, sizes: Sizes
    ) -> None:
        super().__init__()
        self.horizon = horizon
        self.pending = Steps((games, horizon), frame_size, sizes)  # their outcome is not known yet
        self.kept = Steps((capacity,), frame_size, sizes)
        self.register_buffer("later", torch.full((capacity,), torch.inf))

    def add(self, rollout: Rollout, events: np.ndarray) -> None:
        """Take in a rollout, with the event of each of its steps, [game, step]."""
        count = events.shape[1]
        joined = {"events": np.hstack([self.pending["events"], events])}
        for name in ("frames", "vectors", "choices"):
            new = getattr(rollout, name)[:, :count].cpu().numpy()
            joined[name] = np.hstack([self.pending[name], new])
        for name, values in joined.items():
            self.pending[name][:] = values[:, count:]

        joined["events"], joined["waits"] = next_events(joined["events"], self.horizon)
        known = joined["events"][:, :count]
        chosen = (known > NOTHING) | ((known == NOTHING) & (np.arange(count) % QUIET_STRIDE == 0))
        at = tuple(each[: len(self.later)] for each in chosen.nonzero())
        slots = self._make_room(known[at])
        for name, values in joined.items():
            self.kept[name][slots] = values[at]

    def recall(self, count: int, generator: torch.Generator) -> Recalled | None:
        """Draw `count` steps with replacement, or return None while there are none."""
        if not len(filled := self.later.isfinite().nonzero()[:, 0]):
            return None
        slots = filled[torch.randint(len(filled), (count,), generator=generator)].numpy()
        return Recalled(*(torch.from_numpy(self.kept[name][slots]) for name in Recalled._fields))

    def _make_room(self, arriving: np.ndarray) -> np.ndarray:
        """Return a slot for each arriving step, given the kinds of their events."""
        later, kinds = self.later.numpy(), self.kept["events"]
        for kind, count in zip(*np.unique(arriving, return_counts=True), strict=True):
            later[kinds == kind] += count
        staleness = later / np.where(kinds == NOTHING, QUIET_ROOM, 1)
        slots = np.argsort(-staleness, kind="stable")[: len(arriving)]
        later[slots] = 0
        return slots


def next_events(events: np.ndarray, horizon: int) -> tuple[np.ndarray, np.ndarray]:
    """For each [game, step], return the next event within `horizon` steps, and the wait for it.

    A step's own event comes with a wait of 0. Without any, the event is NOTHING.
    """
    coming, waits = events.copy(), np.zeros_like(events)
    for step in reversed(range(events.shape[1] - 1)):
        quiet = events[:, step] == NOTHING
        coming[quiet, step] = coming[quiet, step + 1]
        waits[quiet, step] = waits[quiet, step + 1] + 1
    return np.where(waits < horizon, coming, NOTHING), waits
