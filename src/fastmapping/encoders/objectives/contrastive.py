"""A control that watches the explorer's play, and learns which frames are close in time.

Both frames of a pair are cropped and recoloured at random. The loss is SimCLR's: among all the
frames of a batch, each must pick out its partner.
"""

from collections.abc import Iterator

import numpy as np
import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn
from torch.nn import functional

from fastmapping._runtime.settings import Section
from fastmapping.encoders.augment import augment
from fastmapping.encoders.fit import Batch, Course, minimise
from fastmapping.encoders.networks import CODE_UNITS, Encoder
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.ppo import count_updates
from fastmapping.encoders.recording import Playback
from fastmapping.encoders.runtime import seeds_for
from fastmapping.encoders.settings import PpoSettings
from fastmapping.encoders.training import Training


class ContrastiveSettings(Section):
    """The `contrastive` section of config.yaml, which explains each key."""

    most_steps_apart: int = Field(ge=1, le=64)
    smallest_crop: float = Field(gt=0, le=1)
    colour_jitter: float = Field(ge=0, le=1)
    temperature: PositiveFloat
    remembered_steps: int = Field(ge=1, le=1_000_000)
    learning_rate: PositiveFloat


OBJECTIVE = Objective(
    label="Contrastive", learns_from="play", sections={"contrastive": ContrastiveSettings}
)

PROJECTED_UNITS = 64
CURVE_POINTS = 100


class RecentFrames:
    """A ring of the latest frames of a playback, [step, game], with the episode of each."""

    def __init__(self, playback: Playback, steps: int) -> None:
        size, games = playback.game.frame_size, playback.num_envs
        self.playback, self.steps = playback, steps
        self.frames = np.zeros((steps, games, size, size, 3), np.uint8)
        self.episodes = np.zeros((steps, games), int)

    def play_until(self, step: int) -> None:
        while (now := self.playback.now) < step:
            row = now % self.steps
            self.episodes[row] = self.episodes[row - 1] + self.playback.ended
            self.frames[row] = self.playback.step(self.playback.next_actions)[0]["image"]

    def pairs(self, count: int, most_apart: int, rng: np.random.Generator) -> np.ndarray:
        """Return `count` frames and then their partners. At an episode's end, that is itself."""
        now, games = self.playback.now, rng.integers(self.playback.num_envs, size=count)
        first = rng.integers(max(now - self.steps, 0), now, count)
        second = np.minimum(first + rng.integers(1, most_apart + 1, count), now - 1)
        first, second = first % self.steps, second % self.steps
        second = np.where(
            self.episodes[first, games] == self.episodes[second, games], second, first
        )
        return self.frames[np.r_[first, second], np.r_[games, games]]


def partner_loss(projected: Tensor, temperature: float) -> Tensor:
    """Return the cross-entropy of finding each row's partner, which is half the rows away."""
    unit = functional.normalize(projected)
    itself = torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    similarity = (unit @ unit.T / temperature).masked_fill(itself, -torch.inf)
    partners = torch.arange(len(unit), device=unit.device).roll(len(unit) // 2)
    return functional.cross_entropy(similarity, partners)


def train(training: Training) -> None:
    settings = training.settings("contrastive", ContrastiveSettings)
    ppo, batch_size = training.settings("ppo", PpoSettings), training.network.batch_size
    # It takes as many gradient steps as the explorer, each on as many frames.
    per_rollout = -(-ppo.worlds * ppo.steps_per_update // batch_size)
    updates = per_rollout * count_updates(training)
    with training.world.open_games(ppo.worlds) as game:
        playback = Playback(game, training.recorded_play())
        recent = RecentFrames(playback, -(-settings.remembered_steps // ppo.worlds))
        encoder = Encoder(game.frame_size, training.network.input, training.sparsity.sharpness)
        projection = nn.Linear(CODE_UNITS, PROJECTED_UNITS)

        def batches(first: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
            for update in range(first, updates):
                recent.play_until((update // per_rollout + 1) * ppo.steps_per_update)
                rng = np.random.default_rng(seeds_for(training.seed, f"pairs {update}", 1))
                frames = recent.pairs(batch_size, settings.most_steps_apart, rng)
                changed = augment(frames, settings.smallest_crop, settings.colour_jitter, rng)
                yield changed, np.arange(len(changed))

        def loss_of(batch: Batch) -> Tensor:
            return partner_loss(projection(batch.codes), settings.temperature)

        course = Course(batches, updates, 2 * batch_size * updates, min(CURVE_POINTS, updates))
        model = nn.ModuleDict({"encoder": encoder, "projection": projection})
        minimise(training, model, loss_of, course, settings.learning_rate, ppo.anneal)
