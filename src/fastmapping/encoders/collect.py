"""The job that collects training frames for the passive networks, while a trained agent plays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from fastmapping._io.writers import frame_writer, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import Policy
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import CollectSettings
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.world import Episodes, WorldChoice, load_world

GAMES = 32
STEPS_BETWEEN_FRAMES = 4  # so that successive frames differ
PATIENCE = 20  # a rare class is given up after about this many times the wanted number of frames


def collect_frames(
    agent: Path,
    seed: int,
    world: WorldChoice,
    collect: CollectSettings,
    frames: Path,
    labels: Path,
    machine: dict[str, Any] | None = None,
) -> None:
    """Let the agent with those weights play, and write the frames that it sees and their labels.

    Frames are kept as they come, until the remaining room is needed for the rare classes.
    """
    source = load_world(world, machine)
    progress = Progress(f"frames seed {seed}", collect.frames, "frames")
    rows: list[tuple[int, ...]] = []
    with (
        source.open_games(min(GAMES, source.games_at_once)) as game,
        frame_writer(frames, collect.frames, game.frame_size) as file,
    ):
        policy, envs = load_as(Policy, agent), Episodes(game)
        views = _views(policy, seed, envs, source.frames_a_visit, collect.start_anywhere)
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
    policy: Policy, seed: int, envs: Episodes, frames_a_visit: int, anywhere: bool
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield (frame, place, labels) without end, from short visits that start on any floor."""
    generator = start_torch(seed, "collect")
    envs.begin(seeds_for(seed, "collect towers", envs.num_envs))
    while True:
        envs.begin(options={"floor": "any", "anywhere": anywhere})
        observation, truth = envs.observe()
        for _ in range(frames_a_visit):
            places = np.column_stack([truth[name] for name in envs.game.places])
            yield from zip(observation["image"], places, truth["labels"], strict=True)
            for _ in range(STEPS_BETWEEN_FRAMES):
                vectors = policy.scale(torch.from_numpy(observation["vector"]))
                log_probabilities, _ = policy(torch.from_numpy(observation["image"]), vectors)
                actions = policy.sample(log_probabilities, generator)
                observation, *_, truth = envs.step(actions.numpy())
