"""The workflow's jobs that read concepts from encodings. Each reads files and writes a file.

`encoder` and `seed` name the network. They only label the rows of a table. `sampled` names the
column of `labels` whose values were drawn independently, which is what the bootstrap resamples.
"""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping.concepts.cases import read_cases
from fastmapping.concepts.draws import LabelledCode
from fastmapping.concepts.fcm import active_units, learn_concept
from fastmapping.concepts.linear import NEED_NEGATIVES
from fastmapping.concepts.readers import Reader
from fastmapping.concepts.scoring import SCORES
from fastmapping.concepts.settings import PAPER_THRESHOLD, ConceptSettings, Protocol
from fastmapping.concepts.sweeps import run_sweeps, run_usual_readout
from fastmapping.concepts.trials import draw_trials
from fastmapping.concepts.tuning import run_tuning
from fastmapping.errors import InputError


def sweep_encoder(
    encoder: str,
    seed: int,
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
    """Write one encoder's mean scores for each concept, setting and draw to `draws`.

    Only the shots are swept unless `full` is set. `answers` holds a classifier's own answers,
    which are scored on the same trials as the read-outs.
    """
    groups = pd.read_csv(labels)[sampled].to_numpy()
    said = _read_answers(answers) if answers else None
    data = LabelledCode(np.load(encodings), read_cases(cases), groups, said)
    table = run_sweeps(data, concepts, protocol, f"{encoder} seed {seed}", full)
    if full:
        table = pd.concat([table, run_tuning(data, concepts)])
    write_table(draws, table.assign(encoder=encoder, seed=seed))


def score_concept(
    concept: str,
    encoders: list[str],
    seed: int,
    encodings: list[Path],
    labels: Path,
    cases: Path,
    sampled: str,
    concepts: ConceptSettings,
    protocol: Protocol,
    draws: Path,
    answers: Path,
    answers_of: str,
) -> None:
    """Write the usual read-out's scores for one concept and several encoders to `draws`.

    The rows equal those of `sweep_encoder` for the estimate and the bootstrap samples at the usual
    shots. The encoder `answers_of` also gets the estimate for its own `answers`.
    """
    tasks, groups = read_cases(cases), pd.read_csv(labels)[sampled].to_numpy()
    names = [each.concept for each in tasks]
    if concept not in names:
        raise InputError(f"{cases} has no concept {concept!r}, only {', '.join(names)}")
    said = {answers_of: _read_answers(answers)}
    codes = {
        encoder: LabelledCode(np.load(path), tasks, groups, said.get(encoder))
        for encoder, path in zip(encoders, encodings, strict=True)
    }
    tables = run_usual_readout(codes, names.index(concept), concepts, protocol)
    write_table(draws, pd.concat(tables[name].assign(encoder=name, seed=seed) for name in encoders))


def trace_encoder(
    encoder: str,
    seed: int,
    encodings: Path,
    cases: Path,
    concepts: ConceptSettings,
    protocol: Protocol,
    trace: Path,
) -> None:
    """Write each concept's accuracy at each stage of training to `trace`.

    `encodings` holds an array [stage, frame, unit].
    """
    table = score_codes(np.load(encodings), cases, concepts, protocol)
    table.insert(0, "share_done", np.arange(1, len(table) + 1) / len(table))
    write_table(trace, table.assign(encoder=encoder, seed=seed))


def score_codes(
    codes: Iterable[np.ndarray], cases: Path, concepts: ConceptSettings, protocol: Protocol
) -> pd.DataFrame:
    """Return a row for each code, with each concept's accuracy on the same trials.

    The column `active` is the mean number of active units in a frame, always by the paper's rule.
    """
    rng, readout = np.random.default_rng(concepts.seed), concepts.readout()
    with_negatives = readout.method in NEED_NEGATIVES
    trials = {
        each.concept: draw_trials(
            each, concepts.shots, concepts.trials, protocol, rng, with_negatives
        )
        for each in read_cases(cases)
    }
    rows = []
    for code in codes:
        reader = Reader(code, readout)
        row = {"active": active_units(code).sum(axis=1).mean()}
        for concept, drawn in trials.items():
            row[concept] = reader.score(drawn, rng)[:, SCORES.index("accuracy")].mean()
        rows.append(row)
    return pd.DataFrame(rows)


def work_example(
    encodings: Path, labels: Path, cases: Path, concepts: ConceptSettings, example: Path
) -> None:
    """Learn every concept once, test two frames, and write each step to `example` as JSON.

    One tested frame shows the first concept and the other does not. All frames are drawn at random,
    so the example may well show a mistake. It always uses FCM with pairs of units. The `tails` rule
    has no one state for a unit to draw, so the paper's rule takes its place.
    """
    fixed = concepts.fixed_activity if concepts.activity == "fixed" else None
    active, rng = active_units(np.load(encodings), fixed), np.random.default_rng(concepts.seed)
    shots, pairs = concepts.shots, concepts.pairs
    tasks, truth = read_cases(cases), pd.read_csv(labels)
    taught = {each.concept: rng.choice(each.positives, shots, replace=False) for each in tasks}
    learnt = {name: learn_concept(active[frames], rng, pairs) for name, frames in taught.items()}
    first, seen = tasks[0], np.concatenate(list(taught.values()))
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
        "threshold": PAPER_THRESHOLD if concepts.threshold is None else concepts.threshold,
        "pairs": learnt[first.concept].patterns.tolist(),
        "weights": learnt[first.concept].weights.tolist(),
        "examples": [describe(frame) for frame in taught[first.concept]],
        "tests": [describe(frame) for frame in tested],
    }
    write_text(example, json.dumps(content))


def _read_answers(path: Path) -> dict[str, np.ndarray]:
    return {str(name): column.to_numpy(bool) for name, column in pd.read_csv(path).items()}
