"""The job that encodes the test frames with a user's finished encoder."""

from pathlib import Path

import numpy as np
from PIL import Image

from fastmapping._io.writers import write_array
from fastmapping._runtime.progress import Progress
from fastmapping.concepts.fcm import active_units
from fastmapping.encoders.activations.choosing import ModelOptions
from fastmapping.encoders.settings import FrozenSettings

AT_ONCE = 256


def encode_frozen(frozen: FrozenSettings, frames: Path, matched: Path, encodings: Path) -> None:
    """Write the encoder's codes, [frame, unit]. `matched` holds the agent's codes."""
    weights = Path(frozen.weights) if frozen.weights else None
    options = ModelOptions(
        weights, frozen.random_weights, transform=frozen.transform, pool=frozen.pool
    )
    feeder, images = options.feeder(frozen.model, frozen.layer, False), np.load(frames, "r")
    feeder.try_one("the first frame", Image.fromarray(images[0]))
    blocks, progress = [], Progress(frozen.model, len(images), "frames")
    for start in range(0, len(images), AT_ONCE):
        blocks.append(feeder.rows("a frame", map(Image.fromarray, images[start : start + AT_ONCE])))
        progress.update(start + AT_ONCE)
    codes = np.concatenate(blocks)
    if frozen.as_sparse_as_agent:
        floors = np.quantile(codes, 1 - active_units(np.load(matched)).mean(), axis=0)
        codes = np.maximum(codes - floors, 0)
    write_array(encodings, codes.astype(np.float32))
