"""Tells which of a run's results belong to the settings in its config.yaml.

After one figure was made with a changed setting, the folder also holds results from before.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from fastmapping._io.files import write_text
from fastmapping._runtime.receipts import FOLDER, Receipt, receipt_path
from fastmapping.errors import InputError

LIST = f"{FOLDER}/current.json"


def note_current(run: Path, settings_key: str, results: Iterable[str]) -> None:
    """Record that these files are up to date with the settings that have that key."""
    earlier = _listed(run, settings_key)
    if new := {os.path.relpath(path, run) for path in results} - earlier:
        write_text(run / LIST, json.dumps({settings_key: sorted(earlier | new)}, indent=1))


def current_results(run: Path) -> set[str]:
    """Those files, as paths from the run's folder. All count in a run that has no receipts."""
    if receipt := Receipt.read(receipt_path(run / "config.yaml")):
        return {name for name in _listed(run, receipt.step.key) if (run / name).exists()}
    return {str(path.relative_to(run)) for path in run.rglob("*")}


def check_finished(run: Path) -> None:
    if "claims.csv" not in current_results(run):
        raise InputError(f"{run} is not a finished run: it has no verdicts from its last settings")


def _listed(run: Path, settings_key: str) -> set[str]:
    try:
        return set(json.loads((run / LIST).read_bytes()).get(settings_key, []))
    except (OSError, ValueError):
        return set()
