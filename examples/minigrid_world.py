"""MiniGrid as a world: go to the red ball, in a room with keys, balls and boxes of any colour."""

import gymnasium
from minigrid.wrappers import RGBImgPartialObsWrapper

from fastmapping.gym_world import GymWorld

CONCEPTS = ("key", "ball", "box")


def make():
    env = gymnasium.make("BabyAI-GoToRedBall-v0", agent_view_size=5)
    return RGBImgPartialObsWrapper(env, tile_size=16)


def in_view(env):
    grid, is_seen = env.unwrapped.gen_obs_grid()
    things = (grid.get(x, y) for x, y in zip(*is_seen.nonzero(), strict=True))
    return {thing.type for thing in things if thing} & set(CONCEPTS)


def world():
    return GymWorld(
        "minigrid",
        make,
        CONCEPTS,
        label=in_view,
        vector={"carrying": lambda env: env.unwrapped.carrying is not None},
        actions=("left", "right", "forward", "pick up", "drop", "toggle", "done"),
    )
