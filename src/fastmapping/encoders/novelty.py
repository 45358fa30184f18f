"""Episodic novelty, which rewards each place that is new to this episode, from the frames alone.

Slow feature analysis finds the few directions of colour that change most slowly from frame to
frame. A place is a point in those directions. Turning on the spot hardly moves that point, but
walking into other light does.
"""

import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn

GRID = 14  # the number of rows and of columns that `glance` samples
BANDS = (slice(0, 4), slice(5, 9), slice(10, 14))  # of those rows
QUARTILES = [14, 28, 42]  # their ranks among a band's 56 samples
FEATURES = len(BANDS) * 3 * len(QUARTILES)
BLACK_LEVEL = 4  # keeps noise in the darkest pixels from looking like large ratios
RIDGE = 1e-6


def glance(frames: np.ndarray | Tensor) -> np.ndarray:
    """Return a coarse grid of the pixels of frames [..., row, column, channel].

    The values are logarithms, so that a change of light adds to them and does not multiply them.
    """
    stride = frames.shape[-2] // GRID
    sampled = frames[..., stride // 2 :: stride, stride // 2 :: stride, :]
    if isinstance(sampled, Tensor):
        sampled = sampled.cpu().numpy()
    return np.log(sampled.astype(np.float32) + BLACK_LEVEL)


def colour_features(frames: np.ndarray) -> np.ndarray:
    """Return the quartiles of two colour contrasts and of brightness, in three horizontal bands."""
    red, green, blue = np.moveaxis(glance(frames), -1, 0)
    channels = np.stack([red - green, blue - green, green], axis=1)
    bands = np.stack([channels[:, :, band] for band in BANDS], axis=1)
    ordered = np.sort(bands.reshape(*bands.shape[:3], -1))
    return ordered[..., QUARTILES].reshape(len(frames), FEATURES)


class SlowFeatures(nn.Module):
    """Linear slow feature analysis, over all the steps that `observe` was given."""

    moments: Tensor  # sums of products of the features and a constant 1
    changes: Tensor
    directions: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.register_buffer("moments", torch.zeros(FEATURES + 1, FEATURES + 1).double())
        self.register_buffer("changes", torch.zeros(FEATURES, FEATURES).double())
        self.register_buffer("directions", torch.zeros(FEATURES, count))

    def observe(self, before: Tensor, after: Tensor) -> None:
        padded = nn.functional.pad(after.double(), (0, 1), value=1)
        change = (after - before).double()
        self.moments += padded.T @ padded
        self.changes += change.T @ change

    def fit(self) -> None:
        """Find the directions of unit variance that change least in a step."""
        if not (steps := self.moments[-1, -1]):
            return
        mean, ridge = self.moments[-1, :-1] / steps, RIDGE * torch.eye(FEATURES)
        covariance = self.moments[:-1, :-1] / steps - torch.outer(mean, mean)
        _, vectors = scipy.linalg.eigh(self.changes / steps + ridge, covariance + ridge)
        self.directions[:] = torch.from_numpy(vectors[:, : self.directions.shape[1]])


class Novelty(nn.Module):
    """Remembers the last `memory` places of each game, starting from its first frame.

    Its state is in buffers, so that checkpoints hold it.
    """

    latest: Tensor  # the features of each game's last frame
    remembered: Tensor  # [game, slot, feature]; places would go stale as the directions move
    written: Tensor

    def __init__(self, frames: np.ndarray, slow_features: int, memory: int, radius: float) -> None:
        super().__init__()
        self.memory, self.radius = memory, radius
        self.slow = SlowFeatures(slow_features)
        features = torch.from_numpy(colour_features(frames))
        self.register_buffer("latest", features)
        self.register_buffer("remembered", features[:, None].repeat(1, memory, 1))
        self.register_buffer("written", torch.zeros(len(frames), dtype=torch.int64))

    def forward(self, frames: np.ndarray, restarted: np.ndarray) -> np.ndarray:
        """Return 1 for each game whose new frame is far from all that it remembers, else 0."""
        features, fresh = torch.from_numpy(colour_features(frames)), torch.from_numpy(restarted)
        self.slow.observe(self.latest[~fresh], features[~fresh])
        self.latest = features
        self.remembered[fresh] = features[fresh, None]
        offsets = (self.remembered - features[:, None]) @ self.slow.directions
        novel = offsets.norm(dim=2).amin(dim=1) > self.radius
        # The oldest place is forgotten. In so few dimensions, nothing would otherwise stay new.
        self.written += novel
        self.remembered[novel, self.written[novel] % self.memory] = features[novel]
        return novel.float().numpy()

    def refit(self, radius: float) -> None:
        """Fit the slow features again, and set the distance from which a place is new."""
        self.radius = radius
        self.slow.fit()
