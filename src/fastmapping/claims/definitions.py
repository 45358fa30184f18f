"""Reads a paper's claims from its YAML file. docs/add-a-claim.md describes the format."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from fastmapping._runtime.settings import Section, explain
from fastmapping.claims.rules import Rule
from fastmapping.errors import InputError

PUBLISHED = "published"  # the source that is the authors' own data

Call = dict[str, Any]  # {name: arguments}, which the paper's evidence understands


class Cell(Section):
    """The place of a claim that is one value in a table of the paper's values."""

    table: str
    row: str
    heading: str


class Claim(Section):
    """One statement, and how it is decided."""

    id: str
    statement: str
    figure: str  # the section of the report in which it stands
    unit: str = ""
    paper: float | None = None  # the paper's value
    sources: tuple[str, ...] = (PUBLISHED,)  # it gets a verdict on each
    own: bool = False  # ours and not the paper's, so that it holds or fails
    ours: Call | None = None  # the measure
    measured: str = ""  # the measure in words
    bounds: tuple[float, float] = (-1e9, 1e9)  # its possible values, to which the interval is cut
    rule: Rule | None = None
    rule_in: dict[str, Rule] = Field(default_factory=dict)  # in place of `rule`, by source
    needs: Call = Field(default_factory=dict)  # conditions without which the rule says nothing
    beside: tuple[str, Call] | None = None  # a sentence and its measure, added to the reason
    note: str = ""  # added to the reason
    unreleased: str = ""  # why the authors' data cannot check it
    nearest: Call | None = None  # the measure that is shown in that case
    cell: Cell | None = None

    @model_validator(mode="after")
    def _can_be_decided(self) -> Self:
        for source in self.sources:
            if source == PUBLISHED and self.unreleased:
                continue
            if not (self.ours and (rule := self.rule_for(source))):
                raise ValueError("a claim needs `ours` and `rule`")
            if rule.within is not None and self.paper is None:
                raise ValueError("the rule `within` needs the paper's value, in `paper`")
        return self

    def rule_for(self, source: str) -> Rule | None:
        return self.rule_in.get(source, self.rule)

    def full_id(self, paper: str, source: str) -> str:
        """Its id in claims.csv."""
        return f"{paper}.{source}.{self.id}"


def load_claims(path: Path, renamed: Mapping[str, str] | None = None) -> list[Claim]:
    """The claims in a file. `renamed` maps the file's names of sources to those of a run."""
    try:
        entries = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    claims: dict[str, Claim] = {}
    for fields in _expanded(entries or []):
        name = fields.get("id")
        try:
            claim = Claim.model_validate(_with_sources_renamed(fields, renamed or {}))
        except ValidationError as error:
            raise InputError(f"{path}, claim {name}:\n{explain(error, Claim)}") from None
        if claims.setdefault(claim.id, claim) is not claim:
            raise InputError(f"{path} has two claims with the id {name}")
    return list(claims.values())


def _expanded(entries: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    defaults: dict[str, Any] = {}
    for entry in entries:
        if "defaults" in entry:
            defaults = entry["defaults"]
        elif "cells" in entry:
            yield from _cells(defaults | entry)
        else:
            yield defaults | entry


def _cells(entry: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A claim for each value in a table, with its row and column put into the entry's texts."""
    table = entry.pop("cells")
    for row, values in table["rows"].items():
        for column, paper in zip(table["columns"], values, strict=True):
            heading = table.get("headings", {}).get(column, str(column).replace("_", " "))
            place = {"row": row, "column": column, "heading": heading}
            yield entry | {
                "id": ".".join(filter(None, [entry["id"], row, heading.replace(" ", "-")])),
                "statement": _filled(entry["statement"], place),
                "paper": paper,
                "ours": _filled(entry["ours"], place),
                "cell": {"table": table.get("title", ""), "row": row, "heading": heading},
            }


def _filled(template: Any, place: dict[str, Any]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(value, place) for key, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, place) for value in template]
    if template == "{column}":  # a number stays a number
        return place["column"]
    return template.format(**place) if isinstance(template, str) else template


def _with_sources_renamed(fields: dict[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    sources, rules = fields.get("sources", [PUBLISHED]), fields.get("rule_in", {})
    return fields | {
        "sources": [renamed.get(source, source) for source in sources],
        "rule_in": {renamed.get(source, source): rule for source, rule in rules.items()},
    }
