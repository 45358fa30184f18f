"""The test run: whole episodes in unseen towers, the same towers for every policy."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fastmapping.encoders.networks import Policy, sample_actions
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import TestRunSettings
from fastmapping.encoders.weights import load_as
from fastmapping.files import write_array, write_table
from fastmapping.names import ACTION_BRANCHES, ACTION_SIZES, CLASSES
from fastmapping.progress import Progress
from fastmapping.tower.game import Game
from fastmapping.tower.settings import TowerSettings
from fastmapping.tower.world import TEST_TOWERS

FILM_FRAMES = 150


def run_agent(
    weights: Path,
    seed: int,
    tower: TowerSettings,
    test_run: TestRunSettings,
    episodes: Path,
    encodings: Path,
    labels: Path,
    film: Path,
) -> None:
    """Write each episode's top floor, a sample of the steps, and a film of the first."""
    policy, generator = load_as(Policy, weights), start_torch(seed, "test run")
    reel: list[np.ndarray] = []
    codes, rows = [], []
    policy.encoder.register_forward_hook(lambda _module, _frames, code: codes.append(code.numpy()))

    def act(game: Game, playing: np.ndarray) -> np.ndarray:
        seen, truth = game.observe(playing)
        vectors = policy.scale(torch.from_numpy(seen["vector"]))
        log_probabilities, _ = policy(torch.from_numpy(seen["image"]), vectors)
        actions = sample_actions(log_probabilities, generator).numpy()
        rows.append(np.column_stack([truth["tower"], truth["floor"], actions, truth["labels"]]))
        if playing[0] and len(reel) < FILM_FRAMES:
            reel.append(seen["image"][0].copy())
        return actions

    write_table(episodes, _play(act, weights.stem, tower, test_run))
    steps = pd.DataFrame(
        np.concatenate(rows), columns=["tower", "floor", *ACTION_BRANCHES, *CLASSES]
    )
    sample = np.random.default_rng(seed).permutation(len(steps))[: test_run.frames]
    write_array(encodings, np.concatenate(codes)[sample])
    write_table(labels, steps.iloc[sample])
    write_array(film, np.stack(reel))


def run_random_policy(
    seed: int, tower: TowerSettings, test_run: TestRunSettings, episodes: Path
) -> None:
    rng = np.random.default_rng(seeds_for(seed, "random policy", 1))

    def act(_game: Game, playing: np.ndarray) -> np.ndarray:
        return rng.integers(ACTION_SIZES, size=(playing.sum(), len(ACTION_SIZES)))

    write_table(episodes, _play(act, "random policy", tower, test_run))


def _play(
    act: Callable[[Game, np.ndarray], np.ndarray],
    name: str,
    tower: TowerSettings,
    test_run: TestRunSettings,
) -> pd.DataFrame:
    """Every episode runs to its end: stopping at a step count would drop the long, good ones."""
    game = Game(test_run.episodes, towers=TEST_TOWERS, **tower.model_dump())
    for n, seed in enumerate(seeds_for(test_run.seed, "test run towers", test_run.episodes)):
        game.start(n, np.random.default_rng(seed))
    playing = np.ones(test_run.episodes, bool)
    actions = np.zeros((test_run.episodes, len(ACTION_SIZES)), np.int64)
    progress = Progress(f"test run of {name}", test_run.episodes, "episodes")
    while playing.any():
        actions[playing] = act(game, playing)
        playing &= ~game.step(actions, playing)[1]
        progress.update(int((~playing).sum()))
    return pd.DataFrame({"tower": game.worlds["tower"], "top_floor": game.worlds["floor"]})
