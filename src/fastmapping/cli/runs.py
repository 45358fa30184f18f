"""The commands around a run of the workflow."""

import gc
import importlib
import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fastmapping.errors import InputError

Run = Annotated[Path, Argument(help="A finished run, such as results/laptop.")]
Expected = Annotated[
    Path | None, Option(help="The recorded run. Default: results/expected/ and the run's preset.")
]


def run(
    more: Annotated[
        list[str] | None, Argument(help="After --, options for Snakemake, such as --dry-run.")
    ] = None,
    folder: Annotated[
        Path, Option("--dir", file_okay=False, help="Where it runs, and writes results/.")
    ] = Path(),
    preset: Annotated[
        str | None, Option(help="smoke, laptop (the default), extended or paper.")
    ] = None,
    config: Annotated[
        list[str] | None, Option(help="A setting, such as 'seeds=[1,2]'. May be repeated.")
    ] = None,
    configfile: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="YAML with the settings to change.")
    ] = None,
    cores: Annotated[int | None, Option(min=1, help="Default: all.")] = None,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Reproduce both papers: every figure, and the report. It needs no checkout."""
    from fastmapping._runtime.installed import PROJECT, run_workflow

    settings = [*(config or []), *([f"preset={preset}"] if preset else [])]
    if unclear := [setting for setting in settings if "=" not in setting]:
        raise InputError(f"--config takes KEY=VALUE, not {unclear[0]!r}")
    more = [*(more or []), *(["--configfile", str(configfile.resolve())] if configfile else [])]
    if slurm:
        more += ["--profile", str(PROJECT / "profiles/slurm")]
    if cores or not slurm:  # on a cluster, `all` would cap each job at the login node's cores
        more += ["--cores", str(cores or "all")]
    run_workflow(folder, settings, more)


def verify(run: Run, expected: Expected = None) -> None:
    """Compare a run with the recorded one. Exits with 1 when they differ."""
    from fastmapping._runtime.installed import PROJECT
    from fastmapping.report.verify import compare, expected_folder

    if expected is None:
        nearby = expected_folder(run)
        expected = nearby if nearby.is_dir() else PROJECT / nearby
    comparison = compare(run, expected)
    print(comparison)
    raise typer.Exit(1 if comparison.differences else 0)


def record(
    run: Run,
    more_seeds: Annotated[
        list[Path] | None, Option(help="A run with other seeds, to measure the spread over seeds.")
    ] = None,
    expected: Expected = None,
) -> None:
    """Keep a run's tables, figures and report as what `verify` compares with."""
    from fastmapping.report.record import record_run
    from fastmapping.report.verify import expected_folder

    expected = expected or expected_folder(run)
    record_run(run, more_seeds or [], expected)
    print(f"Recorded in {expected}")


def step(
    function: Annotated[str, Argument(help="Such as encoders.ppo:train_agent.")],
    arguments: Annotated[list[str], Argument(help="JSON objects of its arguments, merged.")],
) -> None:
    """Call one library function, as each rule does. `snakemake -p` prints these commands."""
    from pydantic import ValidationError, validate_call

    from fastmapping._runtime.survival import end_with_the_run
    from fastmapping.config import explain

    end_with_the_run()
    module, _, name = function.partition(":")
    # Imports leave no garbage, and searching them for it takes a tenth of a short job.
    gc.disable()
    try:
        call = getattr(importlib.import_module(f"fastmapping.{module}"), name)
        keywords = {key: value for text in arguments for key, value in json.loads(text).items()}
    except (ModuleNotFoundError, AttributeError, json.JSONDecodeError) as error:
        raise InputError(f"cannot call {function} with these arguments: {error}") from error
    finally:
        gc.freeze()
        gc.enable()
    try:
        validate_call(call)(**keywords)
    except ValidationError as error:
        raise InputError(f"invalid arguments for {function}:\n{explain(error)}") from None
