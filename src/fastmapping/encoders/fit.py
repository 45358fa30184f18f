"""The loop that trains every passive network, which learns from collected frames."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import Checkpoint, checkpoint_path
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import Encoder, initialise
from fastmapping.encoders.runtime import seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import FitSettings
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.training import Training
from fastmapping.encoders.weights import save_network
from fastmapping.errors import InputError


class Batch(NamedTuple):
    """What a loss is computed from."""

    codes: Tensor  # [frame, unit]
    prepared: Tensor  # the frames as the encoder saw them, [frame, row, column, channel]
    rows: np.ndarray  # the numbers of these frames among the collected ones
    generator: torch.Generator  # on the CPU; checkpoints hold it, so draw all noise from it


def fit(
    training: Training, model: nn.Module, loss_of: Callable[[Batch], Tensor], settings: FitSettings
) -> None:
    """Minimise the loss over the collected frames, and write the weights, stages and curve.

    `model` must hold the shared `Encoder` as its attribute `encoder`. This function draws the
    model's first weights, and adds the sparsity penalty to the loss.
    """
    encoder = getattr(model, "encoder", None)
    if not isinstance(encoder, Encoder):
        raise InputError(f"{training} must hold an Encoder as its attribute `encoder`")
    images, sparsity, device = training.images(), training.sparsity, training.device
    generator = start_torch(training.seed, training.kind)
    initialise(model, generator)
    stages = Stages(encoder)
    model.to(device)
    optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
    batches = -(-len(images) // training.network.batch_size)
    updates = settings.epochs * batches

    data = [_digest(path) for path in (training.frames, training.labels) if path]
    with checkpoint_path(training.weights, training.identity, data) as path:
        checkpoint = Checkpoint(path, nn.ModuleList([model, stages]), optimiser, generator)
        losses = (checkpoint.restore() or {"losses": []})["losses"]
        progress = Progress(f"{training.kind} on {device}", updates, "batches", len(losses))
        for epoch in range(len(losses) // batches, settings.epochs):
            rng = np.random.default_rng(seeds_for(training.seed, f"{training.kind} {epoch}", 1))
            order = rng.permutation(len(images))
            for rows in np.array_split(order, batches)[len(losses) % batches :]:
                done = len(losses) / updates
                set_learning_rate(optimiser, settings.learning_rate * (1 - settings.anneal * done))
                prepared = encoder.prepare(torch.from_numpy(images[rows]).to(device))
                codes, activity = encoder.encode(prepared)
                loss = loss_of(Batch(codes, prepared, rows, generator))
                optimiser.zero_grad()
                (loss + sparsity.penalty_at(done) * activity).backward()
                optimiser.step()
                losses.append(loss.item())
                training.check_finite(losses[-1])
                stages.keep(encoder, len(losses), updates)
                progress.update(len(losses), loss=np.mean(losses[-20:]))
                if checkpoint.due() or len(losses) == updates:
                    checkpoint.save({"losses": losses})

        by_epoch = np.reshape(losses, (settings.epochs, batches)).mean(axis=1)
        shown = len(images) * np.arange(1, settings.epochs + 1)
        write_table(training.curve, pd.DataFrame({"presentations": shown, "loss": by_epoch}))
        stages.save(training.stages)
        save_network(training.weights, model)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
