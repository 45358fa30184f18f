"""Decides which responses the analysis leaves out, by two rules of ours and then the paper's."""

import pandas as pd

SIMULATED, UNFINISHED = "simulated", "unfinished"
CATCH, STUDY_PHASE, AID = "catch trials", "study phase", "outside aid"
REASONS = (SIMULATED, UNFINISHED, CATCH, AID, STUDY_PHASE)
BY_THE_LAB = "marked in the file"
# In each experiment, missing this many catch trials excludes a participant.
CATCHES_MISSED = {1: 2, 2: 1}
SITTING = ["experiment", "participant"]


def exclusions(entries: pd.DataFrame) -> pd.Series:
    """Return each row's first reason to be left out, or "" if no reason applies."""

    def count(rows: pd.Series, *within: str) -> pd.Series:
        return rows.groupby([entries[key] for key in (*SITTING, *within)]).transform("sum")

    phase, wrong = entries.phase, entries.correct == "no"
    missed = count((phase == "catch") & wrong)
    used_aid = (phase == "survey") & (entries.instruction == "aid") & (entries.response == "Yes")
    in_clean_cycle = (phase == "study") & (
        count((phase == "study") & wrong, "task", "attempt") == 0
    )
    is_tested = (entries.experiment == 1) & (phase == "test")
    applies = {
        # If the export has no people, its simulated participants are analysed and labelled as
        # simulated.
        SIMULATED: (entries.simulated == "yes") & (entries.simulated == "no").any(),
        UNFINISHED: count(phase == "survey") == 0,
        CATCH: missed >= entries.experiment.map(CATCHES_MISSED),
        AID: (entries.experiment == 3) & (count(used_aid) > 0),
        STUDY_PHASE: is_tested & (count(in_clean_cycle, "task") == 0),
    }
    return pd.Series("", entries.index).case_when([(applies[r], r) for r in REASONS])


def is_mark(entries: pd.DataFrame) -> pd.Series:
    """Say for each row whether its `excluded` holds a reason that the lab wrote."""
    written = entries.excluded
    # Joining exports changes which rows are excluded as simulated, and so which of our reasons they
    # get. We therefore compare with the reason that a row would get otherwise.
    as_alone = exclusions(entries.assign(simulated="no"))
    is_simulated = (written == SIMULATED) & (entries.simulated == "yes")
    return (written != "") & (written != as_alone) & ~is_simulated


def is_marked(entries: pd.DataFrame) -> pd.Series:
    """Say for each row whether the lab marked any row of that participant in that experiment."""
    return is_mark(entries).groupby([entries[key] for key in SITTING]).transform("any")
