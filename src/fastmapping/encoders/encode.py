"""The jobs that run the trained networks over the test frames."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fastmapping._io.writers import write_array, write_table
from fastmapping.encoders.networks import Autoencoder, Classifier
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.weights import load_as, load_network

BATCH, PICTURES = 250, 8


def encode_frames(weights: Path, frames: Path, encodings: Path) -> None:
    """Write the code that a trained network gives each frame, [frame, unit]."""
    write_array(encodings, codes_of(load_network(weights).encoder, frames))


def encode_stages(stages: Path, frames: Path, encodings: Path) -> None:
    """Write the codes from each stage of a network's training, [stage, frame, unit]."""
    write_array(encodings, np.stack([codes_of(encoder, frames) for encoder in Stages.load(stages)]))


def classify_frames(weights: Path, frames: Path, classes: list[str], answers: Path) -> None:
    """Write the classifier's own answers: a row for each frame, and 0 or 1 for each class."""
    classifier = load_as(Classifier, weights)
    said = torch.cat([classifier(batch) > 0 for batch in _batches(frames)])
    write_table(answers, pd.DataFrame(said.int().numpy(), columns=classes))


def reconstruct_frames(weights: Path, frames: Path, pictures: Path, errors: Path) -> None:
    """Write some of the autoencoder's reconstructions, and its error on every frame.

    `pictures` has three rows: the frames, the network's input and the reconstructions. `errors`
    also has the error of a baseline, which answers with the average frame, tinted to each frame's
    own mean. To beat it, a network must know the room's layout and not just its colour.
    """
    autoencoder = load_as(Autoencoder, weights)
    prepare = autoencoder.encoder.prepare
    images = np.load(frames, mmap_mode="r")
    average = torch.stack([prepare(batch).sum(0) for batch in _batches(frames)]).sum(0) / len(
        images
    )
    rows = []
    for batch in _batches(frames):
        output, target = autoencoder(batch)
        misses = (output - target, target - average - (target - average).mean((1, 2), keepdim=True))
        rows.append(torch.stack([miss.square().mean((1, 2, 3)) for miss in misses], dim=1))
    write_table(errors, pd.DataFrame(torch.cat(rows).numpy(), columns=["error", "baseline_error"]))

    shown = torch.from_numpy(images[np.linspace(0, len(images) - 1, PICTURES, dtype=int)])
    output, target = autoencoder(shown)
    if autoencoder.encoder.input == "contrast":
        output, target = (output + 2) / 4.5, (target + 2) / 4.5  # a channel's mean becomes grey
    panels = [shown, *((255 * image).clamp(0, 255).byte() for image in (target, output))]
    write_array(pictures, torch.stack(panels).numpy())


def codes_of(encoder: torch.nn.Module, frames: Path) -> np.ndarray:
    """Return the encoder's code of each frame in that file."""
    return torch.cat([encoder(batch) for batch in _batches(frames)]).numpy()


def _batches(frames: Path) -> Iterator[torch.Tensor]:
    images = np.load(frames, mmap_mode="r")
    for start in range(0, len(images), BATCH):
        yield torch.tensor(images[start : start + BATCH])
