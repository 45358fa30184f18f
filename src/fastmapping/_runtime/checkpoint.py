"""Checkpoints from which training goes on exactly as if it had never stopped."""

import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping._runtime.locks import CHECKPOINTS
from fastmapping.errors import InputError

SECONDS_BETWEEN_SAVES = 60.0
SECONDS_FOR_LOCK = 2  # the job of a killed run takes a moment to end


class Checkpoint:
    """Saves and restores a network, its optimiser, a generator, and any state that fits JSON."""

    def __init__(
        self,
        path: Path,
        network: torch.nn.Module,
        optimiser: torch.optim.Optimizer,
        generator: torch.Generator | None = None,
    ) -> None:
        self.path, self.network, self.optimiser = path, network, optimiser
        self.generator = generator or torch.Generator()
        self.saved_at, self.seconds_to_save = time.monotonic(), 0.0

    def due(self) -> bool:
        """Say whether enough time has passed since the last save. Slow saves come less often."""
        wait = SECONDS_BETWEEN_SAVES * max(self.seconds_to_save, 1)
        return time.monotonic() - self.saved_at >= wait

    def save(self, state: dict[str, Any]) -> None:
        """Replace the checkpoint atomically. `restore` will return `state`."""
        began = time.monotonic()
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
        tensors["generator"] = self.generator.get_state()
        write_tensors(self.path, tensors, {"state": state})
        self.saved_at = time.monotonic()
        self.seconds_to_save = self.saved_at - began

    def restore(self) -> dict[str, Any] | None:
        """Load the last checkpoint and return its `state`, or return None if there is none."""
        if not self.path.exists():
            return None
        try:
            tensors, header = read_tensors(self.path)
        except InputError as error:
            raise InputError(f"{error}. Deleting it starts this training over") from error
        self.generator.set_state(tensors.pop("generator"))
        weights, optimiser = {}, self.optimiser.state_dict()
        for key, tensor in tensors.items():
            match key.split("/"):
                case ["network", name]:
                    weights[name] = tensor
                case ["optimiser", index, name]:
                    optimiser["state"].setdefault(int(index), {})[name] = tensor.clone()
        self.network.load_state_dict(weights)
        self.optimiser.load_state_dict(optimiser)
        print(f"Going on from {self.path}", file=sys.stderr, flush=True)
        return header["state"]


@contextmanager
def checkpoint_path(result: Path, *identity: object) -> Iterator[Path]:
    """Lock the training that leads to `result`, and yield where its checkpoint goes.

    The file's name is a hash of `identity`, so a checkpoint from other settings or data is never
    resumed. The last checkpoint is kept after the block, because Snakemake runs a job again if it
    did not see the job end. If another process holds the lock, this raises InputError.
    """
    folder = result.parent / CHECKPOINTS / result.name
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}.safetensors"
    try:
        with FileLock(folder / "lock", timeout=SECONDS_FOR_LOCK):
            yield path
            for other in set(folder.glob("*.safetensors")) - {path}:
                other.unlink()
    except Timeout as error:
        raise InputError(f"another process is already training {result}") from error
