"""Imports what only an optional extra installs, and names that extra if it is missing."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from fastmapping.errors import InputError


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        cause = f"{error.name} is missing" if error.name else error
        raise InputError(f"{cause}: pip install 'fastmapping[{name}]'") from error


def extra(module: str, name: str) -> ModuleType:
    """Import a module that comes with the optional extra of that name."""
    with needing_extra(name):
        return importlib.import_module(module)
