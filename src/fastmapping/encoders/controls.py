"""The job that encodes the test frames with a control that has learnt nothing."""

from pathlib import Path

import numpy as np

from fastmapping._io.writers import write_array
from fastmapping.concepts.fcm import active_units
from fastmapping.encoders.encode import codes_of
from fastmapping.encoders.networks import CODE_UNITS, Encoder, initialise
from fastmapping.encoders.runtime import start_torch
from fastmapping.encoders.settings import NetworkSettings

LEVELS = 5  # of each of red, green and blue in the histogram


def encode_control(
    control: str,
    seed: int,
    network: NetworkSettings,
    frames: Path,
    encodings: Path,
    matched: Path | None = None,
) -> None:
    """Write a control's codes, [frame, unit]. docs/training.md describes each control.

    `matched` holds the agent's codes, which `random-features` is made as sparse as.
    """
    images, rng = np.load(frames, mmap_mode="r"), np.random.default_rng(seed)
    if control == "random":
        codes = rng.integers(2, size=(len(images), CODE_UNITS))
    elif control == "mean-colour":
        codes = mean_colour_code(images, rng)
    elif control == "colour-histogram":
        codes = colour_histograms(images)
    else:
        encoder = Encoder(images.shape[1], network.input)
        initialise(encoder, start_torch(seed, "untrained"))
        codes = codes_of(encoder.requires_grad_(False), frames)
        if matched:
            codes = codes > np.quantile(codes, 1 - active_units(np.load(matched)).mean(), axis=0)
    write_array(encodings, codes.astype(np.float32))


def mean_colour_code(images: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return codes in which each unit prefers the mean colour of one random frame.

    Three raw channels would give FCM only three pairs of units, so it could hardly succeed.
    """
    colours = np.array([image.mean(axis=(0, 1)) for image in images])
    colours /= colours.std(axis=0) + 1e-9
    preferred = colours[rng.integers(len(colours), size=CODE_UNITS)]
    return np.exp(-np.square(colours[:, None] - preferred).sum(axis=2))


def colour_histograms(images: np.ndarray) -> np.ndarray:
    """Return the square root of each colour's count of pixels, which lets small things count."""
    counts = (np.histogramdd(each.reshape(-1, 3), LEVELS, [(0, 256)] * 3)[0] for each in images)
    return np.sqrt([each.ravel() for each in counts])
