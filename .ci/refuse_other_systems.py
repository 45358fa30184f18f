"""Stops `pip install` on an unsupported system, before it downloads any dependency."""

import runpy
import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RefuseOtherSystems(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        systems = runpy.run_path(str(Path(self.root, "src/fastmapping/_runtime/systems.py")))
        if refusal := systems["refusal"]():
            sys.exit(f"error: {refusal}")
