"""A positive control: does our curiosity module help PPO where the game's reward is rare?

Both agents train in a MiniGrid task with the same network and settings. One has curiosity beside
the game's reward.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import gymnasium
import minigrid  # noqa: F401 (registers its environments)
import numpy as np
import pandas as pd
import torch

from fastmapping._runtime.settings import merged, read_yaml
from fastmapping.encoders.settings import DENSE
from fastmapping.encoders.training import train_network
from fastmapping.simple_world import SimpleWorld, View
from fastmapping.world import WorldChoice

ROOT = Path(__file__).resolve().parents[1]
TASK = "MiniGrid-DoorKey-8x8-v0"
BRIGHTNESS = np.array([25, 50, 120], np.uint8)  # for a cell's kind, colour and state
CELL = 12  # pixels, so that the agent's 7 x 7 cells fill a frame


class Maze:
    def __init__(self, task: str, layout: int) -> None:
        self.env, self.solved = gymnasium.make(task, disable_env_checker=True).unwrapped, False
        self.seen = self.env.reset(seed=layout)[0]

    def step(self, action: Sequence[int]) -> tuple[float, bool]:
        self.seen, reward, ended, truncated, _ = self.env.step(action[0])
        self.solved = reward > 0
        return float(reward), ended or truncated

    def view(self) -> View:
        image = (self.seen["image"] * BRIGHTNESS).repeat(CELL, 0).repeat(CELL, 1)
        return View(image, shown=(), progress=int(self.solved))


class Mazes(SimpleWorld):
    name, concepts = "minigrid", ("goal",)
    actions = {"action": ("left", "right", "forward", "pick up", "drop", "toggle", "done")}  # noqa: RUF012

    def __init__(self, task: str) -> None:
        self.task = task

    def new_episode(self, layout: int) -> Maze:
        return Maze(self.task, layout)


def solved(kind: str, seed: int, options: argparse.Namespace) -> float:
    """Return the share of episodes that the agent solves in the last tenth of its training."""
    changes = {"ppo": {"patience": None}, "network": {"input": "raw"}}
    changes |= {"curiosity": {"vector": "none"}, "both_rewards": {"strength": options.strength}}
    config = merged(read_yaml(ROOT / "config.yaml"), changes)
    names = ["network", "ppo", *(["curiosity", "both_rewards"] if "curious" in kind else [])]
    sections = {name: config[name] for name in names} | {"sparsity": DENSE.model_dump()}
    world = WorldChoice(factory="minigrid_control:Mazes", settings={"task": options.task})
    objective = f"fastmapping.encoders.objectives.{kind.replace('-', '_')}"
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "weights"), None, (curve := Path(folder, "curve"))
        train_network(objective, kind, seed, sections, world, *files, steps=options.steps)
        last = pd.read_csv(curve).tail(10)
    return (last.top_floor * last.episodes).sum() / last.episodes.sum()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default=TASK)
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--strength", type=float, default=0.01)
    parser.add_argument("--seeds", type=int, nargs="+", default=[5, 6, 7])
    parser.add_argument("--agents", nargs="+", default=["rewarded", "rewarded-curious"])
    given = parser.parse_args()
    torch.set_num_threads(1)
    for agent in given.agents:
        shares = ", ".join(f"{solved(agent, seed, given):.0%}" for seed in given.seeds)
        print(f"{agent} solves {shares} of its last episodes.", flush=True)
