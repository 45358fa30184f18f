"""Carries out one job of the workflow: calls its function, and writes its receipt."""

import resource
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError, validate_call

from fastmapping._io.files import write_text
from fastmapping._runtime.memo import Memo
from fastmapping._runtime.receipts import Receipt
from fastmapping._runtime.settings import Section, explain
from fastmapping._runtime.steps import Step, full_name
from fastmapping._runtime.store import Store
from fastmapping._runtime.user_code import find
from fastmapping.errors import InputError


class Job(Section):
    """What the workflow tells a job besides the arguments of its function."""

    run: Path
    store: Path
    inputs: list[str]  # which of the arguments are input files
    outputs: list[str]
    machine: list[str]  # which of them change no result
    code: str  # this and the next two are as in `Step`
    depends: list[str]
    stored_as: str


def call(function: str, arguments: Mapping[str, Any]) -> Any:
    """Call `module:name`, with JSON values converted to the types of its parameters."""
    try:
        found = find(full_name(function))
    except ModuleNotFoundError as error:
        raise InputError(f"cannot call {function}: {error}") from error
    try:
        return validate_call(found)(**arguments)
    except ValidationError as error:
        raise InputError(f"invalid arguments for {function}:\n{explain(error)}") from None


def run_job(function: str, arguments: dict[str, Any], job: Job, log: Path) -> None:
    """Make a job's outputs, or copy them from the store if they were made before.

    Its time and memory go to a file in the run's benchmarks/, named as its `log` is.
    """
    began, memo = time.monotonic(), Memo()
    apart = {*job.inputs, *job.outputs, *job.machine}
    settings = {name: value for name, value in arguments.items() if name not in apart}
    step = Step(function, settings, job.code, job.depends, stored_as=job.stored_as)
    inputs, outputs = ({n: _paths(arguments[n]) for n in ns} for ns in (job.inputs, job.outputs))
    # Hashed beforehand, so that an input which is edited during the job counts as new.
    hashes = {name: [*map(memo.sha256, paths)] for name, paths in inputs.items()}
    if step.stored_as:
        store = Store(job.store, memo)
        files = {name: path for name, (path,) in outputs.items()}
        store.provide(step, files, lambda places: call(function, arguments | dict(places)))
    else:
        call(function, arguments)
    Receipt.of(step, job.run, hashes, outputs, memo).write(job.run)
    benchmark = job.run / "benchmarks" / log.relative_to(job.run / "logs").with_suffix(".tsv")
    write_text(benchmark, f"s\tmax_rss\n{time.monotonic() - began:.2f}\t{_peak_mb():.0f}\n")


def _paths(value: str | list[str]) -> list[Path]:
    return [Path(value)] if isinstance(value, str) else [*map(Path, value)]


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)  # from bytes, or from KB
