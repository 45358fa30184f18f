"""Writes the part of the report that is about fast concept mapping."""

from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping.claims.definitions import PUBLISHED
from fastmapping.papers.fcm.departures import REASONS, affects, find_departures
from fastmapping.papers.fcm.legend import progress_in
from fastmapping.papers.fcm.verdicts import fcm_claims
from fastmapping.report.parts import Outline, fill_part, with_verdicts


def write_fcm_part(
    outline: Outline,
    home: Path,
    config: dict[str, Any],
    paper_preset: dict[str, Any],
    world: str,
    verdicts: Path,
    part: Path,
    pictures: tuple[Path, ...] = (),
    recorded: Path | None = None,
    concepts: Path | None = None,
    networks: tuple[Path, ...] = (),
) -> None:
    """`networks` has a table for each source of ours. `concepts` is given if there is any data."""
    by_seed = pd.DataFrame()
    if concepts:
        rows = ["source", "encoder", "seed"]
        by_seed = pd.read_csv(concepts).pivot_table("accuracy", rows, "concept", sort=False)
        by_seed = 100 * by_seed.assign(mean=by_seed.mean(axis=1))
    ours = [source for source in outline.sources if source != PUBLISHED]
    departures = find_departures(config, paper_preset)
    fill_part(
        part,
        outline,
        home,
        with_verdicts(outline, fcm_claims(world), verdicts, recorded),
        pictures,
        config=config,
        paper_preset=paper_preset,
        world=world,
        progress=progress_in(world),
        departures=departures,
        departures_of=lambda source, figure: [d for d in departures if affects(d, source, figure)],
        reasons=REASONS,
        networks=dict(zip(ours, map(pd.read_csv, networks), strict=True)),
        by_seed=by_seed,
    )
