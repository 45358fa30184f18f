"""Checks the recorded runs without training. docs/review.md says what that covers."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path

from tqdm import tqdm

from fastmapping._runtime.settings import read_yaml
from fastmapping.report.checks import NETWORKS, Checks, Recomputation, Record, read_result
from fastmapping.report.findings import Finding
from fastmapping.report.manifest import damage_in, listed_in
from fastmapping.report.recorded import HEADLINE_RUN
from fastmapping.report.rejudging import unfounded_verdicts

MOST_PROCESSES = 4  # each needs about 600 MB


def check_files(expected: Path) -> Finding:
    """Compare every recorded file with its folder's manifest."""
    folders = sorted({*_records(expected), expected / NETWORKS})
    count = sum(len(listed_in(folder)) for folder in folders)
    damage = [problem for folder in folders for problem in damage_in(folder)]
    return Finding("files", f"{count} recorded files with their hashes", damage)


def recompute(expected: Path, checks_of: Callable[[Path], Mapping[str, Checks]]) -> list[Finding]:
    """Work each recorded run's numbers out again, on all cores."""
    parts: list[Recomputation] = []
    for folder in _records(expected):
        checks, networks = checks_of(folder), expected / NETWORKS
        settings = read_yaml(folder / "config.yaml")
        record = Record(folder, settings, networks if folder.name == HEADLINE_RUN else None)
        parts += [part for each in checks.values() for part in each.recomputations(record)]
        parts.append(partial(_judge_again, folder, checks))
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_PROCESSES)) as pool:
        started = [pool.submit(_quietly, part) for part in parts]
        for done in tqdm(as_completed(started), "Recomputing", len(parts), leave=False):
            done.result()
        return [finding for each in started for finding in each.result()]


def _records(expected: Path) -> list[Path]:
    """The headline run comes first, since its parts take longest."""
    others = (path for path in sorted(expected.glob("[!.]*/")) if path.name != NETWORKS)
    return [*dict.fromkeys([expected / HEADLINE_RUN, *others])]


def _judge_again(folder: Path, checks: Mapping[str, Checks]) -> list[Finding]:
    count = len(read_result(folder / "claims.csv", ["id"]))
    problems = [f"{folder.name}, {each}" for each in unfounded_verdicts(folder, checks)]
    return [Finding("scores", f"{folder.name}: all {count} verdicts, with intervals", problems)]


def _quietly(part: Recomputation) -> list[Finding]:
    """The workflow's functions print their own progress, which would bury ours."""
    with redirect_stderr(StringIO()):
        return part()
