"""Turns a plan's steps and needs into the directives of a Snakemake rule."""

import inspect
import json
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastmapping._runtime.hand_over import ADDRESS
from fastmapping._runtime.steps import Step
from fastmapping.papers import Needs, Task
from fastmapping.workflow.build import Build

Wildcards = Mapping[str, str]
Planner = Callable[..., Step | Task]

SHELL = "{params.job.command} --log {log:q} > {log:q} 2>&1"


@dataclass(frozen=True)
class PlannedJob:
    """The one param of every rule."""

    step: Step
    inputs: dict[str, list[Path]]
    outputs: dict[str, list[Path]]
    command: str


def of(method: Callable[..., Any]) -> Callable[[Wildcards], Any]:
    """A function of a job's wildcards. It calls `method` with those that it has parameters for."""
    parameters = inspect.signature(method).parameters

    def with_wildcards(wildcards: Wildcards) -> Any:
        given = {name: value for name, value in wildcards.items() if name in parameters}
        numbers = {n: int(value) for n, value in given.items() if parameters[n].annotation is int}
        return method(**given | numbers)

    return with_wildcards


def inputs_of(planner: Callable[..., Task]) -> Callable[[Wildcards], dict[str, Any]]:
    return lambda wildcards: dict(of(planner)(wildcards).inputs)


def needs(source: Needs | Callable[..., Needs]) -> dict[str, Any]:
    """A rule's resources."""

    def resource(name: str) -> Any:
        if isinstance(source, Needs):
            return round(getattr(source, name))
        return lambda wildcards: round(getattr(of(source)(wildcards), name))

    return {name: resource(name) for name in ("mem_mb", "runtime", "gpu", "seconds")}


class Params:
    """Makes the params of rules. `python` is the command that starts Python in a job."""

    def __init__(self, build: Build, python: str) -> None:
        self.build, self.python = build, python
        self.stored: dict[object, Callable[[Wildcards], Step]] = {}  # by the param from `kept`

    def step(self, function: str, *wildcards: str, **settings: Any) -> dict[str, Any]:
        """The job calls `function` with its named files, those wildcards and those settings.

        A setting may be a method that takes wildcards. The job gets nothing else from the config.
        """
        values = {name: of(each) if callable(each) else None for name, each in settings.items()}

        def find(given: Wildcards) -> Step:
            found = {name: value(given) for name, value in values.items() if value}
            named = {name: given[name] for name in wildcards}
            return self.build.run.step(function, named | settings | found)

        return self._params(find)

    def planned(self, planner: Planner) -> dict[str, Any]:
        """The job's step comes from a method of the plan, which takes its wildcards."""

        def find(wildcards: Wildcards) -> Step:
            found = of(planner)(wildcards)
            return found.step if isinstance(found, Task) else found

        return self._params(find)

    def kept(self, planner: Callable[..., Step]) -> dict[str, Any]:
        """As `planned`, for a step whose result goes into the store of trained networks."""
        params = self.planned(planner)
        self.stored[params["job"]] = of(planner)
        return params

    def _params(self, find: Callable[[Wildcards], Step]) -> dict[str, Any]:
        # Snakemake keeps no record of a param that takes `input`. The job's receipt is its record.
        def job(wildcards: Wildcards, input: Any, output: Any) -> PlannedJob:
            step = find(wildcards)
            inputs, outputs = ({n: f for n, f in files.items() if f} for files in (input, output))
            about = {"run": self.build.folder, "store": str(self.build.store.folder)}
            about |= {"code": step.code, "stored_as": step.stored_as}
            names = {"inputs": [*inputs], "outputs": [*outputs], "machine": [*step.machine]}
            arguments = step.settings, inputs | outputs | step.machine
            words = [step.function, *map(_compact, arguments)]
            words += ["--job", _compact(about | names | {"depends": step.depends})]
            # A launcher must be the parent of the job's own process, so no server may stand in.
            launcher = step.launcher and f"{step.launcher} env -u {ADDRESS} "
            command = f"{launcher}{self.python} -m fastmapping step {shlex.join(words)}"
            return PlannedJob(step, _paths(inputs), _paths(outputs), command)

        return {"job": job}


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _paths(files: Mapping[str, Any]) -> dict[str, list[Path]]:
    return {n: [*map(Path, [each] if isinstance(each, str) else each)] for n, each in files.items()}
