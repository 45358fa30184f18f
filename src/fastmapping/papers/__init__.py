"""One folder for each paper, with its data, claims, figures, plan of jobs and part of the report.

A paper is a package with a module `plan`, whose class `Plan` derives from `Paper`. Every package
in this folder is one. A package elsewhere becomes one when the setting `papers` names it.
"""

import pkgutil

from fastmapping._runtime.fingerprint import module_file
from fastmapping._runtime.settings import Section
from fastmapping._runtime.user_code import blaming, find
from fastmapping.errors import InputError
from fastmapping.papers.needs import Needs
from fastmapping.papers.paper import Figure, Paper, Task
from fastmapping.papers.run import Run

__all__ = ["BUILT_IN", "Figure", "Needs", "Paper", "Run", "Section", "Task", "find_paper"]

BUILT_IN = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


def find_paper(name: str) -> type[Paper]:
    """The plan of the paper with that name."""
    module = f"{__name__}.{name}.plan" if name in BUILT_IN else f"{name}.plan"
    if not (str(name).isidentifier() and module_file(module)):
        raise InputError(
            f"papers: {name!r} is not one of {', '.join(BUILT_IN)}, or a package with a plan.py"
        )
    with blaming(f"the paper {name} could not be loaded"):
        return find(f"{module}:Plan")
