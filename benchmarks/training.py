"""Speed of the tower and of PPO, each beside its peer on one core. `make bench` runs it."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
import vizdoom
from sb3_peer import sb3_agent
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from fastmapping._runtime.settings import read_yaml
from fastmapping.encoders import speed
from fastmapping.encoders.networks import PAPER_SIZES, Policy
from fastmapping.encoders.settings import DENSE, NetworkSettings, PpoSettings
from fastmapping.encoders.training import train_network
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import TowerSettings
from fastmapping.tower.vocabulary import ACTION_SIZES
from fastmapping.world import WorldChoice

ROOT = Path(__file__).resolve().parents[1]
WORLDS, FRAMES, STEPS, MATRIX, RUNS = 32, 9600, 20_480, 1024, 5


def rate(count: float, work: Callable[[], object], repeats: int = 1) -> float:
    """Return the best rate by the wall clock, since ViZDoom plays in a process of its own."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return count / min(times)


def in_turns(ours: Callable[[], float], peer: Callable[[], float]) -> tuple[float, float, str]:
    """Return the median rates and their ratio. They take turns, so a busy minute slows both."""
    ours()  # which compiles the kernels
    rates = np.array([(ours(), peer()) for _ in range(RUNS)])
    ratios = rates[:, 0] / rates[:, 1]
    ratio = f"{np.median(ratios):.2f}x, from {ratios.min():.2f} to {ratios.max():.2f}"
    return *np.median(rates, axis=0), ratio


def tower_rate(rng: np.random.Generator) -> float:
    envs = TowerVectorEnv(WORLDS, frame_size=168)
    envs.reset(seed=0, options={"floor": "any", "anywhere": True})
    actions = rng.integers(ACTION_SIZES, size=(FRAMES // WORLDS, WORLDS, len(ACTION_SIZES)))

    def play() -> None:
        for each in actions:
            envs.step(each)

    return rate(FRAMES, play)


def vizdoom_rate(rng: np.random.Generator) -> float:
    """Return ViZDoom's frames a second in its maze without monsters, with a frame every tic."""
    game = vizdoom.DoomGame()
    game.load_config(str(Path(vizdoom.scenarios_path) / "my_way_home.cfg"))
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_window_visible(False)
    game.init()
    actions = rng.integers(2, size=(FRAMES, game.get_available_buttons_size())).tolist()

    def play() -> None:
        for each in actions:
            if game.is_episode_finished():
                game.new_episode()
            game.get_state()
            game.make_action(each)

    with contextlib.closing(game):
        return rate(FRAMES, play)


def operations_a_step(size: int, network: NetworkSettings) -> int:
    """Count the operations for one frame: a pass to act, then a pass forward and back to learn."""
    with torch.device("meta"):  # the counter overlooks what oneDNN multiplies on a CPU
        policy = Policy(size, network.input)
        seen = torch.ones(1, size, size, 3, dtype=torch.uint8), torch.ones(1, PAPER_SIZES.vector)
    with FlopCounterMode(display=False) as counter:
        policy(*seen)
        sum(output.sum() for output in policy(*seen)).backward()
    return counter.get_total_flops()


def bench_tower() -> None:
    rng = np.random.default_rng(0)
    ours, peer, ratio = in_turns(lambda: tower_rate(rng), lambda: vizdoom_rate(rng))
    print(
        f"Frames/s: tower at 168x168 {ours:,.0f}, ViZDoom at 160x120 {peer:,.0f}: "
        f"{ratio} (target: 1.5x)."
    )


def bench_ppo() -> None:
    config = read_yaml(ROOT / "config.yaml")
    tower, network = TowerSettings(**config["tower"]), NetworkSettings(**config["network"])
    ppo = PpoSettings(**config["ppo"] | {"patience": None})
    world = WorldChoice(factory="fastmapping.tower.built_in:Tower", settings=tower.of_built_in())
    sections = {"network": network, "ppo": ppo, "sparsity": DENSE}

    def train() -> None:
        # A new folder each time, or it would go on from the last run's final checkpoint.
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "agent"), Path(folder, "stages"), Path(folder, "curve")
            objective = "fastmapping.encoders.objectives.rewarded"
            train_network(objective, "rewarded", 0, sections, world, *files, steps=STEPS)

    ours, peer, ratio = in_turns(
        lambda: rate(STEPS, train),
        lambda: rate(STEPS, lambda: sb3_agent(tower, network, ppo).learn(STEPS)),
    )
    print(f"PPO steps/s: ours {ours:,.0f}, Stable-Baselines3 {peer:,.0f}: {ratio} (target: 1.6x).")
    matrix = torch.ones(MATRIX, MATRIX)
    routes = nn.Linear(MATRIX, MATRIX), speed.Linear(MATRIX, MATRIX)
    quickest = max(rate(2 * MATRIX**3, partial(route, matrix), repeats=30) for route in routes)
    limit = quickest / operations_a_step(tower.frame_size, network)
    print(
        f"Matrix multiplication would allow {limit:,.0f} steps/s: ours is {ours / limit:.0%} of it."
    )


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        bench_tower()
        bench_ppo()
