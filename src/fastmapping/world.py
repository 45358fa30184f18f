"""What training, collecting and scoring need from a world."""

from typing import Any

from fastmapping._runtime.settings import Section


class WorldChoice(Section):
    """Names a world in a form that a job can be given."""

    factory: str  # `module:name` of a class or function that returns the world
    settings: dict[str, Any] = {}  # its keyword arguments
