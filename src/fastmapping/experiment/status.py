"""Reports who has started and finished each experiment, and whom to pay."""

from collections.abc import Iterator
from typing import get_args

import pandas as pd

from fastmapping.experiment.export import roster_table
from fastmapping.experiment.plan import Experiment
from fastmapping.experiment.store import Store

LISTED = {"recruitment_id": "id", "experiment": "experiment", "code": "code"}
LISTED |= {"started": "started (UTC)", "last_answer": "last answer (UTC)"}


def status_lines(store: Store, trial: bool) -> Iterator[str]:
    """Yield the text that `fastmapping experiment status` prints.

    Everyone who finished is listed for payment, even if the analysis leaves them out.
    """
    yield store.terms().describe()
    yield f"Stimuli: {store.design().describe()}"
    yield from trial_notes(store, trial)
    roster = roster_table(store, trial).sort_values("experiment", kind="stable")
    finished, simulated = roster.finished == "yes", roster.simulated == "yes"
    to_pay = finished & ~simulated & (not trial)
    groups = {"started": finished | ~finished, "finished": finished}
    groups |= {"simulated": simulated, "to pay": to_pay}
    counts = [
        {"experiment": n}
        | {name: (is_in & (roster.experiment == n)).sum() for name, is_in in groups.items()}
        for n in get_args(Experiment)
    ]
    yield f"\n{pd.DataFrame(counts).to_string(index=False)}"
    for title, is_listed in {
        "Finished, to pay": to_pay,
        "Finished the trial run, not to pay": finished & ~simulated & trial,
        "Started, but not finished": ~finished & ~simulated,
        "Simulated and finished, not to pay": simulated & finished,
        "Simulated and not finished": simulated & ~finished,
    }.items():
        if is_listed.any():
            listed = roster.loc[is_listed, list(LISTED)].rename(columns=LISTED)
            yield f"\n{title}:\n{listed.to_string(index=False)}"


def summary(store: Store, trial: bool) -> str:
    """Say in one line how many participants started, finished and were simulated."""
    roster = roster_table(store, trial)
    finished, simulated = (roster.finished == "yes").sum(), (roster.simulated == "yes").sum()
    return f"{len(roster)} started, {finished} finished, {simulated} simulated"


def trial_notes(store: Store, trial: bool) -> Iterator[str]:
    """Yield a note if the trial run's enrolments are being shown, or are being left out."""
    if trial:
        yield "These are the enrolments of a trial run, and no participants of the study."
    elif count := len(roster_table(store, True)):
        yield f"Enrolments of the trial run are left out ({count}). --trial gives those alone."
