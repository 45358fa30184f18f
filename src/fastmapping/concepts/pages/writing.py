"""Writes the two pages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.templates import environment_for
from fastmapping.concepts.encodings import Encodings
from fastmapping.concepts.inputs import Inputs
from fastmapping.concepts.pages.tiles import MOST_PICTURED, Gallery, Group, groups_of, tile
from fastmapping.concepts.scoreboard import Design, Panel, Scorer
from fastmapping.concepts.settings import Readout

MOST_BARS = 12  # settings under each concept. The tables have them all


def write_comparison(
    path: Path,
    inputs: Inputs,
    codes: Sequence[Encodings],
    readout: Readout,
    panels: Sequence[Panel],
    design: Design,
    tables: tuple[pd.DataFrame, pd.DataFrame],
    pictures: int,
) -> None:
    """Show every setting's scores, and the first trial of `readout` on the code that suits it."""
    by_concept, means = tables
    is_first = (means.method == readout.method) & (means.shots == means.shots[0])
    best = means.loc[means.accuracy[is_first].idxmax()]
    scorer, galleries = Scorer(codes[best.code].values, readout, design), []
    for panel in panels[:MOST_PICTURED]:
        trial = next(scorer.trials(panel, best.shots))
        shows = np.isin(panel.rows, panel.positives)
        examples = [tile(inputs, row) for row in trial.examples[:pictures]]
        groups = groups_of(inputs, panel.rows, trial.evidence, trial.cut, shows, pictures)
        taught = Group("Examples", len(trial.examples), examples)
        detected = (trial.evidence > trial.cut).sum()
        galleries.append(Gallery(panel.concept, trial.cut, detected, [taught, *groups]))
    ranked = means.sort_values("accuracy", ascending=False, kind="stable")
    cells = by_concept.assign(setting=by_concept.index // len(panels))
    shown = {best.name, *ranked.index[: MOST_BARS - 1]}
    cells = cells[cells.setting.isin(shown)].sort_values("accuracy", ascending=False, kind="stable")
    _write(
        path,
        "compare.html.j2",
        inputs=inputs,
        design=design,
        concepts=len(panels),
        means=ranked.to_dict("records"),
        best=best.to_dict(),
        cells={name: its.to_dict("records") for name, its in cells.groupby("concept")},
        galleries=galleries,
    )


def write_galleries(
    path: Path, inputs: Inputs, origin: dict[str, str], readout: Readout, galleries: list[Gallery]
) -> None:
    _write(path, "show.html.j2", inputs=inputs, origin=origin, readout=readout, galleries=galleries)


def _write(path: Path, template: str, **values: Any) -> None:
    environment = environment_for(Path(__file__).with_name("templates"))
    write_text(path, environment.get_template(template).render(values))
