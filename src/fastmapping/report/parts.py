"""Writes one paper's part of the report, from its claims, verdicts, figures and templates."""

import json
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._runtime.settings import Section
from fastmapping.claims.definitions import Claim, load_claims
from fastmapping.claims.verdicts import FAILED, LEAST_SEEDS
from fastmapping.report.pictures import Picture, embedded
from fastmapping.report.recorded import standing_verdicts
from fastmapping.report.templating import render

PIECES = ("summary", "failures", "part", "seeds")  # the templates, in the order of the page

Row = dict[str, Any]  # of claims.csv


class Topic(Section):
    """One section of the page."""

    name: str
    title: str
    caption: str
    pictures: list[Picture]


class Outline(Section):
    """What a paper's part holds."""

    paper: str
    title: str
    featured: str
    sources: dict[str, str]  # with the name that the page gives each
    sections: list[Topic]


class Judged(NamedTuple):
    """A claim on one source, with its verdict."""

    claim: Claim
    row: Row
    recorded: Row | None  # its verdict in a longer run, if this one was too short to give any

    @property
    def lacks_seeds(self) -> bool:
        return self.row["verdict"] == "inconclusive" and self.row["seeds"] < LEAST_SEEDS


def write_part(
    outline: Outline,
    home: Path,
    verdicts: Path,
    part: Path,
    pictures: tuple[Path, ...] = (),
    recorded: Path | None = None,
) -> None:
    """The job of a paper whose templates need no further values."""
    judged = with_verdicts(outline, load_claims(home / "claims.yaml"), verdicts, recorded)
    fill_part(part, outline, home, judged, pictures)


def with_verdicts(
    outline: Outline, claims: list[Claim], verdicts: Path, recorded: Path | None
) -> list[Judged]:
    """The claims on the outline's sources. `recorded` is the folder of the recorded runs."""
    rows = _by_id(pd.read_csv(verdicts))
    longer = _by_id(standing_verdicts(recorded)) if recorded else {}
    judged = []
    for claim in (claim for claim in claims if claim.source in outline.sources):
        each = Judged(claim, row := rows[claim.full_id(outline.paper)], longer.get(row["id"]))
        is_left_out = row["verdict"] == "not run" and row["source"] != "published"
        judged.append(each if each.lacks_seeds or is_left_out else each._replace(recorded=None))
    return judged


def fill_part(
    part: Path,
    outline: Outline,
    home: Path,
    judged: list[Judged],
    pictures: tuple[Path, ...],
    **values: Any,
) -> None:
    """Write each of the PIECES as HTML, from the paper's own template or else the shared one."""
    files = {path.name: path for path in pictures}
    shown = {p.stem: embedded(p, files) for topic in outline.sections for p in topic.pictures}
    cards = [[*sources] for _, sources in groupby(judged, lambda each: each.claim.id)]
    sections = [
        dict(topic)
        | {"pictures": [shown[picture.stem] for picture in topic.pictures]}
        | {"cards": [card for card in cards if card[0].claim.figure == topic.name]}
        for topic in outline.sections
    ]
    values |= {
        "outline": outline,
        "judged": judged,
        "by_id": {(each.claim.source, each.claim.id): each for each in judged},
        "sections": [each for each in sections if each["pictures"] or each["cards"]],
        "featured": shown.get(outline.featured) or next(iter(shown.values()), None),
        "failed": FAILED,
    }
    pieces = {name: render(f"{name}.html.j2", home, **values) for name in PIECES}
    about = {"name": outline.paper, "title": outline.title, "sources": outline.sources}
    write_text(part, json.dumps(about | pieces))


def _by_id(verdicts: pd.DataFrame) -> dict[str, Row]:
    return {row["id"]: row for row in verdicts.to_dict("records")}
