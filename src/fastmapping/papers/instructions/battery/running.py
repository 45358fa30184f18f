"""Runs or resumes a learner's battery, and reports on it."""

import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.downloads import Unavailable
from fastmapping._io.files import write_text
from fastmapping._io.outputs import Outputs
from fastmapping._io.writers import write_table
from fastmapping._runtime.fingerprint import Fingerprints, module_file
from fastmapping._runtime.user_code import standard_name
from fastmapping.instructions.designs.design import NOT_COMPARED, Design
from fastmapping.instructions.designs.files import as_json
from fastmapping.instructions.examination import Examination
from fastmapping.instructions.intervals import Measure
from fastmapping.instructions.journal import open_journal
from fastmapping.instructions.learners.biased import Biased
from fastmapping.instructions.learners.protocol import Learner, load_learner
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import INVALID, Response, write_responses
from fastmapping.papers.instructions.battery.findings import Findings, as_text
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.instructions.gather import as_table, likelihood_measures
from fastmapping.papers.instructions.people import read_people

FILES = ("responses.csv", "measures.csv", "battery.html")
JOURNAL = ".unfinished-{}.db"


@dataclass(frozen=True)
class Request:
    """What the user asks of the battery."""

    learner: str
    arguments: dict[str, Any]
    design: Design
    participants: int
    seed: int


def compare_with_people(request: Request, out: Path | None) -> None:
    """Print the learner's results beside people's, and write the files in `out`.

    If the learner raises, or Ctrl-C is pressed, this first reports the participants who finished.
    The same request with the same `out` then goes on from there.
    """
    outputs = Outputs("instructions battery", [out / name for name in FILES] if out else [])
    learner = load_learner(request.learner, request.arguments)
    people, notes = _people(request.design)
    if isinstance(learner, Biased):
        notes.append("The parameters that come with `biased` were fitted to these same people.")
    path = out / JOURNAL.format(_identity(request, learner)) if out else None
    with open_journal(path) as journal:
        rng = np.random.default_rng(request.seed)
        run = Examination(learner, request.learner, request.design, rng, journal)
        print(_opening(request, run, path), file=sys.stderr, flush=True)
        try:
            run.simulate(request.participants)
            run.score(people)
        except BaseException:
            if run.finished:
                notes.append(
                    "The battery stopped early. The same command goes on from here."
                    if out
                    else "The battery stopped early. Only one with --out can go on later."
                )
            raise
        finally:
            if run.finished:
                _report(request, run, people, notes, out, outputs)


def _people(design: Design) -> tuple[list[Response], list[str]]:
    """Return the responses of the people who had the design's items, and notes on them."""
    try:
        people = read_people(PEOPLE_DATA.fetch())
    except Unavailable as reason:
        return [], [f"People and likelihoods are left out: {reason}."]
    notes = ["People are from the authors' data.", *[NOT_COMPARED] * (not design.likeness)]
    return [response for response in people if response.task in design.tasks], notes


def _identity(request: Request, learner: Learner) -> str:
    """Hash what decides the results, but for the number of participants, which may change."""
    modules = [type(learner).__module__]
    if not request.learner.startswith("hf:") and ":" in request.learner:
        modules.append(standard_name(request.learner).partition(":")[0])
    readable = [module for module in modules if module_file(module)]
    code = Fingerprints().of("fastmapping.instructions.examination", *readable)
    parts = [request.learner, request.arguments, as_json(request.design), request.seed, code]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _opening(request: Request, run: Examination, journal: Path | None) -> str:
    start = f"Simulated participants for {request.learner}: {request.participants:,}."
    if before := run.simulated_before(request.participants):
        return f"{start} Going on after the {before:,} that had finished."
    if journal and set(journal.parent.glob(JOURNAL.format("*"))) - {journal}:
        return (
            f"{start} Starting from the first, because the unfinished battery in {journal.parent} "
            "had other settings or code."
        )
    return start


def _report(
    request: Request,
    run: Examination,
    people: list[Response],
    notes: list[str],
    out: Path | None,
    outputs: Outputs,
) -> None:
    responses = run.responses
    if out:
        with outputs.writing(out / "responses.csv") as path:
            write_responses(path, responses)
    count = f"{len(run.finished):,} of {request.participants:,} simulated participants finished."
    notes = [count, _invalid_answers(responses, run.faults), *notes]
    own = [measure_responses(responses, request.design)]
    own += [as_table(likelihood_measures(run.nats.assign(who=request.learner)))]
    measures = pd.concat(filter(len, own))[list(Measure._fields)]
    theirs = measure_responses(people) if people else measures[:0]
    findings = Findings(request.learner, request.design, measures, theirs, notes)
    print(as_text(findings))
    if out:
        # The figures need matplotlib, which is slow to import.
        from fastmapping.papers.instructions.battery.page import as_page

        tables = measures.assign(who=request.learner), theirs.assign(who="people")
        with outputs.writing(out / "measures.csv") as path:
            write_table(path, pd.concat(filter(len, tables))[["who", *Measure._fields]])
        with outputs.writing(out / "battery.html") as path:
            write_text(path, as_page(findings, responses, people, request.seed, request.arguments))
        print(f"Open {path} for figures and example responses.")
    else:
        print("With --out FOLDER you also get every measure, and a page with figures.")


def _invalid_answers(responses: list[Response], faults: list[str]) -> str:
    if not (count := sum(response.symbols == INVALID for response in responses)):
        return "Every answer was valid."
    return (
        f"{count:,} of {len(responses):,} answers ({count / len(responses):.1%}) were invalid, and "
        f"count as wrong. In the first, {faults[0]}."
    )
