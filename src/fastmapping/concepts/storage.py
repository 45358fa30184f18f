"""Saves and loads a fitted mapper as versioned JSON. docs/formats.md describes the layout."""

from dataclasses import asdict, fields
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError, model_validator

from fastmapping._io.files import write_text
from fastmapping._io.texts import read_text
from fastmapping._runtime.settings import Section
from fastmapping.concepts.fcm import Concept
from fastmapping.concepts.linear import Line
from fastmapping.concepts.settings import ON_ACTIVE_UNITS, USED_BY, Readout, checked_readout
from fastmapping.concepts.targets import PRESENCE, Predicts
from fastmapping.concepts.views import view_type
from fastmapping.errors import InputError

FORMAT, FORMAT_VERSION, MAX_MEGABYTES = "fastmapping concepts", 3, 2_000
Name = str | int | float | bool


class Header(BaseModel):
    """The part of the file that every version shares."""

    format: Literal["fastmapping concepts"]
    version: int = Field(ge=1)


class Patterns(Section):
    """A saved concept of FCM."""

    name: Name
    patterns: list[list[NonNegativeInt]]
    counts: list[Annotated[int, Field(ge=1, lt=2**32)]]
    support: float | None = Field(None, ge=0, le=1)
    mark: int = Field(0, ge=0, lt=2**32)
    cut: float | None = Field(None, ge=0, le=1)


class Weights(Section):
    """A saved concept of a linear read-out."""

    name: Name
    weights: list[float]
    bias: float


class ConceptFile(Header, Section):
    """The whole file, checked so that its parts fit each other."""

    readout: Readout
    random_state: int | None
    seed: NonNegativeInt
    units: int = Field(ge=1)
    unit_names: list[str] | None
    predicts: Predicts
    classes: list[Name]
    concepts: list[Patterns] | list[Weights]
    absence: Patterns | Weights | None = None
    view: dict[str, list[float] | list[list[float]]]
    origin: dict[str, str] = {}

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        shapes = {name: np.shape(values) for name, values in self.view.items()}
        if set(shapes) != {field.name for field in fields(view_type(self.readout))}:
            raise ValueError(f"its view is not that of {self.readout.method}")
        for name, shape in shapes.items():
            if shape[-1] != self.units or len(shape) != 1 + (name == "directions"):
                raise ValueError(f"its {name} do not fit its {self.units} units")
        answers = (1, 2) if self.predicts in PRESENCE else (len(self.concepts),) * 2
        if (len(self.concepts), len(self.classes)) != answers:
            raise ValueError("its concepts do not match its classes")
        if self.unit_names and len(self.unit_names) != self.units:
            raise ValueError(f"its unit_names do not fit its {self.units} units")
        for concept in [*self.concepts, *filter(None, [self.absence])]:
            if not self._fits(concept):
                raise ValueError(f"{concept.name!r} does not fit its method and units")
        return self

    def _fits(self, concept: Patterns | Weights) -> bool:
        features = self.units * (2 if self.readout.activity == "tails" else 1)
        if isinstance(concept, Weights):
            return self.readout.method != "fcm" and len(concept.weights) == features
        whole = all(len(p) == self.readout.order and max(p) < features for p in concept.patterns)
        return (
            self.readout.method == "fcm" and whole and len(concept.patterns) == len(concept.counts)
        )


def save_state(path: Path, state: dict[str, Any]) -> None:
    """Write `state`, the attributes of a fitted FastConceptMapper, to `path`."""
    names, seed = state.get("feature_names_in_"), state["random_state"]
    content = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "readout": state["readout_"].model_dump(),
        "random_state": int(seed) if isinstance(seed, int | np.integer) else None,
        "seed": state["seed_"],
        "units": state["n_features_in_"],
        "unit_names": None if names is None else names.tolist(),
        "predicts": state["predicts_"],
        "classes": [_plain(name) for name in state["classes_"]],
        "concepts": [
            {"name": _plain(name)} | _lists(each) for name, each in state["concepts_"].items()
        ],
        "absence": state["absence_"] and {"name": 0} | _lists(state["absence_"]),
        "view": _lists(state["view_"]),
        "origin": state["origin_"],
    }
    try:
        text = ConceptFile.model_validate(content).model_dump_json(exclude={"readout": {"shots"}})
    except ValidationError as error:
        raise InputError(f"these concepts cannot be saved: {_cause(error)}") from None
    write_text(path, text + "\n")


def load_state(path: Path) -> dict[str, Any]:
    """Read a file of concepts, and return the attributes of a fitted FastConceptMapper."""
    text = read_text(path, MAX_MEGABYTES)
    try:
        if (version := Header.model_validate_json(text).version) > FORMAT_VERSION:
            raise InputError(f"{path} has format {version}: upgrade fastmapping")
        saved = ConceptFile.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{path} is damaged, or not a file of concepts: {_cause(error)}") from None
    readout = saved.readout
    if version == 1 and readout.method in ON_ACTIVE_UNITS and readout.fixed_activity is None:
        readout = readout.model_copy(update={"activity": "paper"})  # Version 1 has no other rule.
    settings = readout.model_dump(exclude={"shots"})
    unused = [name for name, methods in USED_BY.items() if readout.method not in methods]
    settings |= dict.fromkeys(unused)
    readout = checked_readout(**settings)
    names = _distinct([concept.name for concept in saved.concepts])
    concepts = [_concept(each, readout.order) for each in saved.concepts]
    state = settings | {
        "random_state": saved.random_state,
        "seed_": saved.seed,
        "readout_": readout,
        "n_features_in_": saved.units,
        "predicts_": saved.predicts,
        "classes_": pd.Series(_distinct(saved.classes)).to_numpy(),
        "concepts_": dict(zip(names, concepts, strict=True)),
        "absence_": saved.absence and _concept(saved.absence, readout.order),
        "view_": view_type(readout)(**{k: np.array(v) for k, v in saved.view.items()}),
        "origin_": saved.origin,
        "pool_": None,
    }
    if saved.unit_names:
        state["feature_names_in_"] = np.array(saved.unit_names, object)
    return state


def _distinct(names: list[Name]) -> list[Name]:
    """Number the later of two equal names. Two spellings of one accent are read as equal."""
    taken: dict[Name, None] = {}
    for name in names:
        choices = chain([name], (f"{name} ({n})" for n in count(2)))
        taken[next(choice for choice in choices if choice not in taken)] = None
    return list(taken)


def _concept(saved: Patterns | Weights, order: int) -> Concept | Line:
    if isinstance(saved, Weights):
        return Line(np.array(saved.weights), saved.bias)
    patterns = np.array(saved.patterns, int).reshape(-1, order)
    return Concept(patterns, np.array(saved.counts, int), saved.support, saved.mark, saved.cut)


def _lists(record: Any) -> dict[str, Any]:
    return {name: np.asarray(value).tolist() for name, value in asdict(record).items()}


def _plain(name: Any) -> Any:
    return name.item() if isinstance(name, np.generic) else name


def _cause(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: " * bool(place) + problem["msg"].removeprefix("Value error, ")
