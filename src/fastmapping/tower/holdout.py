"""Keeps test frames apart from training frames, when both may come from one recording.

Frames that follow each other are nearly the same picture, so a classifier that trained on one of
them has all but seen the other.
"""

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.metrics import pairwise_distances_argmin_min

TEST_SHARE = 0.2  # of a concept's frames, at the end of the recording
GAP = 10  # frames on each side of a test frame
THUMBNAIL = (8, 8)
ALIKE = 0.15  # of the usual distance between two test frames


def draw(frames: pd.Index, wanted: int, shared: bool, rng: np.random.Generator) -> np.ndarray:
    """Draw up to `wanted` test frames. If training shares the frames, draw only from the last."""
    if shared:
        frames = frames[-max(wanted, round(TEST_SHARE * len(frames))) :]
    return rng.choice(frames, min(wanted, len(frames)), replace=False)


def neighbours(files: pd.Series, in_test: np.ndarray) -> np.ndarray:
    """Mark the files that lie within GAP of a test frame. They must be in recording order.

    The numbers may run through all folders or start again in each, so both orders count.
    """

    def widened(marks: pd.Series) -> pd.Series:
        return marks.rolling(2 * GAP + 1, min_periods=1, center=True).sum()

    marks, folders = pd.Series(in_test, dtype=float), np.array([str(f.parent) for f in files])
    return (widened(marks) + marks.groupby(folders).transform(widened)).to_numpy() > 0


def look_alikes(thumbnails: pd.Series, test_frames: np.ndarray) -> np.ndarray:
    """Mark the pictures that are near copies of a test frame, whatever their names."""
    ours = _points(list(thumbnails))
    tested = _points([thumbnail(Image.fromarray(frame)) for frame in test_frames])
    usual_distance = np.sqrt(2 * tested.var(axis=0).sum())
    return pairwise_distances_argmin_min(ours, tested)[1] <= ALIKE * usual_distance


def thumbnail(frame: Image.Image) -> bytes:
    return frame.resize(THUMBNAIL, Image.Resampling.BOX).tobytes()


def _points(thumbnails: list[bytes]) -> np.ndarray:
    pixels = np.frombuffer(b"".join(thumbnails), np.uint8)
    return pixels.reshape(len(thumbnails), -1).astype(np.float32)
