"""Trains the autoencoder and the classifier on collected frames, with one loop for both."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import Checkpoint, checkpoint_path
from fastmapping._runtime.fingerprint import fingerprint
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import Autoencoder, Classifier, initialise
from fastmapping.encoders.runtime import choose_device, seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import (
    DENSE,
    Device,
    FitSettings,
    NetworkSettings,
    SparsitySettings,
)
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.weights import save_network
from fastmapping.names import CLASSES


def train_autoencoder(
    frames: Path,
    seed: int,
    network: NetworkSettings,
    fit: FitSettings,
    weights: Path,
    curve: Path,
    stages: Path,
    sparsity: SparsitySettings = DENSE,
    device: Device = "auto",
) -> None:
    frame_size = np.load(frames, mmap_mode="r").shape[1]
    model = Autoencoder(frame_size, network.input, sparsity.sharpness)

    def loss_of(codes: Tensor, prepared: Tensor, _rows: np.ndarray) -> Tensor:
        return functional.mse_loss(model.decode(codes), prepared)

    _fit(model, loss_of, [frames], seed, network, fit, sparsity, device, weights, curve, stages)


def train_classifier(
    frames: Path,
    labels: Path,
    seed: int,
    network: NetworkSettings,
    fit: FitSettings,
    weights: Path,
    curve: Path,
    stages: Path,
    sparsity: SparsitySettings = DENSE,
    device: Device = "auto",
) -> None:
    frame_size = np.load(frames, mmap_mode="r").shape[1]
    model = Classifier(frame_size, network.input, sparsity.sharpness)
    targets = torch.tensor(pd.read_csv(labels)[list(CLASSES)].to_numpy(), dtype=torch.float32)
    # Within each class, the frames with it weigh as much in all as those without.
    frequency = targets.mean(0)
    balance = 0.5 / torch.where(targets == 1, frequency, 1 - frequency)

    def loss_of(codes: Tensor, _prepared: Tensor, rows: np.ndarray) -> Tensor:
        truth, weight = (each[rows].to(codes.device) for each in (targets, balance))
        return functional.binary_cross_entropy_with_logits(model.classes(codes), truth, weight)

    _fit(
        model,
        loss_of,
        [frames, labels],
        seed,
        network,
        fit,
        sparsity,
        device,
        weights,
        curve,
        stages,
    )


def _fit(
    model: Autoencoder | Classifier,
    loss_of: Callable[[Tensor, Tensor, np.ndarray], Tensor],
    data: list[Path],
    seed: int,
    network: NetworkSettings,
    fit: FitSettings,
    sparsity: SparsitySettings,
    device: Device,
    weights: Path,
    curve: Path,
    stages: Path,
) -> None:
    """`data` begins with the frames."""
    images = np.load(data[0], mmap_mode="r")
    count = len(images)
    name = type(model).__name__.lower()
    generator = start_torch(seed, name)
    initialise(model, generator)
    along_the_way = Stages(model.encoder)
    model.to(place := choose_device(device))
    optimiser = torch.optim.Adam(model.parameters(), fit.learning_rate, fused=True)
    batches = -(-count // network.batch_size)
    updates = fit.epochs * batches

    identity = (name, seed, network, fit, sparsity, [_digest(path) for path in data])
    with checkpoint_path(weights, identity, fingerprint(__name__)) as path:
        checkpoint = Checkpoint(path, nn.ModuleList([model, along_the_way]), optimiser, generator)
        losses = (checkpoint.restore() or {"losses": []})["losses"]
        progress = Progress(f"{weights.stem} on {place}", updates, "batches", len(losses))
        for epoch in range(len(losses) // batches, fit.epochs):
            order = np.random.default_rng(seeds_for(seed, f"{name} {epoch}", 1)).permutation(count)
            for rows in np.array_split(order, batches)[len(losses) % batches :]:
                done = len(losses) / updates
                set_learning_rate(optimiser, fit.learning_rate * (1 - fit.anneal * done))
                prepared = model.encoder.prepare(torch.from_numpy(images[rows]).to(place))
                codes, activity = model.encoder.encode(prepared)
                loss = loss_of(codes, prepared, rows)
                optimiser.zero_grad()
                (loss + sparsity.penalty_at(done) * activity).backward()
                optimiser.step()
                losses.append(loss.item())
                along_the_way.keep(model.encoder, len(losses), updates)
                progress.update(len(losses), loss=np.mean(losses[-20:]))
                if checkpoint.due() or len(losses) == updates:
                    checkpoint.save({"losses": losses})

        by_epoch = np.reshape(losses, (fit.epochs, batches)).mean(axis=1)
        shown = count * np.arange(1, fit.epochs + 1)
        write_table(curve, pd.DataFrame({"presentations": shown, "loss": by_epoch}))
        along_the_way.save(stages)
        save_network(weights, model)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
