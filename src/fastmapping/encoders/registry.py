"""Finds every objective: those in `objectives/`, and those that a user names."""

import pkgutil
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from fastmapping._runtime.fingerprint import module_file
from fastmapping._runtime.source import read_statements, run_only
from fastmapping._runtime.user_code import blaming, search_working_folder
from fastmapping.encoders import objectives
from fastmapping.encoders.objectives import Objective
from fastmapping.errors import InputError


class Registered(NamedTuple):
    module: str
    objective: Objective

    @property
    def acts(self) -> bool:
        return self.objective.learns_from == "acting"


def find_objectives(outside: Mapping[str, str]) -> dict[str, Registered]:
    """Every objective by its name, with the agents first. `outside` maps names to modules.

    Nothing here imports PyTorch, so that a run with nothing to do is quick.
    """
    modules = {
        module.name.replace("_", "-"): f"{objectives.__name__}.{module.name}"
        for module in pkgutil.iter_modules(objectives.__path__)
    }
    for name, module in outside.items():
        if name in modules or not re.fullmatch("[a-z]+(-[a-z]+)*", str(name)):
            raise InputError(
                f"objectives.{name}: a name has small letters and hyphens, and is not one of "
                f"{', '.join(modules)}"
            )
        modules[name] = str(module).removesuffix(".py")
    found = {name: Registered(module, _declared(name, module)) for name, module in modules.items()}
    return dict(sorted(found.items(), key=lambda item: not item[1].acts))


def _declared(name: str, module: str) -> Objective:
    if not re.fullmatch(r"\w+(\.\w+)*", module) or (path := module_file(module)) is None:
        raise InputError(
            f"objectives.{name}: there is no module {module}. For my_file.py in {Path.cwd()}, "
            "where the workflow runs, write my_file"
        )
    search_working_folder(module)
    with blaming(f"the objective {module} could not be loaded"):
        objective = run_only(path, module, "OBJECTIVE")
    if not isinstance(objective, Objective):
        raise InputError(f"OBJECTIVE in {path} must be an Objective: see docs/add-an-objective.md")
    if not any("train" in each.defines for each in read_statements(path, module)):
        raise InputError(f"{path} defines no train")
    return objective
