"""t-SNE of a code, with a number for how distinctly it shows actions and the level door."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.manifold import TSNE

from fastmapping._io.writers import write_table
from fastmapping.concepts.resampling import measure
from fastmapping.concepts.settings import ProjectionSettings
from fastmapping.names import ACTION_BRANCHES, CONCEPTS

NEIGHBOURS, COMMON_ACTIONS = 15, 5


def project_code(
    encodings: Path,
    labels: Path,
    sampled: str,
    projection: ProjectionSettings,
    resamples: int,
    seed: int,
    points: Path,
    measures: Path,
) -> None:
    code, table = np.load(encodings), pd.read_csv(labels)
    rows = np.random.default_rng(seed).permutation(len(code))[: projection.frames]
    table = table.iloc[rows].reset_index(drop=True)
    # A random start, since the default one divides by the code's spread, which may be zero.
    tsne = TSNE(perplexity=projection.perplexity, init="random", random_state=seed)
    places = tsne.fit_transform(code[rows])
    drawn = pd.DataFrame(places, columns=["x", "y"]).join(table.filter(CONCEPTS))

    marks = {"level door": [table["level_door"].to_numpy(bool)]} if "level_door" in table else {}
    if set(ACTION_BRANCHES) <= set(table):
        drawn["action"] = [_action_name(row) for row in table[list(ACTION_BRANCHES)].to_numpy()]
        common = drawn["action"].value_counts().index[:COMMON_ACTIONS]
        marks["actions"] = [(drawn["action"] == action).to_numpy() for action in common]
    groups = table[sampled].to_numpy()
    neighbours = _neighbours_in_other_groups(places, groups)
    tables = []
    for name, kinds in marks.items():

        def distinctness(rows: np.ndarray, kinds: list[np.ndarray] = kinds) -> float:
            return float(np.mean([auc(k[neighbours[rows]].mean(axis=1), k[rows]) for k in kinds]))

        tables.append(measure(f"distinctness of {name}", distinctness, groups, resamples, seed))
    write_table(points, drawn)
    write_table(measures, pd.concat(tables))


def auc(scores: np.ndarray, present: np.ndarray) -> float:
    """The chance that a row with the label outscores one without; 0.5 when a side is empty."""
    positives, negatives = present.sum(), (~present).sum()
    if not positives or not negatives:
        return 0.5
    return (rankdata(scores)[present].mean() - (positives + 1) / 2) / negatives


def _neighbours_in_other_groups(places: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Frames of one episode look alike whatever the code, so they don't vote for each other."""
    neighbours = np.empty((len(places), NEIGHBOURS), int)
    for rows in np.array_split(np.arange(len(places)), len(places) // 500 + 1):
        distances = np.where(groups[rows, None] == groups, np.inf, cdist(places[rows], places))
        neighbours[rows] = np.argpartition(distances, NEIGHBOURS)[:, :NEIGHBOURS]
    return neighbours


def _action_name(action: np.ndarray) -> str:
    parts = (names[choice] for names, choice in zip(ACTION_BRANCHES.values(), action, strict=True))
    return ", ".join(filter(None, parts)) or "stand still"
