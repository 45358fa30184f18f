"""Joins the papers' settings into the workflow's configuration, and validates it.

config.yaml gives every value. The preset overrides it, and the user's own settings override both.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt, ValidationError, create_model, field_validator

from fastmapping._runtime.settings import Section, explain, flattened, merged, read_yaml
from fastmapping._runtime.store import USUAL_FOLDER
from fastmapping.errors import InputError
from fastmapping.papers import BUILT_IN, find_paper

EXPONENT = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)[eE][+-]?\d+")


class FigureSettings(Section):
    dpi: int = Field(ge=50, le=600)
    font_size: float = Field(ge=5, le=16)


class Config(Section):
    """The settings that belong to no paper. `resolve` adds the papers' own."""

    preset: str
    output: str = Field(pattern=r"^[^{}]+$")  # Snakemake would read braces as wildcards
    store: str = Field(default=USUAL_FOLDER, pattern=r"^[^{}]+$")
    papers: list[str] = Field(min_length=1)
    # Only dvc.yaml reads this, so it is left out of the settings that a run saves.
    cores: PositiveInt | Literal["all"] = Field(default="all", exclude=True)
    figures: FigureSettings

    @field_validator("output", "store")
    @classmethod
    def _from_the_home_folder(cls, folder: str) -> str:
        """A shell leaves the ~ in `output=~/runs` as it is, and so does YAML."""
        return str(Path(folder).expanduser()) if folder.startswith("~") else folder

    @field_validator("papers")
    @classmethod
    def _ours_first(cls, papers: list[str]) -> list[str]:
        return [name for name in dict.fromkeys([*BUILT_IN, *papers]) if name in papers]


def resolve(base: Mapping[str, Any], overrides: Mapping[str, Any], presets: Path) -> Config:
    """The validated settings. `presets` is the folder that holds a YAML file for each."""
    name = overrides.get("preset", base.get("preset"))
    known = sorted(path.stem for path in presets.glob("*.yaml"))
    if name not in known:
        raise InputError(f"preset must be one of {', '.join(known)}, not {name!r}")
    given = _as_meant(merged(base, read_yaml(presets / f"{name}.yaml"), overrides))
    joined = _joined_class(given)
    try:
        return joined.model_validate(given)
    except ValidationError as error:
        raise InputError(f"invalid configuration:\n{explain(error, joined)}") from None


def own_settings(file: Path, defaults: Path) -> dict[str, Any]:
    """The settings in the working folder's own config.yaml, when that is not the project's.

    In a whole copy of the project's file, only the changed values count. The others would
    otherwise override every preset.
    """
    if not file.is_file() or file.samefile(defaults):
        return {}
    own, usual = read_yaml(file), read_yaml(defaults)
    return _changes(own, usual) if flattened(own).keys() >= flattened(usual).keys() else own


def _changes(own: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    changes = {}
    for key, value in own.items():
        if key not in usual or value != usual[key]:
            are_sections = isinstance(value, dict) and isinstance(usual.get(key), dict)
            changes[key] = _changes(value, usual[key]) if are_sections else value
    return changes


def _joined_class(given: Mapping[str, Any]) -> type[Config]:
    """`Config` with the keys of our papers, and of any other paper that `given` names."""
    chosen = given.get("papers")
    names = dict.fromkeys([*BUILT_IN, *map(str, chosen if isinstance(chosen, list) else [])])
    bases: list[Any] = [Config]
    for name in names:
        section = find_paper(name).settings_class(given)
        taken = {key for base in bases for key in base.model_fields}
        if clashes := taken & section.model_fields.keys():
            raise InputError(f"the key {min(clashes)} of {name} belongs to another section already")
        bases += [section] if section.model_fields else []
    return create_model("Config", __base__=tuple(reversed(bases)))


def _as_meant(value: Any) -> Any:
    """Snakemake's --config hands nested values over as text, and YAML takes 1e6 for text too."""
    if isinstance(value, dict):
        return {key: _as_meant(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(_as_meant, value)]
    if isinstance(value, str) and EXPONENT.fullmatch(value):
        return float(value)
    return None if value == "null" else value
