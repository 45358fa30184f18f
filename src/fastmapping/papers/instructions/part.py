"""Writes the part of the report that is about compositional instructions."""

from pathlib import Path
from typing import Any

import pandas as pd
from scipy.special import expit

from fastmapping.claims.measures import read_measures
from fastmapping.instructions.learners.biased import SLOPES
from fastmapping.papers.instructions.labels import given_to_each, label_of
from fastmapping.papers.instructions.participants import describe_participants
from fastmapping.papers.instructions.verdicts import instruction_claims
from fastmapping.report.departures import departures_in
from fastmapping.report.parts import Outline, fill_part, with_verdicts


def write_instruction_part(
    outline: Outline,
    home: Path,
    config: dict[str, Any],
    paper_preset: dict[str, Any],
    has_people: bool,
    verdicts: Path,
    part: Path,
    pictures: tuple[Path, ...],
    recorded: Path | None = None,
    measures: Path | None = None,
    parameters: Path | None = None,
    own_measures: Path | None = None,
    own_counts: Path | None = None,
    own_stimuli: Path | None = None,
) -> None:
    """`measures` and `parameters` are given for our models, and the last three with an export."""
    claims = instruction_claims()
    own = None
    if own_measures and own_counts and own_stimuli:
        own = describe_participants(own_measures, own_counts, own_stimuli, claims)
    fill_part(
        part,
        outline,
        home,
        with_verdicts(outline, claims, verdicts, recorded),
        pictures,
        config=config,
        departures=departures_in(["rnn"], config, paper_preset),
        has_people=has_people,
        has_models=bool(measures),
        label_of=label_of,
        own=own,
        learners=_learners(measures) if measures else [],
        **(_fits(measures, parameters) if has_people and measures and parameters else {}),
    )


def _learners(measures: Path) -> list[tuple[str, str, pd.Series]]:
    """Each one's name, what it was given, and its accuracy in Experiment 1."""
    table = read_measures(measures)
    given = given_to_each(table).items()
    return [(label_of(who), had, table.loc[who].loc["accuracy all"]) for who, had in given]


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
