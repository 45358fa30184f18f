"""Trains the autoencoder and the classifier on collected frames, with one loop for both."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from fastmapping.encoders.checkpoint import Checkpoint, checkpoint_path
from fastmapping.encoders.networks import Autoencoder, Classifier, initialise
from fastmapping.encoders.runtime import seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import FitSettings, NetworkSettings
from fastmapping.encoders.weights import save_network
from fastmapping.files import write_table
from fastmapping.fingerprint import fingerprint
from fastmapping.names import CLASSES
from fastmapping.progress import Progress


def train_autoencoder(
    frames: Path, seed: int, network: NetworkSettings, fit: FitSettings, weights: Path, curve: Path
) -> None:
    images = np.load(frames, mmap_mode="r")
    model = Autoencoder(images.shape[1], network.input)

    def loss_of(rows: np.ndarray) -> Tensor:
        return functional.mse_loss(*model(torch.from_numpy(images[rows])))

    _fit(model, loss_of, len(images), [frames], seed, network, fit, weights, curve)


def train_classifier(
    frames: Path,
    labels: Path,
    seed: int,
    network: NetworkSettings,
    fit: FitSettings,
    weights: Path,
    curve: Path,
) -> None:
    images = np.load(frames, mmap_mode="r")
    targets = torch.tensor(pd.read_csv(labels)[list(CLASSES)].to_numpy(), dtype=torch.float32)
    # Within each class, the frames with it weigh as much in all as those without.
    frequency = targets.mean(0)
    balance = 0.5 / torch.where(targets == 1, frequency, 1 - frequency)
    model = Classifier(images.shape[1], network.input)

    def loss_of(rows: np.ndarray) -> Tensor:
        logits = model(torch.from_numpy(images[rows]))
        return functional.binary_cross_entropy_with_logits(logits, targets[rows], balance[rows])

    _fit(model, loss_of, len(images), [frames, labels], seed, network, fit, weights, curve)


def _fit(
    model: Autoencoder | Classifier,
    loss_of: Callable[[np.ndarray], Tensor],
    count: int,
    data: list[Path],
    seed: int,
    network: NetworkSettings,
    fit: FitSettings,
    weights: Path,
    curve: Path,
) -> None:
    name = type(model).__name__.lower()
    generator = start_torch(seed, name)
    initialise(model, generator)
    optimiser = torch.optim.Adam(model.parameters(), fit.learning_rate, fused=True)
    batches = -(-count // network.batch_size)
    updates = fit.epochs * batches

    identity = (name, seed, network, fit, [_digest(path) for path in data], fingerprint(__name__))
    with checkpoint_path(weights, identity) as path:
        checkpoint = Checkpoint(path, model, optimiser, generator)
        losses = (checkpoint.restore() or {"losses": []})["losses"]
        progress = Progress(f"{name} seed {seed}", updates, "batches", len(losses))
        for epoch in range(len(losses) // batches, fit.epochs):
            order = np.random.default_rng(seeds_for(seed, f"{name} {epoch}", 1)).permutation(count)
            for rows in np.array_split(order, batches)[len(losses) % batches :]:
                set_learning_rate(
                    optimiser, fit.learning_rate * (1 - fit.anneal * len(losses) / updates)
                )
                loss = loss_of(rows)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                losses.append(loss.item())
                progress.update(len(losses), loss=np.mean(losses[-20:]))
                if checkpoint.due():
                    checkpoint.save({"losses": losses})

        by_epoch = np.reshape(losses, (fit.epochs, batches)).mean(axis=1)
        shown = count * np.arange(1, fit.epochs + 1)
        write_table(curve, pd.DataFrame({"presentations": shown, "loss": by_epoch}))
        save_network(weights, model)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
