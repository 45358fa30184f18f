"""What every paper's part of the report is made from, and the part that a paper gets by default."""

import base64
import io
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from PIL import Image

from fastmapping._io.files import write_text
from fastmapping._runtime.settings import Section
from fastmapping.claims.definitions import Claim, load_claims
from fastmapping.report.templating import render


class Picture(NamedTuple):
    stem: str
    suffix: str
    source: str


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
    sources: list[str]
    sections: list[Topic]


class Judged(NamedTuple):
    claim: Claim
    rows: dict[str, dict[str, Any]]  # its rows of claims.csv, by source


def write_part(
    outline: Outline, home: Path, verdicts: Path, part: Path, pictures: tuple[Path, ...] = ()
) -> None:
    """Write the paper's figures, each with a table of its claims."""
    judged = with_verdicts(outline, load_claims(home / "claims.yaml"), verdicts)
    sections = filled_sections(outline, judged, pictures)
    write_text(part, render("part.html.j2", home, outline=outline, sections=sections))


def with_verdicts(outline: Outline, claims: list[Claim], verdicts: Path) -> list[Judged]:
    """The claims that concern the outline's sources, each with its verdicts."""
    rows = pd.read_csv(verdicts).set_index("id", drop=False).to_dict("index")
    return [
        Judged(claim, {source: rows[claim.full_id(outline.paper, source)] for source in sources})
        for claim in claims
        if (sources := [source for source in claim.sources if source in outline.sources])
    ]


def filled_sections(
    outline: Outline, judged: list[Judged], pictures: tuple[Path, ...]
) -> list[dict[str, Any]]:
    """The sections that have a picture or a claim, with their pictures embedded."""
    embedded, sections = {path.name: _embedded(path) for path in pictures}, []
    for topic in outline.sections:
        names = [f"{picture.stem}.{picture.suffix}" for picture in topic.pictures]
        sections.append(
            dict(topic)
            | {"pictures": {name: embedded[name] for name in names}}
            | {"sources": {picture.source for picture in topic.pictures}}
            | {"claims": [each for each in judged if each.claim.figure == topic.name]}
        )
    return [section for section in sections if section["pictures"] or section["claims"]]


def _embedded(picture: Path) -> str:
    """The picture as a data URL. WebP takes a third of the size of the PNG or GIF."""
    encoded = io.BytesIO()
    with Image.open(picture) as image:
        image.save(encoded, "WEBP", quality=60 if picture.suffix == ".gif" else 88, save_all=True)
    return "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()
