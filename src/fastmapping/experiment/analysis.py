"""Applies the paper's analyses to the export of a lab's own participants."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping.errors import InputError
from fastmapping.experiment.exclusions import (
    BY_THE_LAB,
    REASONS,
    SIMULATED,
    SITTING,
    STUDY_PHASE,
    UNFINISHED,
    exclusions,
    is_marked,
)
from fastmapping.experiment.plan import Experiment, draw_plan
from fastmapping.experiment.reading import read_export
from fastmapping.experiment.settings import OWN, OWN_SIMULATED
from fastmapping.experiment.wording import SURVEY
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.designs.files import as_yaml
from fastmapping.instructions.grammar import words_of
from fastmapping.instructions.intervals import Measure
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.participants import mean_over_participants, mixed_model
from fastmapping.instructions.responses import Response
from fastmapping.instructions.tallies import tally_responses


def measure_participants(
    export: Path, measures: Path, shown: Path, counts: Path, stimuli: Path
) -> None:
    """Analyse an export, and write the files that the report needs.

    The tables may be shared, so they hold no pseudonym and nothing that anyone typed.

    Args:
        export: The file that `fastmapping experiment export` wrote.
        measures: Where to write each measure with its interval.
        shown: Where to write the responses that Figure 3 shows.
        counts: Where to write how many participants started, were excluded and were kept.
        stimuli: Where to write the stimuli of Experiment 1, as a stimuli file.
    """
    entries = judged(read_export(export))
    design = _common_design(entries, export)
    _check_whole(entries, design, export)
    responses = [
        Response(row.task, row.participant, words_of(row.instruction), words_of(row.response))
        for row in entries.query("phase == 'test' and excluded == ''").itertuples()
    ]
    if not responses:
        reasons = ", ".join(sorted(set(entries.excluded) - {""}))
        warnings.warn(f"every response in {export} is excluded: {reasons}", stacklevel=1)
    more = [*mean_over_participants(responses, design), *mixed_model(responses)]
    tables = [measure_responses(responses, design), pd.DataFrame(more, columns=Measure._fields)]
    who = OWN if (entries.simulated == "no").any() else OWN_SIMULATED
    write_table(measures, pd.concat(list(filter(len, tables)) or tables).assign(who=who))
    write_text(stimuli, as_yaml(design))
    write_table(shown, tally_responses(responses))
    write_table(
        counts,
        pd.DataFrame(_counts(entries), columns=["experiment", "what", "number"]).assign(who=who),
    )


def judged(entries: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with `excluded` worked out again from the exclusion rules.

    A reason that the rules would not give was written by the lab. It excludes all rows of that
    participant in that experiment.
    """
    return entries.assign(excluded=exclusions(entries).mask(is_marked(entries), BY_THE_LAB))


def _common_design(entries: pd.DataFrame, export: Path) -> Design:
    """Return the design of Experiment 1, or refuse an export that would pool different items."""
    rows = entries[(entries.experiment == 1) & ~entries.excluded.isin([BY_THE_LAB, SIMULATED])]
    designs: dict[str, Design] = dict(zip(rows.participant, rows.design, strict=True))
    first, design = next(iter(designs.items()), ("", PAPER))
    for participant, other in designs.items():
        same_items = (design.curriculum, design.answers) == (other.curriculum, other.answers)
        if not (same_items or (design.likeness and other.likeness)):
            raise InputError(
                f"{export}: {first} and {participant} had different items in Experiment 1, so "
                "analyse their studies apart"
            )
    return design


def _check_whole(entries: pd.DataFrame, design: Design, export: Path) -> None:
    """Refuse an export in which a participant lacks some rows.

    A spreadsheet's filter can drop rows, and that would silently change who is excluded.
    """
    whole = {n: draw_plan(n, np.random.default_rng(0), design).blocks for n in get_args(Experiment)}
    for (experiment, participant), rows in entries.groupby(SITTING):
        if rows.excluded.isin([BY_THE_LAB, SIMULATED]).any():
            continue
        blocks, lacks = whole[experiment], []
        catches = [words in dict(block.study) for block in blocks for words in block.asked]
        for phase, number, name in (
            ("test", catches.count(False), "test items"),
            ("catch", catches.count(True), "catch trials"),
            ("survey", len(SURVEY), "survey questions"),
        ):
            given = rows[rows.phase == phase]
            if not len(given) == len(given.drop_duplicates(["task", "instruction"])) == number:
                lacks.append(f"one row for each of its {number} {name}")
        for block in (block for block in blocks if block.cycles):
            cycles = rows[(rows.phase == "study") & (rows.task == block.task)].attempt
            if set(cycles.value_counts()) != {len(block.cycles[0])}:
                lacks.append(f"whole study cycles of {block.task}")
        if rows.excluded.eq(UNFINISHED).any():
            lacks = [] if rows.phase.eq("consent").any() else ["its consent row"]
        if lacks:
            raise InputError(
                f"{export}: {participant} in Experiment {experiment} does not have {lacks[0]}. "
                "To leave someone out, write a reason in the column `excluded`."
            )


def _counts(entries: pd.DataFrame) -> Iterator[tuple[int, str, int]]:
    """Yield each experiment's counts of who started, who was excluded and who was kept."""
    for experiment, rows in entries.groupby("experiment"):
        yield experiment, "started", rows.participant.nunique()
        for reason in (BY_THE_LAB, *REASONS):
            if reason != STUDY_PHASE:
                yield experiment, reason, rows.participant[rows.excluded == reason].nunique()
        kept = rows[rows.excluded.isin(["", STUDY_PHASE])]
        yield experiment, "kept", kept.participant.nunique()
        aid = kept.query("phase == 'survey' and instruction == 'aid' and response == 'Yes'")
        yield experiment, "kept with an aid", len(aid)
        if experiment == 1:
            phases = kept[kept.phase == "test"].drop_duplicates(["participant", "task"])
            yield experiment, "test phases", len(phases)
            yield experiment, STUDY_PHASE, (phases.excluded == STUDY_PHASE).sum()
