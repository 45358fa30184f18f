"""A positive control: does our curiosity module help PPO where the game's reward is rare?

The task is MiniGrid's empty room, with too few steps for random play to reach the far corner.
All agents have the same network and settings. docs/long.md gives the result.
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
from minigrid.core.constants import OBJECT_TO_IDX

from fastmapping._runtime.settings import merged, read_yaml
from fastmapping.encoders.settings import DENSE
from fastmapping.encoders.training import train_network
from fastmapping.simple_world import SimpleWorld, View
from fastmapping.world import WorldChoice

ROOT = Path(__file__).resolve().parents[1]
TASK, MOST_STEPS = "MiniGrid-Empty-8x8-v0", 25
GOAL = 10.0  # The episode ends at the goal, so it must pay more than the curiosity that is lost.
BRIGHTNESS = np.array([25, 50, 120], np.uint8)  # for a cell's kind, colour and state
CELL, MARGIN = 10, 4  # pixels, so that the room fills a frame
PPO = {"learning_rate": 1e-4, "anneal": False, "patience": None}
PPO |= {"gamma": 0.95, "gae_lambda": 0.9, "entropy_weight": 0.02}
CHANGES = {"ppo": PPO, "curiosity": {"vector": "none"}, "both_rewards": {"strength": 0.2}}
# Each agent's objective, and what it is paid for a step that changes the frame.
AGENTS = {
    "Plain PPO": ("rewarded", 0.0),
    "With a bonus for moving": ("rewarded", 0.1),
    "With curiosity": ("rewarded-curious", 0.0),
}


class Room:
    def __init__(self, bonus: float) -> None:
        self.env = gymnasium.make(TASK, max_steps=MOST_STEPS, disable_env_checker=True).unwrapped
        self.env.reset(seed=0)
        self.bonus, self.solved = bonus, False

    def step(self, action: Sequence[int]) -> tuple[float, bool]:
        before = (*self.env.agent_pos, self.env.agent_dir)
        _, reward, ended, truncated, _ = self.env.step(action[0])
        self.solved, moved = reward > 0, before != (*self.env.agent_pos, self.env.agent_dir)
        return float(GOAL * self.solved + self.bonus * moved), ended or truncated

    def view(self) -> View:
        """Show the whole room from above. The agent's colour gives its direction."""
        cells = self.env.grid.encode()
        cells[tuple(self.env.agent_pos)] = OBJECT_TO_IDX["agent"], self.env.agent_dir + 1, 2
        image = (cells * BRIGHTNESS).repeat(CELL, 0).repeat(CELL, 1)
        frame = np.pad(image, ((0, MARGIN), (0, MARGIN), (0, 0)))
        return View(frame, shown=(), progress=int(self.solved))


class Rooms(SimpleWorld):
    name, concepts = "minigrid", ("goal",)
    actions = {"action": ("left", "right", "forward", "pick up", "drop", "toggle", "done")}  # noqa: RUF012

    def __init__(self, bonus: float) -> None:
        self.bonus = bonus

    def new_episode(self, layout: int) -> Room:
        return Room(self.bonus)


def solved(kind: str, bonus: float, seed: int, steps: int) -> float:
    """Return the share of episodes that the agent solves in the last tenth of its training."""
    config = merged(read_yaml(ROOT / "config.yaml"), CHANGES)
    names = ["network", "ppo", *(["curiosity", "both_rewards"] if "curious" in kind else [])]
    sections = {name: config[name] for name in names} | {"sparsity": DENSE.model_dump()}
    world = WorldChoice(factory="minigrid_control:Rooms", settings={"bonus": bonus})
    objective = f"fastmapping.encoders.objectives.{kind.replace('-', '_')}"
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "weights"), None, (curve := Path(folder, "curve"))
        train_network(objective, kind, seed, sections, world, *files, steps=steps)
        last = pd.read_csv(curve).query("steps > 0.9 * @steps")
    return (last.top_floor * last.episodes).sum() / last.episodes.sum()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5, 15))
    given = parser.parse_args()
    torch.set_num_threads(1)
    for title, agent in AGENTS.items():
        shares = ", ".join(f"{solved(*agent, seed, given.steps):.0%}" for seed in given.seeds)
        print(f"{title}: it solves {shares} of its last episodes.", flush=True)
