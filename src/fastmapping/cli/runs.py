"""The commands that start a run of the workflow, and that carry out its jobs."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fastmapping.errors import InputError

SETTING = re.compile(r"[A-Za-z_]\w*=")
# Snakemake keeps only the last of each of these, so ours and the user's must be joined.
JOINED = {"--config": "--config", "-C": "--config", "--configfile": "--configfile"}
JOINED |= {"--configfiles": "--configfile"}


def run(
    more: Annotated[
        list[str] | None,
        Argument(help="Targets, such as published. After --, also options for Snakemake."),
    ] = None,
    folder: Annotated[
        Path,
        Option("--dir", file_okay=False, help="Where it runs. A config.yaml there is read."),
    ] = Path(),
    preset: Annotated[
        str | None, Option(help="smoke, laptop (the default), extended, long or paper.")
    ] = None,
    config: Annotated[
        list[str] | None, Option(help="Settings, such as 'seeds=[1,2]'. It may be repeated.")
    ] = None,
    configfile: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="YAML with the settings to change.")
    ] = None,
    cores: Annotated[int | None, Option(min=1, help="Default: all.")] = None,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Reproduce both papers, with every figure and the report. It needs no checkout."""
    from fastmapping._runtime.installed import PROJECT, run_workflow

    if unclear := [setting for setting in config or [] if "=" not in setting]:
        raise InputError(f"--config takes KEY=VALUE, not {unclear[0]!r}")
    options = ["--profile", str(PROJECT / "profiles/slurm")] if slurm else []
    if cores or not slurm:  # on a cluster, `all` would cap each job at the login node's cores
        options += ["--cores", str(cores or "all")]
    lists = {
        "--configfile": [str(configfile.resolve())] if configfile else [],
        "--config": [*(config or []), *([f"preset={preset}"] if preset else [])],
    }
    run_workflow(folder.expanduser(), snakemake_arguments(options, lists, more or []))


def snakemake_arguments(
    options: list[str], lists: dict[str, list[str]], more: list[str]
) -> list[str]:
    """Join our own arguments with `more`, the user's, which win where both give a value."""
    lists, theirs = {flag: [*given] for flag, given in lists.items()}, list[str]()
    collecting = "--config"  # since Typer takes only the first setting after its own --config
    for word in more:
        flag, _, value = word.partition("=")
        if word.startswith("-"):
            collecting = JOINED.get(flag, "")
            (lists[collecting] if collecting else theirs).append(value if collecting else word)
        elif collecting == "--configfile" or (collecting and SETTING.match(word)):
            lists[collecting].append(word)
        else:
            theirs.append(word)
    joined = [[flag, *filter(None, given)] for flag, given in lists.items() if any(given)]
    return [*options, *theirs, *(word for words in joined for word in words)]


def step(
    function: Annotated[str, Argument(help="Such as encoders.training:train_network.")],
    arguments: Annotated[list[str], Argument(help="JSON objects of its arguments, merged.")],
    job: Annotated[str | None, Option(hidden=True)] = None,
    log: Annotated[Path, Option(hidden=True)] = Path(),
) -> None:
    """Call one library function, as each rule does. `snakemake -p` prints these commands."""
    from fastmapping._runtime.jobs import Job, call, run_job
    from fastmapping._runtime.locks import end_with_the_run

    end_with_the_run()
    try:
        keywords = {key: value for text in arguments for key, value in json.loads(text).items()}
    except (AttributeError, json.JSONDecodeError) as error:
        raise InputError(f"cannot call {function} with these arguments: {error}") from error
    if job:
        run_job(function, keywords, Job.model_validate_json(job), log)
    else:
        call(function, keywords)


def serve_jobs(descriptor: int) -> None:
    """Fork the jobs of a run, which ask for that on the listening socket with that descriptor."""
    import socket

    import fastmapping._runtime.jobs  # noqa: F401 (every job needs it)
    from fastmapping._runtime.forking import serve
    from fastmapping.cli import main

    serve(socket.socket(fileno=descriptor), main)
