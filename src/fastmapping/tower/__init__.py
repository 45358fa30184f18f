"""The built-in tower. Importing this package registers it with Gymnasium, in two forms."""

import gymnasium

for _name, _settings in {"Tower-v0": {}, "TowerPixels-v0": {"pixels_only": True}}.items():
    gymnasium.register(
        f"fastmapping/{_name}",
        entry_point="fastmapping.tower.env:TowerEnv",
        vector_entry_point="fastmapping.tower.env:TowerVectorEnv",
        kwargs=_settings,
    )
