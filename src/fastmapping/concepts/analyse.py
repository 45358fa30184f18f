"""The workflow's read-out analyses of one encoder, from files to tables."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping.concepts.fcm import active_units, learn_concept
from fastmapping.concepts.scoring import SCORES, Code, score_fcm
from fastmapping.concepts.settings import ConceptSettings, Protocol
from fastmapping.concepts.sweeps import LabelledCode, run_sweeps
from fastmapping.concepts.trials import Cases, draw_trials


def read_cases(path: Path) -> list[Cases]:
    return [
        Cases(str(concept), *(rows.frame[rows.present == side].to_numpy() for side in (1, 0)))
        for concept, rows in pd.read_csv(path).groupby("concept", sort=False)
    ]


def cases_beside(labels: Path, positives: dict[str, np.ndarray]) -> list[Cases]:
    """The frames on which a run tests each concept, if `labels` is that run's test set."""
    path = labels.with_name("cases.csv")
    try:
        cases = read_cases(path) if labels.name == "labels.csv" else []
    except (OSError, ValueError, KeyError, AttributeError):  # no file, or a user's own
        return []
    agree = all(np.isin(each.positives, positives.get(each.concept, [])).all() for each in cases)
    return cases if agree else []


def sweep_encoder(
    name: str,
    encodings: Path,
    labels: Path,
    cases: Path,
    sampled: str,
    concepts: ConceptSettings,
    protocol: Protocol,
    full: bool,
    draws: Path,
    answers: Path | None = None,
) -> None:
    """`sampled` names the column of `labels` whose values were drawn independently."""
    said = (
        {c: column.to_numpy(bool) for c, column in pd.read_csv(answers).items()}
        if answers
        else None
    )
    data = LabelledCode(
        np.load(encodings), read_cases(cases), pd.read_csv(labels)[sampled].to_numpy(), said
    )
    write_table(draws, run_sweeps(data, concepts, protocol, name, full))


def trace_encoder(
    encodings: Path, cases: Path, concepts: ConceptSettings, protocol: Protocol, trace: Path
) -> None:
    """Accuracy and sparsity at each stage of training, from encodings [stage, frame, unit]."""
    rng, readout = np.random.default_rng(concepts.seed), ([concepts.pairs], [concepts.threshold])
    trials = {
        each.concept: draw_trials(each, concepts.shots, concepts.trials, protocol, rng)
        for each in read_cases(cases)
    }
    stages, rows = np.load(encodings), []
    for stage, active in enumerate(map(active_units, stages), start=1):
        code = Code(active)
        row = {"share_done": stage / len(stages), "active": active.sum(axis=1).mean()}
        for concept, drawn in trials.items():
            scores = score_fcm(code, drawn, 2, *readout, rng)
            row[concept] = scores[..., SCORES.index("accuracy")].mean()
        rows.append(row)
    write_table(trace, pd.DataFrame(rows))


def work_example(
    encodings: Path,
    labels: Path,
    cases: Path,
    shots: int,
    pairs: int,
    threshold: float,
    seed: int,
    example: Path,
) -> None:
    """Learn every concept once, and test two frames: one with the first concept and one without.

    All frames are drawn at random, so the example may well show a mistake.
    """
    active, rng = active_units(np.load(encodings)), np.random.default_rng(seed)
    concepts, truth = read_cases(cases), pd.read_csv(labels)
    taught = {each.concept: rng.choice(each.positives, shots, replace=False) for each in concepts}
    learnt = {name: learn_concept(active[frames], rng, pairs) for name, frames in taught.items()}
    first, seen = concepts[0], np.concatenate(list(taught.values()))
    tested = [rng.choice(np.setdiff1d(side, seen)) for side in (first.positives, first.negatives)]

    def describe(frame: int) -> dict[str, object]:
        return {
            "frame": int(frame),
            "shows": [name for name in learnt if truth[name][frame]],
            "active": np.flatnonzero(active[frame]).tolist(),
            "matches": learnt[first.concept].matches(active[[frame]])[0].tolist(),
            "evidence": {
                name: concept.evidence(active[[frame]])[0] for name, concept in learnt.items()
            },
        }

    content = {
        "concept": first.concept,
        "units": active.shape[1],
        "threshold": threshold,
        "pairs": learnt[first.concept].patterns.tolist(),
        "weights": learnt[first.concept].weights.tolist(),
        "examples": [describe(frame) for frame in taught[first.concept]],
        "tests": [describe(frame) for frame in tested],
    }
    write_text(example, json.dumps(content))
