"""The built-in tower. Importing this package registers `fastmapping/Tower-v0` with Gymnasium."""

import gymnasium

gymnasium.register(
    "fastmapping/Tower-v0",
    entry_point="fastmapping.tower.env:TowerEnv",
    vector_entry_point="fastmapping.tower.env:TowerVectorEnv",
)
