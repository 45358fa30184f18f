"""One learner beside people, outside the workflow."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.downloads import Unavailable
from fastmapping._io.outputs import Outputs
from fastmapping._io.writers import write_table
from fastmapping.instructions.battery import score_people, simulations
from fastmapping.instructions.intervals import Measure
from fastmapping.instructions.learners.biased import Biased
from fastmapping.instructions.learners.protocol import Invalid, load_learner
from fastmapping.instructions.likelihood import no_nats
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import INVALID, Response, write_responses
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.instructions.gather import as_table, likelihood_measures
from fastmapping.papers.instructions.people import read_people

FOLDS = 10


def compare_with_people(learner: str, participants: int, seed: int, out: Path | None) -> None:
    """Prints a table, in which shares are fractions and likelihoods are in nats.

    If the learner raises, or Ctrl-C is pressed, it first reports the participants who finished.
    """
    files = [out / "responses.csv", out / "measures.csv"] if out else []
    outputs = Outputs("instructions battery", files)
    model, rng = load_learner(learner), np.random.default_rng(seed)
    people, notes = _people()
    if isinstance(model, Biased):
        notes.append("The parameters that come with `biased` were fitted to these same people.")
    finished: list[list[Response]] = []
    faults: list[Invalid] = []
    nats = no_nats()
    try:
        for given in simulations(model, participants, rng, learner, faults):
            finished.append(given)  # one at a time, so that an error loses none of them
        nats = score_people(model, people, FOLDS, rng)
    finally:
        if finished:
            responses = [each for given in finished for each in given]
            if files:
                with outputs.writing(files[0]) as path:
                    write_responses(path, responses)
            measures = _measures(learner, responses, nats, people)
            if files:
                with outputs.writing(files[1]) as path:
                    write_table(path, measures)
            count = f"{len(finished):,} of {participants:,} simulated participants finished."
            print(_wide(measures), count, _invalid_answers(responses, faults), *notes, sep="\n")


def _people() -> tuple[list[Response], list[str]]:
    try:
        return read_people(PEOPLE_DATA.fetch()), ["People are from the authors' data."]
    except Unavailable as reason:
        return [], [f"People and likelihoods are left out: {reason}."]


def _measures(
    learner: str, responses: list[Response], nats: pd.DataFrame, people: list[Response]
) -> pd.DataFrame:
    tables = [measure_responses(responses).assign(who=learner)]
    tables += [as_table(likelihood_measures(nats.assign(who=learner)))]
    tables += [measure_responses(people).assign(who="people")] if people else []
    return pd.concat(table for table in tables if len(table))[["who", *Measure._fields]]


def _wide(measures: pd.DataFrame) -> str:
    wide = measures.pivot_table("value", "measure", "who", sort=False).rename_axis(columns=None)
    return wide.sort_index().to_string(float_format="%.3f", na_rep="-")


def _invalid_answers(responses: list[Response], faults: list[Invalid]) -> str:
    if not (count := sum(response.symbols == INVALID for response in responses)):
        return "Every answer was valid."
    return (
        f"{count:,} of {len(responses):,} answers ({count / len(responses):.1%}) were invalid, and "
        f"count as wrong. In the first, {faults[0].reason}."
    )
