"""The test run, in which a policy plays whole episodes in layouts that no training has seen.

Every policy gets the same layouts.
"""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from fastmapping._io.writers import write_array, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.networks import CODE_UNITS, Policy
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.settings import TestRunSettings
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.world import GameBatch, WorldChoice, action_sizes, load_world

FILM_FRAMES = 150
MOST_REPLAYS = 5  # of one episode, when its game is lost


def run_agent(
    weights: Path,
    seed: int,
    world: WorldChoice,
    test_run: TestRunSettings,
    episodes: Path,
    encodings: Path,
    labels: Path,
    film: Path,
    machine: dict[str, Any] | None = None,
) -> None:
    """Let the agent with those weights play the test run.

    `episodes` gets each episode's layout and top floor. `encodings` and `labels` get the codes,
    places, actions and classes of a sample of the steps. `film` gets the first episode's start.
    """
    source = load_world(world, machine)
    places = source.places[:2]
    policy, generator = load_as(Policy, weights), start_torch(seed, "test run")
    # Keeping an array for each step would fragment the heap, until a run took gigabytes.
    reel, codes, rows = BytesIO(), BytesIO(), BytesIO()

    def act(playing: np.ndarray) -> np.ndarray:
        seen, truth = game.observe(playing)
        code = policy.encoder(torch.from_numpy(seen["image"]))
        log_probabilities, _ = policy.decide(code, policy.scale(torch.from_numpy(seen["vector"])))
        actions = policy.sample(log_probabilities, generator).numpy()
        row = np.column_stack([*(truth[name] for name in places), actions, truth["labels"]])
        rows.write(row.astype(np.int64).tobytes())
        codes.write(code.numpy().tobytes())
        if playing[0] and reel.tell() < FILM_FRAMES * seen["image"][0].size:
            reel.write(seen["image"][0].tobytes())
        return actions

    with source.open_games(min(test_run.episodes, source.games_at_once), for_test=True) as game:
        write_table(episodes, _play(game, act, len(source.actions), test_run))
    columns, size = [*places, *source.actions, *game.classes], game.frame_size
    steps = pd.DataFrame(_array(rows, np.int64, len(columns)), columns=columns)
    sample = np.random.default_rng(seed).permutation(len(steps))[: test_run.frames]
    write_array(encodings, _array(codes, np.float32, CODE_UNITS)[sample])
    write_table(labels, steps.iloc[sample])
    write_array(film, _array(reel, np.uint8, size, size, 3))


def _array(written: BytesIO, dtype: type, *shape: int) -> np.ndarray:
    return np.frombuffer(written.getbuffer(), dtype).reshape(-1, *shape)


def run_random_policy(
    seed: int,
    world: WorldChoice,
    test_run: TestRunSettings,
    episodes: Path,
    machine: dict[str, Any] | None = None,
) -> None:
    """Play the test run with uniform actions, and write each episode's layout and top floor."""
    source = load_world(world, machine)
    rng, sizes = np.random.default_rng(seeds_for(seed, "random policy", 1)), action_sizes(source)

    def act(playing: np.ndarray) -> np.ndarray:
        return rng.integers(sizes, size=(playing.sum(), len(sizes)))

    with source.open_games(min(test_run.episodes, source.games_at_once), for_test=True) as game:
        write_table(episodes, _play(game, act, len(sizes), test_run))


def _play(
    game: GameBatch,
    act: Callable[[np.ndarray], np.ndarray],
    branches: int,
    test_run: TestRunSettings,
) -> pd.DataFrame:
    """Return the layout and top floor of each episode. `act` chooses for the games it is given.

    Every episode runs to its end, since a limit on the steps would drop the long, good ones.
    """
    seeds, count = seeds_for(test_run.seed, "test run towers", test_run.episodes), game.count
    layout, floor = game.places[:2]
    actions = np.zeros((count, branches), np.int64)
    progress = Progress("test run", test_run.episodes, "episodes")
    finished = []
    for first in range(0, len(seeds), count):
        some = seeds[first : first + count]
        used = np.arange(count) < len(some)
        playing, starts = used.copy(), np.zeros(count, int)
        while playing.any():
            for n in np.flatnonzero(playing & (game.lost | (starts == 0))).tolist():
                if starts[n] > MOST_REPLAYS:
                    raise InputError(f"the player was lost {starts[n]} times in one test episode")
                game.start(n, np.random.default_rng(some[n]))
                starts[n] += 1
            actions[playing] = act(playing)
            playing &= ~game.step(actions, playing)[1]
            progress.update(first + len(some) - int(playing.sum()))
        truth = game.observe(used)[1]
        finished.append(pd.DataFrame({layout: truth[layout], "top_floor": truth[floor]}))
    return pd.concat(finished, ignore_index=True)
