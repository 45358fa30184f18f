"""Reads a test set's `cases.csv`, which lists the frames that test each concept."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.concepts.trials import Cases


def read_cases(path: Path) -> list[Cases]:
    """Return each concept's positive and negative frames, in the order of the file."""
    return [
        Cases(str(concept), *(rows.frame[rows.present == side].to_numpy() for side in (1, 0)))
        for concept, rows in pd.read_csv(path).groupby("concept", sort=False)
    ]


def cases_beside(labels: Path, positives: dict[str, np.ndarray]) -> list[Cases]:
    """Return the cases in the folder of `labels`, if that file belongs to a run's test set.

    `positives` holds the rows that `labels` marks for each concept. The result is empty if there
    is no readable `cases.csv`, or if it disagrees with those rows.
    """
    path = labels.with_name("cases.csv")
    try:
        cases = read_cases(path) if labels.name == "labels.csv" else []
    except (OSError, ValueError, KeyError, AttributeError):  # It is missing, or is a user's own.
        return []
    agree = all(np.isin(each.positives, positives.get(each.concept, [])).all() for each in cases)
    return cases if agree else []
