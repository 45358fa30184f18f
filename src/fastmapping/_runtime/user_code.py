"""Finds a user's own learner, model or function by name, and says where it fails."""

import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastmapping._runtime.installed import users_folders
from fastmapping.errors import InputError

# Where the code of this package, of Python and of installed libraries lies.
NOT_THEIRS = (str(Path(__file__).parents[1]), "<", *map(sysconfig.get_path, ("stdlib", "purelib")))


def find(name: str) -> Any:
    """Import and return what `module:name` names. The working folder is searched too."""
    module, _, attribute = standard_name(name).partition(":")
    if not (module and attribute):
        raise InputError(f"expected module:name, such as my_file:build, not {name!r}")
    search_working_folder(module)
    loaded = importlib.import_module(module)
    if (found := getattr(loaded, attribute, None)) is None:
        raise InputError(f"there is no {attribute} in {loaded}")
    return found


def search_working_folder(module: str) -> None:
    """Let a user's module, and the modules that it imports, be found in the working folder."""
    if not module.startswith("fastmapping."):
        sys.path[:0] = users_folders()


def standard_name(name: str) -> str:
    """`module:name` as it is written with no `.py`."""
    return name.replace(".py:", ":")


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn a failure in a user's code into a message that says where it happened."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [each for each in frames if not each.filename.startswith(NOT_THEIRS)]
        place = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
        raise InputError(f"{what}: {type(error).__name__}: {error}{place}") from error
