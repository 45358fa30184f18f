"""Runs the workflow from any folder. The wheel carries it, as a checkout does."""

import os
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).parents[1]
CHECKOUT = None if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
PROJECT = CHECKOUT or PACKAGE / "project"  # the Snakefile, its settings and the recorded runs
STARTED_IN = "FASTMAPPING_STARTED_IN"  # tells the jobs where `fastmapping run` was called


def users_folders() -> list[str]:
    """Where a user's modules are sought: the working folder, and then where the run was started."""
    return [*filter(None, [str(Path.cwd()), os.environ.get(STARTED_IN)])]


def run_workflow(folder: Path, arguments: list[str]) -> NoReturn:
    """Become Snakemake, working in `folder`."""
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--workflow-profile",
        f"{PROJECT}/profiles/default",
    ]
    command += ["--snakefile", str(PROJECT / "Snakefile"), *arguments]
    if cache := os.environ.get("FASTMAPPING_DATA"):
        os.environ["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
    os.environ[STARTED_IN] = str(Path.cwd())
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    os.execv(sys.executable, command)  # in place of this process, so that killing it ends the run
