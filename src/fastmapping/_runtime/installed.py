"""Runs the workflow from any folder. The wheel carries it, as a checkout does."""

import os
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).parents[1]
CHECKOUT = None if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
PROJECT = CHECKOUT or PACKAGE / "project"  # the Snakefile, its settings and the recorded runs


def run_workflow(folder: Path, settings: list[str], more: list[str]) -> NoReturn:
    """`settings` are KEY=VALUE; `more` goes to Snakemake unchanged."""
    command = [sys.executable, "-m", "snakemake", *more]
    command += ["--snakefile", str(PROJECT / "Snakefile")]
    command += ["--workflow-profile", str(PROJECT / "profiles/default")]
    command += ["--config", *settings] if settings else []
    if cache := os.environ.get("FASTMAPPING_DATA"):
        os.environ["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    os.execv(sys.executable, command)  # in place of this process, so that killing it ends the run
