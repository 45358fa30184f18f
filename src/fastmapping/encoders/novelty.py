"""Episodic novelty: a reward for each place that is new to this episode, from the frames alone.

A place is a point in the few directions of colour that change most slowly from frame to frame
(slow feature analysis). Turning on the spot hardly moves it; walking into other light does.
"""

import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn

from fastmapping.encoders.settings import ExplorerSettings

GRID = 14  # a glance samples so many rows and columns
BANDS = (slice(0, 4), slice(5, 9), slice(10, 14))  # of its rows
QUARTILES = [14, 28, 42]  # of a band's 56 samples
FEATURES = len(BANDS) * 3 * len(QUARTILES)
BLACK_LEVEL = 4  # keeps noise in the darkest pixels from looking like large ratios
RIDGE = 1e-6


def glance(frames: np.ndarray | Tensor) -> np.ndarray:
    """A coarse view of frames [..., row, column, channel], in logarithms: light then adds."""
    stride = frames.shape[-2] // GRID
    sampled = frames[..., stride // 2 :: stride, stride // 2 :: stride, :]
    if isinstance(sampled, Tensor):
        sampled = sampled.cpu().numpy()
    return np.log(sampled.astype(np.float32) + BLACK_LEVEL)


def colour_features(frames: np.ndarray) -> np.ndarray:
    """Quartiles of two colour contrasts and of brightness, in three horizontal bands."""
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
        """Take the directions of unit variance that change least in a step."""
        if not (steps := self.moments[-1, -1]):
            return
        mean, ridge = self.moments[-1, :-1] / steps, RIDGE * torch.eye(FEATURES)
        covariance = self.moments[:-1, :-1] / steps - torch.outer(mean, mean)
        _, vectors = scipy.linalg.eigh(self.changes / steps + ridge, covariance + ridge)
        self.directions[:] = torch.from_numpy(vectors[:, : self.directions.shape[1]])


class Novelty(nn.Module):
    """Its state is in buffers, so that checkpoints hold it."""

    latest: Tensor  # each world's features
    remembered: Tensor  # [world, slot, feature], and not places, since the directions move
    written: Tensor

    def __init__(self, frames: np.ndarray, settings: ExplorerSettings) -> None:
        super().__init__()
        self.settings, self.radius = settings, settings.first_radius
        self.slow = SlowFeatures(settings.slow_features)
        features = torch.from_numpy(colour_features(frames))
        self.register_buffer("latest", features)
        self.register_buffer("remembered", features[:, None].repeat(1, settings.memory, 1))
        self.register_buffer("written", torch.zeros(len(frames), dtype=torch.int64))

    def forward(self, frames: np.ndarray, restarted: np.ndarray) -> np.ndarray:
        """1 for each world whose next frame is far from all the places that it remembers."""
        features, fresh = torch.from_numpy(colour_features(frames)), torch.from_numpy(restarted)
        self.slow.observe(self.latest[~fresh], features[~fresh])
        self.latest = features
        self.remembered[fresh] = features[fresh, None]
        offsets = (self.remembered - features[:, None]) @ self.slow.directions
        novel = offsets.norm(dim=2).amin(dim=1) > self.radius
        # The oldest place makes room: in so few dimensions a full memory leaves nothing new.
        self.written += novel
        self.remembered[novel, self.written[novel] % self.settings.memory] = features[novel]
        return novel.float().numpy()

    def refit(self, warmth: float) -> None:
        """Small moves count until `warmth` reaches 1, so that a clumsy policy finds some reward."""
        first, last = self.settings.first_radius, self.settings.radius
        self.radius = first + warmth * (last - first)
        self.slow.fit()
