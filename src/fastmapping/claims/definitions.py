"""Reads a paper's claims from its YAML file. docs/add-a-claim.md describes the format."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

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
    """One statement, and how it is decided on one source."""

    id: str
    source: str
    statement: str
    figure: str  # the section of the report in which it stands
    kind: Literal["claim", "value", "own"] = "claim"  # the paper's, one of its numbers, or ours
    where: str = ""  # the place in the paper that makes it
    unit: str = ""
    paper: float | None = None  # the paper's value
    ours: Call | None = None  # the measure
    measured: str = ""  # the measure in words
    bounds: tuple[float, float] = (-1e9, 1e9)  # its possible values, to which the interval is cut
    rule: Rule | None = None
    needs: Call = Field(default_factory=dict)  # conditions without which the rule says nothing
    same_file: bool = False  # the paper's value was counted from the file that we read
    beside: tuple[str, Call] | None = None  # a sentence and its measure, added to the reason
    note: str = ""  # added to the reason
    uncheckable: str = ""  # why this source cannot check it; `ours` is then only shown
    portable: bool = True  # false if it is about things that a user's own world need not have
    cell: Cell | None = None

    @model_validator(mode="after")
    def _can_be_decided(self) -> Self:
        if self.uncheckable:
            return self
        if not (self.ours and self.rule):
            raise ValueError("a claim needs `ours` and `rule`")
        if self.rule.needs_papers_value and self.paper is None:
            raise ValueError("the rules `within` and `recount` need the paper's value, in `paper`")
        if self.rule.recount is not None and self.source != PUBLISHED:
            raise ValueError("only the authors' data can give a `recount`")
        return self

    def full_id(self, paper: str) -> str:
        """Its id in claims.csv."""
        return f"{paper}.{self.source}.{self.id}"


def load_claims(path: Path, renamed: Mapping[str, str] | None = None) -> list[Claim]:
    """The claims in a file, one for each of an entry's sources.

    `renamed` maps the file's names of sources to those of a run.
    """
    try:
        entries = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    claims: dict[tuple[str, str], Claim] = {}
    for entry in _expanded(entries or []):
        name, changes = entry.get("id"), entry.pop("in_source", {})
        for source in entry.pop("sources", [PUBLISHED]):
            named = {"source": (renamed or {}).get(source, source)}
            try:
                claim = Claim.model_validate(entry | changes.get(source, {}) | named)
            except ValidationError as error:
                raise InputError(f"{path}, claim {name}:\n{explain(error, Claim)}") from None
            if claims.setdefault((claim.id, source), claim) is not claim:
                raise InputError(f"{path} has two claims with the id {name}")
    # A source may be renamed to another that the entry lists too.
    return list({(each.id, each.source): each for each in claims.values()}.values())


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
            name = ".".join(filter(None, [entry["id"], row, heading]))
            sentence, measure = entry.get("beside") or ("", None)
            yield entry | {
                "id": name.replace(" ", "-").replace("_", "-"),
                "kind": "value",
                "statement": _filled(entry["statement"], place).replace("_", " "),
                "paper": paper,
                "ours": _filled(entry["ours"], place),
                "beside": measure and (sentence, _filled(measure, place)),
                "cell": {"table": table["title"], "row": row.replace("_", " "), "heading": heading},
            }


def _filled(template: Any, place: dict[str, Any]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(value, place) for key, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, place) for value in template]
    if template == "{column}":  # a number stays a number
        return place["column"]
    return template.format(**place) if isinstance(template, str) else template
