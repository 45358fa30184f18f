"""One learner beside people, outside the workflow."""

from pathlib import Path

import pandas as pd

from fastmapping.downloads import Unavailable
from fastmapping.files import write_table
from fastmapping.instructions.battery import examine
from fastmapping.instructions.gather import as_table, likelihood_measures
from fastmapping.instructions.learners.biased import Biased
from fastmapping.instructions.learners.protocol import load_learner
from fastmapping.instructions.measures import Measure, measure_responses
from fastmapping.instructions.people import PEOPLE_DATA, read_people
from fastmapping.instructions.responses import write_responses

FOLDS = 10


def compare_with_people(learner: str, participants: int, seed: int, out: Path | None) -> str:
    """A table for the terminal. Shares are fractions, and likelihoods are in nats."""
    model, notes = load_learner(learner), [f"{participants:,} simulated participants."]
    try:
        people = read_people(PEOPLE_DATA.fetch())
        notes.append("People are from the authors' data.")
    except Unavailable as reason:
        people = []
        notes.append(f"People and likelihoods are left out: {reason}.")
    if isinstance(model, Biased):
        notes.append("The parameters that come with `biased` were fitted to these same people.")
    responses, nats = examine(model, learner, participants, FOLDS, seed, people)
    tables = [measure_responses(responses).assign(who=learner)]
    tables += [as_table(likelihood_measures(nats.assign(who=learner)))]
    tables += [measure_responses(people).assign(who="people")] if people else []
    measures = pd.concat(table for table in tables if len(table))[["who", *Measure._fields]]
    if out:
        write_responses(out / "responses.csv", responses)
        write_table(out / "measures.csv", measures)
    wide = measures.pivot_table("value", "measure", "who", sort=False).rename_axis(columns=None)
    return "\n".join([wide.sort_index().to_string(float_format="%.3f", na_rep="-"), *notes])
