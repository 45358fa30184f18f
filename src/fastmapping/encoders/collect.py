"""The frames on which the autoencoder and the classifier train, as a trained agent sees them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fastmapping.encoders.networks import Policy, sample_actions
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import CollectSettings
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.files import atomic, write_table
from fastmapping.names import CLASSES
from fastmapping.progress import Progress
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import TowerSettings

WORLDS = 32
# Short visits to many towers, with frames far enough apart to differ.
FRAMES_A_VISIT, STEPS_BETWEEN_FRAMES = 8, 4
PATIENCE = 20  # how many times the wanted frames to look through before giving up on a class


def collect_frames(
    agent: Path,
    seed: int,
    tower: TowerSettings,
    collect: CollectSettings,
    frames: Path,
    labels: Path,
) -> None:
    """Keep frames as they come, until the room that is left is needed for the rare classes."""
    views = _views(load_as(Policy, agent), seed, tower, collect.start_anywhere)
    lacking = np.full(len(CLASSES), collect.frames_per_class)
    progress = Progress(f"frames seed {seed}", collect.frames, "frames")
    shape = (collect.frames, tower.frame_size, tower.frame_size, 3)
    rows: list[tuple[int, ...]] = []
    with atomic(frames) as scratch, scratch.open("wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for looked_at, (image, where, classes) in enumerate(views):
            if looked_at > PATIENCE * collect.frames + 10_000:
                rare = ", ".join(np.array(CLASSES)[lacking > 0])
                raise InputError(f"the agent rarely sees {rare}: lower collect.frames_per_class")
            if collect.frames - len(rows) <= lacking.sum() and not lacking[classes].any():
                continue
            lacking = np.maximum(lacking - classes, 0)
            file.write(image.tobytes())
            rows.append((*where, *classes.astype(int)))
            progress.update(len(rows))
            if len(rows) == collect.frames:
                break
    write_table(labels, pd.DataFrame(rows, columns=["tower", "floor", "theme", *CLASSES]))


def _views(
    policy: Policy, seed: int, tower: TowerSettings, anywhere: bool
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Endless (frame, place, labels) from visits that start on floors of every height."""
    generator = start_torch(seed, "collect")
    envs = TowerVectorEnv(WORLDS, **tower.model_dump())
    envs.reset(seed=seeds_for(seed, "collect towers", WORLDS))
    while True:
        observation, truth = envs.reset(options={"floor": "any", "anywhere": anywhere})
        for _ in range(FRAMES_A_VISIT):
            places = np.column_stack([truth[name] for name in ("tower", "floor", "theme")])
            yield from zip(observation["image"], places, truth["labels"], strict=True)
            for _ in range(STEPS_BETWEEN_FRAMES):
                vectors = policy.scale(torch.from_numpy(observation["vector"]))
                log_probabilities, _ = policy(torch.from_numpy(observation["image"]), vectors)
                observation, *_, truth = envs.step(
                    sample_actions(log_probabilities, generator).numpy()
                )
