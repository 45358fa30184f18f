"""Hashes of library code, so that the workflow and checkpoints notice an edited module."""

import ast
import hashlib
from functools import cache
from pathlib import Path

SOURCE_ROOT = Path(__file__).parents[2]


@cache
def fingerprint(module: str) -> str:
    """A hash of a module and all of ours that it imports. Comments and layout don't count."""
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        path = _source_of(waiting.pop())
        if path is not None and path not in found:
            found.add(path)
            waiting += _read(path)[1]
    if not found:
        raise ModuleNotFoundError(module)
    return hashlib.sha256("".join(sorted(_read(path)[0] for path in found)).encode()).hexdigest()[
        :16
    ]


def kernel_fingerprint() -> str:
    """A hash of all the code that Numba compiles."""
    return fingerprint("fastmapping.tower.game") + fingerprint("fastmapping.concepts.kernels")


def _source_of(module: str) -> Path | None:
    if module.partition(".")[0] != "fastmapping":
        return None
    base = SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (base.with_suffix(".py"), base / "__init__.py") if p.is_file()), None)


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """The file's code without comments or docstrings, and every name that it imports."""
    tree = ast.parse(path.read_bytes())
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body[0] = ast.Pass()
    return ast.unparse(tree), imported
