"""A step: the library function that a job calls, with everything that decides its result."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fastmapping._runtime.fingerprint import module_file

KEY_LENGTH = 20


@dataclass(frozen=True)
class Step:
    """What one job computes. `fastmapping.papers.Run.step` makes these."""

    function: str  # `module:name`, where our own modules go without `fastmapping.`
    settings: dict[str, Any]  # its arguments other than files, as JSON values
    code: str  # the hash of the code that it runs
    depends: list[str] = field(default_factory=list)  # hashes of whatever else it depends on
    machine: dict[str, Any] = field(default_factory=dict)  # arguments that change no result
    launcher: str = ""  # a command that goes before Python's
    stored_as: str = ""  # if the result belongs in the store of trained networks, its title there

    @cached_property
    def key(self) -> str:
        """A hash that is the same for two steps if they give the same result."""
        content = json.dumps([self.settings, self.code, self.depends], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:KEY_LENGTH]


def full_name(function: str) -> str:
    """A step's function as Python would import it."""
    is_ours = module_file(f"fastmapping.{function.partition(':')[0]}")
    return f"fastmapping.{function}" if is_ours else function
