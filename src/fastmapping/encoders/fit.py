"""The loop that trains every network that has no policy."""

import hashlib
from collections.abc import Callable, Iterator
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


class Course(NamedTuple):
    """The batches that a network learns from."""

    # Takes the number of the first batch that is needed. Yields each one's frames and their rows.
    batches: Callable[[int], Iterator[tuple[np.ndarray, np.ndarray]]]
    updates: int  # the number of batches
    presentations: int  # the number of frames in all of them
    points: int  # of the learning curve


def fit(
    training: Training, model: nn.Module, loss_of: Callable[[Batch], Tensor], settings: FitSettings
) -> None:
    """Minimise the loss over the collected frames, and write the weights, stages and curve.

    `model` must hold the shared `Encoder` as its attribute `encoder`. This function draws the
    model's first weights, and adds the sparsity penalty to the loss.
    """
    images, epochs = training.images(), settings.epochs
    per_epoch = -(-len(images) // training.network.batch_size)

    def batches(first: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for epoch in range(first // per_epoch, epochs):
            rng = np.random.default_rng(seeds_for(training.seed, f"{training.kind} {epoch}", 1))
            split = np.array_split(rng.permutation(len(images)), per_epoch)
            yield from ((images[rows], rows) for rows in split[max(first - epoch * per_epoch, 0) :])

    course = Course(batches, epochs * per_epoch, epochs * len(images), epochs)
    minimise(training, model, loss_of, course, settings.learning_rate, settings.anneal)


def minimise(
    training: Training,
    model: nn.Module,
    loss_of: Callable[[Batch], Tensor],
    course: Course,
    learning_rate: float,
    anneal: bool,
) -> None:
    """Do what `fit` does, with any course of batches."""
    encoder = getattr(model, "encoder", None)
    if not isinstance(encoder, Encoder):
        raise InputError(f"{training} must hold an Encoder as its attribute `encoder`")
    sparsity, device, updates = training.sparsity, training.device, course.updates
    generator = start_torch(training.seed, training.kind)
    initialise(model, generator)
    stages = Stages(encoder)
    model.to(device)
    optimiser = torch.optim.Adam(model.parameters(), learning_rate, fused=True)

    data = [_digest(path) for path in (training.frames, training.labels, training.play) if path]
    with checkpoint_path(training.weights, training.identity, data) as path:
        checkpoint = Checkpoint(path, nn.ModuleList([model, stages]), optimiser, generator)
        losses = (checkpoint.restore() or {"losses": []})["losses"]
        progress = Progress(f"{training.kind} on {device}", updates, "batches", len(losses))
        for frames, rows in course.batches(len(losses)):
            done = len(losses) / updates
            set_learning_rate(optimiser, learning_rate * (1 - anneal * done))
            prepared = encoder.prepare(torch.from_numpy(frames).to(device))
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

        means = [stretch.mean() for stretch in np.array_split(losses, course.points)]
        shown = course.presentations * np.arange(1, course.points + 1) // course.points
        write_table(training.curve, pd.DataFrame({"presentations": shown, "loss": means}))
        if training.stages:
            stages.save(training.stages)
        save_network(training.weights, model)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
