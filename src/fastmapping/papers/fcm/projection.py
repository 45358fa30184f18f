"""t-SNE of a code, with a measure of how distinctly it shows actions and the first concept."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score

from fastmapping._io.writers import write_table
from fastmapping.concepts.resampling import measure
from fastmapping.concepts.settings import ProjectionSettings

NEIGHBOURS, COMMON_ACTIONS = 15, 5

Branches = dict[str, list[str]]  # the names of the choices in each branch of an action


def project_code(
    encoder: str,
    seed: int,
    encodings: Path,
    labels: Path,
    sampled: str,
    concepts: list[str],
    actions: Branches,
    projection: ProjectionSettings,
    resamples: int,
    resampling_seed: int,
    points: Path,
    measures: Path,
) -> None:
    """Write each frame's point, and the distinctness of whatever `labels` has columns for.

    Distinctness is the AUC with which a frame's nearest neighbours in the plane predict its label.
    """
    code, table = np.load(encodings), pd.read_csv(labels)
    rows = np.random.default_rng(resampling_seed).permutation(len(code))[: projection.frames]
    table = table.iloc[rows].reset_index(drop=True)
    # A random start, since the default one divides by the code's spread, which may be zero.
    tsne = TSNE(perplexity=projection.perplexity, init="random", random_state=resampling_seed)
    places = tsne.fit_transform(code[rows])
    drawn = pd.DataFrame(places, columns=["x", "y"]).join(table.filter(concepts))

    marks = {c.replace("_", " "): [table[c].to_numpy(bool)] for c in concepts[:1] if c in table}
    if actions:
        drawn["action"] = [_action_name(row, actions) for row in table[list(actions)].to_numpy()]
        common = drawn["action"].value_counts().index[:COMMON_ACTIONS]
        marks["actions"] = [(drawn["action"] == action).to_numpy() for action in common]
    groups = table[sampled].to_numpy()
    neighbours = _neighbours_in_other_groups(places, groups)
    tables = []
    for name, kinds in marks.items():

        def distinctness(rows: np.ndarray, kinds: list[np.ndarray] = kinds) -> float:
            return float(np.mean([_auc(k[neighbours[rows]].mean(axis=1), k[rows]) for k in kinds]))

        found = measure(f"distinctness of {name}", distinctness, groups, resamples, resampling_seed)
        tables.append(found.assign(encoder=encoder, seed=seed))
    write_table(points, drawn)
    write_table(measures, pd.concat(tables))


def _auc(scores: np.ndarray, present: np.ndarray) -> float:
    """It counts as chance when all the frames have the label, or none."""
    return roc_auc_score(present, scores) if 0 < present.sum() < len(present) else 0.5


def _neighbours_in_other_groups(places: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Frames of one episode look alike whatever the code, so they don't vote for each other."""
    neighbours = np.empty((len(places), NEIGHBOURS), int)
    for rows in np.array_split(np.arange(len(places)), len(places) // 500 + 1):
        distances = np.where(groups[rows, None] == groups, np.inf, cdist(places[rows], places))
        neighbours[rows] = np.argpartition(distances, NEIGHBOURS)[:, :NEIGHBOURS]
    return neighbours


def _action_name(action: np.ndarray, branches: Branches) -> str:
    parts = (names[choice] for names, choice in zip(branches.values(), action, strict=True))
    return ", ".join(filter(None, parts)) or "stand still"
