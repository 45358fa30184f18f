"""Receipts, in which each job records the settings, code and inputs that made its result.

Each lies in a hidden folder beside its result, so it travels with the result and stays true.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from fastmapping._io.files import write_text
from fastmapping._runtime.memo import Memo
from fastmapping._runtime.settings import Section
from fastmapping._runtime.steps import Step

FOLDER = ".receipts"

Files = Mapping[str, Sequence[Path]]  # by the name of the function's parameter
Hashes = dict[str, list[str | None]]  # of such files


class Output(Section):
    name: str  # of the function's parameter
    path: str  # from the run's folder
    sha256: str | None


class Receipt(Section):
    version: Literal[1] = 1
    step: Step
    inputs: Hashes
    outputs: list[Output]

    @classmethod
    def of(cls, step: Step, run: Path, inputs: Hashes, outputs: Files, memo: Memo) -> "Receipt":
        """For a job that has just made `outputs` in the folder `run`."""
        return cls(
            step=replace(step, machine={}, launcher=""),
            inputs=inputs,
            outputs=[
                Output(name=name, path=os.path.relpath(path, run), sha256=memo.sha256(path))
                for name, paths in outputs.items()
                for path in paths
            ],
        )

    @classmethod
    def read(cls, path: Path) -> "Receipt | None":
        """None if the file is missing or damaged, which makes its result count as stale."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return None

    def write(self, run: Path) -> None:
        path = receipt_path(run / self.outputs[0].path, bool(self.step.stored_as))
        write_text(path, self.model_dump_json(indent=1) + "\n")

    def damaged(self, run: Path, memo: Memo) -> list[Path]:
        """The outputs that exist, but are no longer what the job wrote."""
        files = ((run / each.path, each.sha256) for each in self.outputs)
        return [path for path, sha256 in files if memo.sha256(path) not in (None, sha256)]

    def is_whole(self, run: Path, memo: Memo) -> bool:
        """Whether every output is there, as the job wrote it."""
        return all(memo.sha256(run / each.path) == each.sha256 for each in self.outputs)

    def had_inputs(self, inputs: Files, memo: Memo) -> bool:
        """Whether the job read these same inputs. One that was deleted since does not count."""
        if self.step.stored_as:  # its key covers the steps that made its inputs
            return True
        counts = {name: len(hashes) for name, hashes in self.inputs.items()}
        return counts == {name: len(paths) for name, paths in inputs.items()} and all(
            memo.sha256(path) in (None, sha256)
            for name, paths in inputs.items()
            for path, sha256 in zip(paths, self.inputs[name], strict=True)
        )


def receipt_path(first_output: Path, is_stored: bool = False) -> Path:
    """Where the receipt of the job with that first output lies."""
    return first_output.parent / FOLDER / f"{first_output.name}{'.stored' * is_stored}.json"


def stored_receipts(run: Path) -> Iterator[Receipt]:
    """The receipts of those results of a run that belong in the store."""
    yield from filter(None, map(Receipt.read, sorted(run.glob(f"**/{FOLDER}/*.stored.json"))))
