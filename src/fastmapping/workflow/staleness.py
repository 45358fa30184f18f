"""Finds the results that exist but are out of date, by their receipts.

Snakemake's own record of a job lies outside the run's folder, and says nothing of damage.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fastmapping._runtime.memo import Memo
from fastmapping._runtime.receipts import Receipt, receipt_path
from fastmapping._runtime.store import Store
from fastmapping.workflow.directives import PlannedJob


class Stale(NamedTuple):
    cause: str
    is_damage: bool = False


def staleness(
    job: PlannedJob, readers: Iterable[PlannedJob], run: Path, memo: Memo
) -> Stale | None:
    """Why the job must run again, or None. `readers` are the jobs that read its outputs.

    Outputs that are merely missing are left to Snakemake, which makes them when they are needed.
    """
    if (receipt := _receipt_of(job)) is None:
        exists = any(path.exists() for paths in job.outputs.values() for path in paths)
        # If its folder was deleted, what was made from it may have had other settings.
        can_vary = job.inputs or job.step.settings
        is_in_doubt = exists or (can_vary and any(map(_receipt_of, readers)))
        return Stale("no receipt vouches for them") if is_in_doubt else None
    if receipt.step.settings != job.step.settings:
        return Stale("their settings have changed")
    if receipt.step.code != job.step.code:
        return Stale("their code has changed")
    if receipt.step.key != job.step.key or not receipt.had_inputs(job.inputs, memo):
        return Stale("what they are made from has changed")
    if damaged := receipt.damaged(run, memo):
        return Stale(f"{damaged[0]} is damaged or was edited, and is made again", is_damage=True)
    return None


def _receipt_of(job: PlannedJob) -> Receipt | None:
    first = next(iter(job.outputs.values()))[0]
    return Receipt.read(receipt_path(first, bool(job.step.stored_as)))


def rescue_networks(jobs: Iterable[PlannedJob], store: Store) -> None:
    """Store any weights or frames that those jobs would replace and that the store lacks."""
    for job in (job for job in jobs if job.step.stored_as):
        files = {name: path for name, (path,) in job.outputs.items() if path.exists()}
        earlier = _receipt_of(job)
        keys = [job.step.key, *([earlier.step.key] if earlier else [])]
        known = {sha256 for key in keys for sha256 in store.hashes_in(key)}
        precious = [path for path in files.values() if path.suffix != ".csv"]
        if any(store.memo.sha256(path) not in known for path in precious):
            store.rescue(files, f"found as {precious[0]}")
