"""Tiny trainings and their settings, for the tests of objectives, worlds and checkpoints."""

import numpy as np
import pandas as pd
import pytest
import torch

from fastmapping._runtime import checkpoint
from fastmapping.encoders.objectives.contrastive import ContrastiveSettings
from fastmapping.encoders.settings import (
    DENSE,
    BothRewardsSettings,
    CuriositySettings,
    ExplorerSettings,
    FitSettings,
    NetworkSettings,
    PpoSettings,
    SparsitySettings,
)
from fastmapping.encoders.training import train_network
from fastmapping.names import CLASSES
from fastmapping.world import WorldChoice

TOWER = WorldChoice(factory="fastmapping.tower.built_in:Tower")
NETWORK = NetworkSettings(input="contrast", batch_size=16)
SPARSITY = SparsitySettings(penalty=0.3, sharpness=6, warm_up=0.3)
FIT = FitSettings(epochs=4, learning_rate=1e-3, anneal=True)
CURIOSITY = CuriositySettings(reward="released", vector="normalised", strength=1, features=64)
PPO = PpoSettings(
    worlds=4,
    steps_per_update=8,
    learning_rate=6e-4,
    anneal=True,
    gamma=0.99,
    gae_lambda=0.85,
    clip=0.2,
    entropy_weight=0.01,
    patience=11,
    value_weight=0.5,
    max_gradient_norm=0.5,
)
EXPLORER = ExplorerSettings(
    hidden=[],
    vanishing=True,
    vanishing_reward=0,
    horizon=4,
    remembered_steps=40,
    foresight=1,
    dropout=0.5,
    positive_heads=True,
    imitation=1,
    forward=True,
    wanderers=0.5,
)
CONTRASTIVE = ContrastiveSettings(
    most_steps_apart=3,
    smallest_crop=0.7,
    colour_jitter=0.1,
    temperature=0.2,
    remembered_steps=40,
    learning_rate=1e-3,
)
AGENTS = {
    "curious": {"curiosity": CURIOSITY},
    "explorer": {"explorer": EXPLORER},
    "rewarded": {},
    "rewarded-curious": {
        "curiosity": CURIOSITY,
        "both_rewards": BothRewardsSettings(strength=0.01, features=128),
    },
}


def noise(count, size=84):
    return torch.from_numpy(
        np.random.default_rng(0).integers(256, size=(count, size, size, 3), dtype="u1")
    )


def outputs(folder):
    return folder / "net.safetensors", folder / "curve.csv", folder / "stages.safetensors"


def train(folder, kind, sections, seed=0, world=TOWER, module=None, **more):
    """Run the training job. Return the bytes of the weights, the curve and the stages."""
    module = module or f"fastmapping.encoders.objectives.{kind.replace('-', '_')}"
    sections = {"network": NETWORK, "sparsity": DENSE} | sections
    sections = {name: section.model_dump() for name, section in sections.items()}
    weights, curve, stages = files = outputs(folder)
    train_network(module, kind, seed, sections, world, weights, stages, curve, **more)
    return [file.read_bytes() for file in files]


def train_agent(folder, agent="rewarded-curious", seed=0, world=TOWER, recording=None, **changed):
    sections = {"ppo": PPO, "sparsity": SPARSITY} | AGENTS[agent] | changed
    return train(folder, agent, sections, seed, world, steps=256, recording=recording)


def train_on_play(folder, kind, seed=0, play=None, **changed):
    """Without `play`, an explorer is trained first, unless the folder's parent holds its play."""
    if not play and not (play := folder.parent / "play.safetensors").exists():
        train_agent(folder.parent / "player", "explorer", recording=play)
    own = {"contrastive": CONTRASTIVE} if kind == "contrastive" else {"explorer": EXPLORER}
    sections = {"ppo": PPO, "sparsity": SPARSITY} | own | changed
    return train(folder, kind, sections, seed, steps=256, play=play)


def train_on_noise(folder, kind, seed=0, sparsity=DENSE):
    folder.mkdir(exist_ok=True)
    np.save(frames := folder / "frames.npy", noise(32))
    labels = folder / "labels.csv" if kind == "classifier" else None
    if labels:
        pd.DataFrame(np.eye(len(CLASSES), dtype=int).repeat(4, 0), columns=CLASSES).to_csv(labels)
    return train(
        folder, kind, {kind: FIT, "sparsity": sparsity}, seed, frames=frames, labels=labels
    )


TRAINERS = {
    "agent": lambda folder, seed=0: train_agent(folder, seed=seed),
    "explorer": lambda folder, seed=0: train_agent(folder, "explorer", seed),
    "twin": lambda folder, seed=0: train_on_play(folder, "replay-explorer", seed),
    "contrastive": lambda folder, seed=0: train_on_play(folder, "contrastive", seed),
    "autoencoder": lambda folder, seed=0: train_on_noise(folder, "autoencoder", seed),
    "classifier": lambda folder, seed=0: train_on_noise(folder, "classifier", seed),
}


def interrupt(train, monkeypatch):
    """Run until the third checkpoint is on disk."""
    saves, real_save = [], checkpoint.Checkpoint.save

    def save(self, state):
        saves.append(real_save(self, state))
        if len(saves) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(checkpoint.Checkpoint, "save", save)
        train()
