"""The frames on which the autoencoder and the classifier train, as a trained agent sees them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fastmapping._io.writers import frame_writer, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import Policy, sample_actions
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import CollectSettings
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.tower.backends import open_game, worlds_at_once
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import USUAL_UNITY, TowerSettings, UnitySettings

WORLDS = 32
# Short visits to many towers. Unity is slow to build a floor, and starts only at its entrance.
FRAMES_A_VISIT = {"built-in": 8, "unity": 150}
STEPS_BETWEEN_FRAMES = 4  # so that they differ
PATIENCE = 20  # how many times the wanted frames to look through before giving up on a class


def collect_frames(
    agent: Path,
    seed: int,
    tower: TowerSettings,
    collect: CollectSettings,
    frames: Path,
    labels: Path,
    unity: UnitySettings = USUAL_UNITY,
) -> None:
    """Keep frames as they come, until the room that is left is needed for the rare classes."""
    progress = Progress(f"frames seed {seed}", collect.frames, "frames")
    rows: list[tuple[int, ...]] = []
    with (
        open_game(worlds_at_once(WORLDS, tower, unity), tower, unity) as game,
        frame_writer(frames, collect.frames, game.frame_size) as file,
    ):
        envs = TowerVectorEnv(len(game.worlds), game=game)
        visit = FRAMES_A_VISIT[tower.backend]
        views = _views(load_as(Policy, agent), seed, envs, visit, collect.start_anywhere)
        lacking = np.full(len(game.classes), collect.frames_per_class)
        for looked_at, (image, where, classes) in enumerate(views):
            if looked_at > PATIENCE * collect.frames + 10_000:
                rare = ", ".join(np.array(game.classes)[lacking > 0])
                raise InputError(f"the agent rarely sees {rare}: lower collect.frames_per_class")
            if collect.frames - len(rows) <= lacking.sum() and not lacking[classes].any():
                continue
            lacking = np.maximum(lacking - classes, 0)
            file.write(image.tobytes())
            rows.append((*where, *classes.astype(int)))
            progress.update(len(rows))
            if len(rows) == collect.frames:
                break
    write_table(labels, pd.DataFrame(rows, columns=[*game.places, *game.classes]))


def _views(
    policy: Policy, seed: int, envs: TowerVectorEnv, frames_a_visit: int, anywhere: bool
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Endless (frame, place, labels) from visits that start on floors of every height."""
    generator = start_torch(seed, "collect")
    envs.reset(seed=seeds_for(seed, "collect towers", envs.num_envs))
    while True:
        observation, truth = envs.reset(options={"floor": "any", "anywhere": anywhere})
        for _ in range(frames_a_visit):
            places = np.column_stack([truth[name] for name in envs.game.places])
            yield from zip(observation["image"], places, truth["labels"], strict=True)
            for _ in range(STEPS_BETWEEN_FRAMES):
                vectors = policy.scale(torch.from_numpy(observation["vector"]))
                log_probabilities, _ = policy(torch.from_numpy(observation["image"]), vectors)
                observation, *_, truth = envs.step(
                    sample_actions(log_probabilities, generator).numpy()
                )
