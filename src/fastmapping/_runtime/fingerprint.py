"""Hashes of the code that decides a result, by which the workflow notices an edit."""

import hashlib
import sys
from collections.abc import Iterator
from functools import cache, partial
from importlib.machinery import PathFinder
from pathlib import Path

from fastmapping._runtime import source
from fastmapping._runtime.installed import users_folders
from fastmapping._runtime.memo import Memo
from fastmapping._runtime.source import Statement, read_statements
from fastmapping.errors import InputError

PACKAGE = Path(__file__).parents[1]
# These carry a job out, but no result depends on how they do it.
MACHINERY = (
    "fastmapping._io.downloads.",
    "fastmapping._io.files.",
    "fastmapping._runtime.",
    "fastmapping.errors.",
    "fastmapping.tower.unity.player.",
)
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}

Parts = tuple[list[str], list[str]]  # the digests of some code, and the names that it uses


class Fingerprints:
    """Hashes code by reading it, so nothing is imported.

    In this package, a hash covers one definition and the definitions that it refers to. In a
    user's code, it covers the whole module or package and the user's modules that those import.
    Comments, docstrings, layout, messages and reports of progress never count.
    """

    def __init__(self, memo: Memo | None = None) -> None:
        self.memo = memo or Memo()
        self._topic = f"statements-{self.memo.sha256(Path(source.__file__))}"
        self._hash = cache(self._work_out_hash)
        self._our_parts = cache(self._find_our_parts)
        self._our_module = cache(self._read_our_module)
        self._users_parts = cache(self._find_users_parts)

    def of(self, *names: str, unused: tuple[str, ...] = ()) -> str:
        """One hash for all of `names`. Each is `module:name`, or a whole `module`.

        `unused` names modules that this code refers to but never calls, such as by a method.
        """
        return self._hash(names, unused)

    def of_kernels(self) -> str:
        """One hash for all the code that Numba compiles."""
        files = sorted(path for path in PACKAGE.rglob("*.py") if b"\n@njit" in path.read_bytes())
        return self.of(*(_module_name(path, PACKAGE.parent) for path in files))

    def _work_out_hash(self, names: tuple[str, ...], unused: tuple[str, ...]) -> str:
        waiting, seen, digests = [name.replace(":", ".") for name in names], set(), set()
        named = {name.partition(".")[0] for name in waiting}
        if missing := [name for name in waiting if not self._parts(name, named)[0]]:
            raise InputError(f"the code of {missing[0]} cannot be found")
        skipped = tuple(f"{module}." for module in unused)
        while waiting:
            if (name := waiting.pop()) not in seen and not name.startswith(skipped):
                seen.add(name)
                found, uses = self._parts(name, named)
                digests.update(found)
                waiting += uses
        return hashlib.sha256(repr(sorted(digests)).encode()).hexdigest()[:16]

    def _parts(self, name: str, named: set[str]) -> Parts:
        top = name.partition(".")[0]
        return self._our_parts(name) if _is_ours(name) else self._users_parts(top, top in named)

    def _find_our_parts(self, name: str) -> Parts:
        if f"{name}.".startswith(MACHINERY):
            return [], []
        module, inside = name, ""
        while (statements := self._our_module(module)) is None:
            module, _, inside = module.rpartition(".")
        if inside:
            chosen = [each for each in statements if inside in each.defines]
            statements = chosen and chosen + [each for each in statements if not each.defines]
        uses = [used for each in statements for used in each.uses]
        libraries = [used for used in uses if not _is_ours(used)]
        return [each.digest for each in statements] + libraries, [*filter(_is_ours, uses)]

    def _read_our_module(self, module: str) -> list[Statement] | None:
        return self._read(path, module) if (path := module_file(module)) else None

    def _find_users_parts(self, top: str, is_named: bool) -> Parts:
        """An installed library counts only if it is what the user named."""
        place = find_top_level(top)
        if place is None or (LIBRARY_FOLDERS & set(place.parts) and not is_named):
            return [], []
        digests, uses = [], []
        for path in _files_in(place):
            module = _module_name(path, place.parent)
            if path.suffix == ".py":
                statements = self._read(path, module)
                digests.append(f"{module} {[each.digest or each.uses for each in statements]}")
                uses += [name for each in statements for name in each.uses]
            else:
                digests.append(f"{module}{path.suffix} {self.memo.sha256(path)}")
        return digests, uses

    def _read(self, path: Path, module: str) -> list[Statement]:
        rows = self.memo.of(path, partial(read_statements, module=module), self._topic)
        return [Statement(*row) for row in rows]


def find_top_level(name: str) -> Path | None:
    """The file or folder of a top-level module or package. The working folder is searched first."""
    if name == PACKAGE.name:
        return PACKAGE
    if name in sys.stdlib_module_names:
        return None
    if (spec := PathFinder.find_spec(name, [*users_folders(), *sys.path])) is None:
        return None
    return Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))


def module_file(module: str) -> Path | None:
    """The source file of a module, found without importing it."""
    top, *inner = module.split(".")
    if (place := find_top_level(top)) is None:
        return None
    base = "/".join([str(place).removesuffix(".py"), *inner])
    return next(filter(Path.is_file, map(Path, (f"{base}/__init__.py", f"{base}.py"))), None)


def _files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    # A folder with no __init__.py may hold anything, so only its modules count.
    for path in sorted(place.rglob("*" if (place / "__init__.py").is_file() else "*.py")):
        parts = path.relative_to(place).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield path


def _module_name(path: Path, root: Path) -> str:
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _is_ours(name: str) -> bool:
    return name.partition(".")[0] == PACKAGE.name
