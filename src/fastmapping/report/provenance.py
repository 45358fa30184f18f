"""What a run was made with, and what it cost."""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from fastmapping._io.files import write_text
from fastmapping._runtime.installed import CHECKOUT, PROJECT
from fastmapping._runtime.settings import merged, read_yaml
from fastmapping.report.verify import PLACES

PACKAGES = (
    *("fastmapping", "snakemake", "torch", "numpy", "numba"),
    *("gymnasium", "scikit-learn", "scipy", "statsmodels", "pandas", "matplotlib"),
)


def save_config(config: dict[str, Any], saved: Path, **found: Path) -> None:
    """Write the settings that applied. `found` has, by section, those that a job found out."""
    settings = merged(config, {name: json.loads(path.read_bytes()) for name, path in found.items()})
    write_text(saved, yaml.safe_dump(settings, sort_keys=False))


def command_for(settings: dict[str, Any], published_only: bool) -> str:
    """The command that gives a run with these settings, in a checkout of its commit."""
    preset = PROJECT / f"workflow/presets/{settings['preset']}.yaml"
    usual = merged(read_yaml(PROJECT / "config.yaml"), read_yaml(preset))
    changes = {key: value for key, value in _changes(settings, usual).items() if key not in PLACES}
    words = ["snakemake", "--cores", "all", *["published"] * published_only, "--config"]
    for key, value in ({"preset": settings["preset"]} | changes).items():
        words.append(f"{key}={value if isinstance(value, str) else json.dumps(value)}")
    return shlex.join(words)


def versions() -> dict[str, str]:
    """The commit, the machine, the date, and the versions of Python and the main libraries."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    found = {"commit": _commit(), "machine": machine, "processor": _processor()}
    found |= {"finished": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"}
    found |= {"python": platform.python_version()}
    return found | {name: version(name) for name in PACKAGES}


def run_times(benchmarks: Path) -> pd.DataFrame:
    """The number of jobs, their minutes and their peak memory, for each rule."""
    jobs = [
        pd.read_csv(path, sep="\t").assign(rule=rule.name)
        for rule in benchmarks.glob("*/")
        for path in rule.rglob("[!.]*.tsv")  # a hidden file is one that a job is still writing
    ]
    if not jobs:
        return pd.DataFrame(columns=["rule", "jobs", "minutes", "peak_mb"])
    table = pd.concat(jobs)
    table = table.assign(minutes=table.s / 60, mb=pd.to_numeric(table.max_rss, errors="coerce"))
    by_rule = table.groupby("rule").agg(
        jobs=("s", "size"), minutes=("minutes", "sum"), peak_mb=("mb", "max")
    )
    return by_rule.sort_values("minutes", ascending=False).reset_index()


def _changes(settings: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    changed = {key: value for key, value in settings.items() if value != usual.get(key, ...)}
    for key, value in changed.items():
        if isinstance(value, dict) and isinstance(usual.get(key), dict):
            changed[key] = _changes(value, usual[key])
    return {key: value for key, value in changed.items() if value != {} or key not in usual}


def _processor() -> str:
    """Its model matters, since processors round differently and so train different networks."""
    about = Path("/proc/cpuinfo")
    named = about.exists() and re.search(r"model name\s*: (.*)", about.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def _commit() -> str:
    """The commit of fastmapping itself, whichever repository the run's folder is in."""
    if not CHECKOUT:
        origin = json.loads(distribution("fastmapping").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id", "unknown")[:12]
    if not shutil.which("git"):
        return "unknown"
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty= with uncommitted changes"]
    described = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    return described.stdout.strip() or "unknown"
