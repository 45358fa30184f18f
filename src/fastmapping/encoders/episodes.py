"""The test run: whole episodes in unseen towers, the same towers for every policy."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from fastmapping._io.writers import write_array, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import CODE_UNITS, Policy, sample_actions
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import TestRunSettings
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.names import ACTION_BRANCHES, ACTION_SIZES
from fastmapping.tower.backends import open_game, worlds_at_once
from fastmapping.tower.game import Game
from fastmapping.tower.settings import USUAL_UNITY, TowerSettings, UnitySettings
from fastmapping.tower.unity.game import UnityGame

FILM_FRAMES = 150
MOST_REPLAYS = 5  # of one episode, when its player is lost


def run_agent(
    weights: Path,
    seed: int,
    tower: TowerSettings,
    test_run: TestRunSettings,
    episodes: Path,
    encodings: Path,
    labels: Path,
    film: Path,
    unity: UnitySettings = USUAL_UNITY,
) -> None:
    """Write each episode's top floor, a sample of the steps, and a film of the first."""
    policy, generator = load_as(Policy, weights), start_torch(seed, "test run")
    # One buffer each: an array a step would split up the heap, until a run took gigabytes.
    reel, codes, rows = BytesIO(), BytesIO(), BytesIO()

    @policy.encoder.register_forward_hook
    def keep(_module: object, _frames: object, code: torch.Tensor) -> None:
        codes.write(code.numpy().tobytes())

    def act(playing: np.ndarray) -> np.ndarray:
        seen, truth = game.observe(playing)
        vectors = policy.scale(torch.from_numpy(seen["vector"]))
        log_probabilities, _ = policy(torch.from_numpy(seen["image"]), vectors)
        actions = sample_actions(log_probabilities, generator).numpy()
        row = np.column_stack([truth["tower"], truth["floor"], actions, truth["labels"]])
        rows.write(row.astype(np.int64).tobytes())
        if playing[0] and reel.tell() < FILM_FRAMES * seen["image"][0].size:
            reel.write(seen["image"][0].tobytes())
        return actions

    count = worlds_at_once(test_run.episodes, tower, unity)
    with open_game(count, tower, unity, for_test=True) as game:
        write_table(episodes, _play(game, act, weights.stem, test_run))
    columns, size = ["tower", "floor", *ACTION_BRANCHES, *game.classes], game.frame_size
    steps = pd.DataFrame(_array(rows, np.int64, len(columns)), columns=columns)
    sample = np.random.default_rng(seed).permutation(len(steps))[: test_run.frames]
    write_array(encodings, _array(codes, np.float32, CODE_UNITS)[sample])
    write_table(labels, steps.iloc[sample])
    write_array(film, _array(reel, np.uint8, size, size, 3))


def _array(written: BytesIO, dtype: type, *shape: int) -> np.ndarray:
    return np.frombuffer(written.getbuffer(), dtype).reshape(-1, *shape)


def run_random_policy(
    seed: int,
    tower: TowerSettings,
    test_run: TestRunSettings,
    episodes: Path,
    unity: UnitySettings = USUAL_UNITY,
) -> None:
    rng = np.random.default_rng(seeds_for(seed, "random policy", 1))

    def act(playing: np.ndarray) -> np.ndarray:
        return rng.integers(ACTION_SIZES, size=(playing.sum(), len(ACTION_SIZES)))

    count = worlds_at_once(test_run.episodes, tower, unity)
    with open_game(count, tower, unity, for_test=True) as game:
        write_table(episodes, _play(game, act, "random policy", test_run))


def _play(
    game: Game | UnityGame,
    act: Callable[[np.ndarray], np.ndarray],
    name: str,
    test_run: TestRunSettings,
) -> pd.DataFrame:
    """Every episode runs to its end: stopping at a step count would drop the long, good ones."""
    seeds, count = seeds_for(test_run.seed, "test run towers", test_run.episodes), len(game.worlds)
    actions = np.zeros((count, len(ACTION_SIZES)), np.int64)
    progress = Progress(f"test run of {name}", test_run.episodes, "episodes")
    finished = []
    for first in range(0, len(seeds), count):
        some = seeds[first : first + count]
        playing, starts = np.arange(count) < len(some), np.zeros(count, int)
        while playing.any():
            for n in np.flatnonzero(playing & (game.lost | (starts == 0))).tolist():
                if starts[n] > MOST_REPLAYS:
                    raise InputError(f"the player was lost {starts[n]} times in one test episode")
                game.start(n, np.random.default_rng(some[n]))
                starts[n] += 1
            actions[playing] = act(playing)
            playing &= ~game.step(actions, playing)[1]
            progress.update(first + len(some) - int(playing.sum()))
        finished.append(game.worlds[: len(some)].copy())
    worlds = np.concatenate(finished)
    return pd.DataFrame({"tower": worlds["tower"], "top_floor": worlds["floor"]})
