"""Reads a Python module without running it: what each statement defines, uses and computes."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fastmapping.errors import InputError

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    """One statement at the top level of a module."""

    defines: list[str]  # none, if it is there only for its effect
    uses: list[str]  # full dotted names, such as `numpy.load`
    digest: str  # of what it computes; empty for an import


def read_statements(path: Path, module: str) -> list[Statement]:
    """The statements of the file at `path`, which is imported as `module`."""
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    nodes = list(_top_level(parse(path).body))
    own = {name: f"{module}.{name}" for node in nodes for name in _defined(node)}
    statements = []
    for node in nodes:
        imported = _imported(node, package)
        if isinstance(node, ast.Import | ast.ImportFrom):
            statements += [Statement([name], [target], "") for name, target in imported]
            own |= dict(imported)
        else:
            mentioned: set[str] = set()
            digest = hashlib.sha256(_spelt_out(node, mentioned).encode()).hexdigest()[:16]
            names = own | dict(imported)
            parts = (dotted.partition(".") for dotted in mentioned)
            uses = {names[first] + dot + rest for first, dot, rest in parts if first in names}
            # A user's function may import a module only for what importing it does.
            uses |= {target for _, target in imported if not target.startswith("fastmapping.")}
            statements.append(Statement(_defined(node), sorted(uses), digest))
    return statements


def run_only(path: Path, module: str, name: str) -> Any:
    """The value of `name` in a module, from only those statements that it depends on.

    This reads a declaration from a file without waiting for the libraries that the file imports.
    """
    nodes, wanted, chosen = parse(path).body, {name}, list[ast.stmt]()
    for node in reversed(nodes):
        if wanted & {*_defined(node), *(name for name, _ in _imported(node, "", deep=False))}:
            chosen.insert(0, node)
            wanted |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    scope = {"__name__": module, "__package__": module.rpartition(".")[0], "__file__": str(path)}
    exec(compile(ast.Module(chosen, []), path, "exec"), scope)
    if name not in scope:
        raise InputError(f"{path} defines no {name}")
    return scope[name]


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield from node.body
        elif not _is_only_said(node):
            yield node


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    is_assignment = isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
    return [each.id for each in names if is_assignment and isinstance(each.ctx, ast.Store)]


def _imported(statement: ast.stmt, package: str, deep: bool = True) -> list[tuple[str, str]]:
    """Each name that an import in the statement binds, with the full name that it stands for."""
    pairs = []
    for node in ast.walk(statement) if deep else [statement]:
        if isinstance(node, ast.Import):
            for each in node.names:
                top = each.name.partition(".")[0]
                pairs.append((each.asname, each.name) if each.asname else (top, top))
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            origin = ".".join(filter(None, [above, node.module]))
            pairs += [(each.asname or each.name, f"{origin}.{each.name}") for each in node.names]
    return pairs


def _spelt_out(node: Any, mentioned: set[str]) -> str:
    """The syntax tree as text, without what only informs people. Its names go to `mentioned`.

    `ast.dump` and `ast.unparse` differ between versions of Python. This leaves out the empty
    fields and empty pieces of f-strings in which the trees themselves differ.
    """
    if isinstance(node, list):
        kept = (each for each in node if not _is_only_said(each))
        return "".join(f"{_spelt_out(each, mentioned)};" for each in kept)
    if not isinstance(node, ast.AST):
        return ascii(node)
    if dotted := _dotted(node):
        mentioned.add(dotted)
        return dotted
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        return f"Raise({_spelt_out(node.exc.func, mentioned)})"
    if isinstance(node, ast.JoinedStr):
        pieces = [each for each in node.values if getattr(each, "value", None) != ""]
        return f"JoinedStr({_spelt_out(pieces, mentioned)})"
    fields = (
        f"{name}={_spelt_out(value, mentioned)}"
        for name, value in ast.iter_fields(node)
        if value is not None and value != [] and name != "kind"
    )
    return f"{type(node).__name__}({','.join(fields)})"


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return (owner := _dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_only_said(node: Any) -> bool:
    """Whether a statement is a docstring, a message or a report of progress."""
    if not isinstance(node, ast.Expr | ast.Assign):
        return False
    if isinstance(node.value, ast.Call):
        silent = ("print", "progress.update") if isinstance(node, ast.Expr) else ("Progress",)
        return _dotted(node.value.func) in silent
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
