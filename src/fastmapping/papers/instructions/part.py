"""Writes the part of the report that is about compositional instructions."""

from pathlib import Path
from typing import Any

import pandas as pd
from scipy.special import expit

from fastmapping._io.files import write_text
from fastmapping.instructions.learners.biased import SLOPES
from fastmapping.papers.instructions.labels import label_of
from fastmapping.papers.instructions.participants import describe_participants
from fastmapping.papers.instructions.verdicts import instruction_claims
from fastmapping.report.departures import departures_in
from fastmapping.report.parts import Outline, filled_sections, with_verdicts
from fastmapping.report.templating import render


def write_instruction_part(
    outline: Outline,
    home: Path,
    config: dict[str, Any],
    paper_preset: dict[str, Any],
    has_people: bool,
    verdicts: Path,
    part: Path,
    pictures: tuple[Path, ...],
    measures: Path | None = None,
    parameters: Path | None = None,
    own_measures: Path | None = None,
    own_counts: Path | None = None,
) -> None:
    """The first two tables are given when it covers our models, and the last two with an export."""
    claims = instruction_claims()
    judged = with_verdicts(outline, claims, verdicts)
    own = own_measures and own_counts and describe_participants(own_measures, own_counts, claims)
    page = render(
        "part.html.j2",
        home,
        config=config,
        judged=judged,
        sections=filled_sections(outline, judged, pictures),
        departures=departures_in(["rnn"], config, paper_preset),
        has_people=has_people,
        has_models=bool(measures),
        label_of=label_of,
        own=own,
        **(_fits(measures, parameters) if has_people and measures and parameters else {}),
    )
    write_text(part, page)


def _fits(measures: Path, parameters: Path) -> dict[str, pd.DataFrame]:
    """Each learner's log-likelihoods, and the parameters of `biased` with their range."""
    table = pd.read_csv(measures)
    nats = table[table.measure.str.startswith("likelihood")].pivot_table("value", "who", "measure")
    fits = pd.read_csv(parameters, index_col="held_out")
    fits = fits.apply(lambda values: values if values.name in SLOPES else expit(values))
    ranges = {"everything": fits.loc["nothing"], "lowest": fits.min(), "highest": fits.max()}
    return {
        "likelihood": nats.sort_values("likelihood 1", ascending=False),
        "parameters": pd.DataFrame(ranges),
    }
