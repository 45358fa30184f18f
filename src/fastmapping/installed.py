"""Runs the workflow from any folder. The wheel carries it, as a checkout does."""

import os
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent
CHECKOUT = None if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
PROJECT = CHECKOUT or PACKAGE / "project"  # the Snakefile, its settings and the recorded runs


def run_workflow(folder: Path, cores: str, settings: list[str], more: list[str]) -> int:
    """Returns Snakemake's exit status. `settings` are KEY=VALUE; `more` goes to it unchanged."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "snakemake", *more, "--cores", cores]
    command += ["--snakefile", str(PROJECT / "Snakefile")]
    command += ["--workflow-profile", str(PROJECT / "profiles/default")]
    command += ["--config", *settings] if settings else []
    environment = dict(os.environ)
    if cache := environment.get("FASTMAPPING_DATA"):
        environment["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
    with subprocess.Popen(command, cwd=folder, env=environment) as snakemake:
        while True:
            try:
                return snakemake.wait()
            except KeyboardInterrupt:  # Snakemake got it too, and must unlock the folder first
                continue
