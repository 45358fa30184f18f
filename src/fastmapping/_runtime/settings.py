"""Sections of config.yaml: their base class, how they are read and merged, and their errors."""

import copy
import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from fastmapping.errors import InputError

Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the first is ten times as fast


class Section(BaseModel):
    """Settings that refuse unknown keys, so that a misspelt one is never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def read_yaml(path: Path) -> dict[str, Any]:
    """The settings in a YAML file."""
    try:
        with path.open("rb") as file:
            content = yaml.load(file, Loader) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines")
    return content


def merged(base: Mapping[str, Any], *changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `base`, with each of `changes` applied in turn, section by section."""
    from snakemake.utils import update_config  # late, since most commands merge nothing

    result = copy.deepcopy(dict(base))
    for change in changes:
        update_config(result, copy.deepcopy(change))
    return result


def flattened(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each value under its dotted key, such as `ppo.gamma`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            flat |= {f"{key}.{inner}": each for inner, each in flattened(value).items()}
        else:
            flat[key] = value
    return flat


def explain(error: ValidationError, section: type[Section] = Section) -> str:
    """One line for each problem. For an unknown key, it suggests the nearest of `section`."""
    lines = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            close = difflib.get_close_matches(key, _keys(section), n=1, cutoff=0.75)
            message = "unknown key" + "".join(f"; did you mean {each}?" for each in close)
        elif problem["type"] not in ("missing", "value_error"):
            message += f", not {problem['input']!r}"
        lines.append(f"  {key}: {message}" if key else f"  {message}")
    return "\n".join(lines)


def _keys(section: type[Section]) -> list[str]:
    keys = list(section.model_fields)
    for name, field in section.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            keys += [f"{name}.{key}" for key in _keys(field.annotation)]
    return keys
