"""Writes the part of the report that is about fast concept mapping."""

from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping._io.files import write_text
from fastmapping.papers.fcm.departures import REASONS, affects, find_departures
from fastmapping.papers.fcm.verdicts import fcm_claims, signal_of
from fastmapping.report.parts import Outline, filled_sections, with_verdicts
from fastmapping.report.templating import render


def write_fcm_part(
    outline: Outline,
    home: Path,
    config: dict[str, Any],
    paper_preset: dict[str, Any],
    world: str,
    verdicts: Path,
    part: Path,
    pictures: tuple[Path, ...] = (),
    concepts: Path | None = None,
    networks: Path | None = None,
) -> None:
    """`networks` is given when the report covers our own, and `concepts` when it has any data."""
    judged = with_verdicts(outline, fcm_claims(world), verdicts)
    departures = find_departures(config, paper_preset)
    sections = filled_sections(outline, judged, pictures)
    for section in sections:
        section["departures"] = {
            source: [each for each in departures if affects(each, source, section["name"])]
            for source in section["sources"]
        }
    by_seed = pd.DataFrame()
    if concepts:
        rows = ["source", "encoder", "seed"]
        by_seed = pd.read_csv(concepts).pivot_table("accuracy", rows, "concept", sort=False)
        by_seed = 100 * by_seed.assign(mean=by_seed.mean(axis=1))
    page = render(
        "part.html.j2",
        home,
        config=config,
        world=world,
        judged=judged,
        sections=sections,
        departures=departures,
        reasons=REASONS,
        signal_of=signal_of,
        networks=pd.read_csv(networks) if networks else None,
        by_seed=by_seed,
    )
    write_text(part, page)
