"""Finds layers by the names that a user gives, and lists the choices when one is wrong."""

import difflib
from fnmatch import fnmatchcase

from torch import nn

from fastmapping.errors import InputError

OUTPUT = "output"  # the model as a whole, unless one of its layers has this name
LISTED, NEAREST = 60, 3


def find_layer(model: nn.Module, name: str) -> nn.Module:
    """Return the layer with that name. If there is none, the error lists the model's layers."""
    if (layer := _layers(model).get(plain_name(name))) is None:
        raise InputError(f"the model has no layer {name!r}. {choices(model, name)}")
    return layer


def matching(model: nn.Module, pattern: str) -> list[str]:
    """Return the names that fit a pattern, in which `*` stands for any one part between dots."""
    layers, wanted = _layers(model), plain_name(pattern)
    if wanted in layers or wanted == OUTPUT:
        return [wanted if wanted in layers else ""]
    return [n for n in layers if n and fnmatchcase(n, wanted) and _depth(n) == _depth(wanted)]


def choices(model: nn.Module, wrong: str) -> str:
    """Return a sentence that lists the layers, or of a large model the outer and nearest ones."""
    names = [name for name in _layers(model) if name]
    if len(names) <= LISTED:
        return f"Its layers are: {', '.join(names) or 'none'}"
    depths = sorted(map(_depth, names))
    outer = [name for name in names if _depth(name) < depths[LISTED]] or names[:LISTED]
    nearest = difflib.get_close_matches(wrong, names, NEAREST, 0)
    return (
        f"Of its {len(names)} layers, the nearest names are: {', '.join(nearest)}. "
        f"The outer ones are: {', '.join(outer)}"
    )


def plain_name(layer: str) -> str:
    """Return a layer's name without the part that torch.compile adds."""
    return ".".join(part for part in layer.split(".") if part != "_orig_mod")


def _layers(model: nn.Module) -> dict[str, nn.Module]:
    """Containers such as a ModuleList never run, so they are not layers."""
    named = model.named_modules(remove_duplicate=False)
    return {
        plain_name(name): module
        for name, module in named
        if not name or type(module) not in (nn.ModuleList, nn.ModuleDict)
    }


def _depth(name: str) -> int:
    return name.count(".")
