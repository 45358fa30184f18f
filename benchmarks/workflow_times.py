"""The workflow's times from empty, beside those of the first release. It takes about 15 minutes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
FIRST_RELEASE = "50577a6"
PROJECT = ("src", "workflow", "profiles", "envs", "Snakefile", "config.yaml")
SMOKE = ("--config", "preset=smoke")
SWEEP = "results/laptop/analysis/published/curious-0.draws.csv"


def copy_of(folder: Path, commit: str = "") -> Path:
    """The project as it is in that commit, or else in the working tree."""
    folder.mkdir()
    packing = ["git", "archive", commit] if commit else ["tar", "-c"]
    archive = subprocess.check_output([*packing, *PROJECT], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def seconds(project: Path, *arguments: str, from_empty: bool = True) -> float:
    for made in ("results", ".snakemake") if from_empty else ():
        shutil.rmtree(project / made, ignore_errors=True)
    paths = filter(None, [str(project / "src"), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]
    began = time.perf_counter()
    subprocess.run(command, cwd=project, env=environment, capture_output=True, check=True)
    return time.perf_counter() - began


def sweep_seconds(project: Path) -> float:
    seconds(project, SWEEP)
    (benchmark,) = project.glob("results/laptop/benchmarks/sweep_encoder/*.tsv")
    return pd.read_csv(benchmark, sep="\t").s[0]


def report(what: str, ours: float, peer: float) -> None:
    print(f"{what}: {ours:.0f} s, against {peer:.0f} s: {ours / peer:.2f}x (target: 0.5x).")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ours, peer = copy_of(Path(scratch, "ours")), copy_of(Path(scratch, "peer"), FIRST_RELEASE)
        report("smoke", seconds(ours, *SMOKE), seconds(peer, *SMOKE))
        idle = sorted(seconds(ours, *SMOKE, from_empty=False) for _ in range(5))[2]
        print(f"A run with nothing to do: {idle:.1f} s, the median of five (target: 3 s).")
        report("One sweep of the authors' data", sweep_seconds(ours), sweep_seconds(peer))
        for target, most in (("fcm_figure6", 30), ("published", 180)):
            print(f"{target}: {seconds(ours, target):.0f} s (target: {most} s).")
