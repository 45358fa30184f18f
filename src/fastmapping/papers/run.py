"""What a paper's plan knows of the run that it is part of."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from fastmapping._io.downloads import Dataset, Unavailable
from fastmapping._runtime.fingerprint import Fingerprints
from fastmapping._runtime.receipts import receipt_path
from fastmapping._runtime.steps import Step, full_name
from fastmapping._runtime.store import Store


@dataclass(frozen=True)
class Run:
    """One output folder of the workflow, with the settings that belong to no paper."""

    folder: str  # such as results/laptop
    preset: str
    paper_preset: dict[str, Any]  # the papers' own values, from which departures are counted
    store: Store
    fingerprints: Fingerprints

    def step(
        self,
        function: str,
        settings: Mapping[str, Any],
        *,
        code: Iterable[str] = (),
        unused: tuple[str, ...] = (),
        files: Iterable[Path] = (),
        depends: Iterable[str] = (),
        machine: Mapping[str, Any] | None = None,
        launcher: str = "",
        stored_as: str = "",
    ) -> Step:
        """Describe a call of `function`, so that it is repeated when its result could change.

        Args:
            function: `module:name`.
            settings: Its arguments, apart from input and output files.
            code: Further modules, or `module:name`s, that it finds by name.
            unused: Modules that this code refers to, but that this job never calls.
            files: Files that it reads and that no job makes, such as templates.
            depends: Hashes of anything else that decides its result.
            machine: Further arguments, which change no result.
            launcher: A command that goes before Python's.
            stored_as: A title, if its result is to be kept in the store of trained networks.
                Its `depends` must then hold the key of each step that makes one of its inputs.
        """
        return Step(
            function,
            to_jsonable_python(settings),
            self.fingerprints.of(full_name(function), *code, unused=unused),
            [*depends, *(str(self.store.memo.sha256(path)) for path in files)],
            to_jsonable_python(machine or {}),
            launcher,
            stored_as,
        )

    def has_data(self, dataset: Dataset, result: str) -> bool:
        """Whether the authors' data can be had, or an earlier run made `result` from it."""
        try:
            dataset.fetch()
        except Unavailable as reason:
            earlier = Path(result).exists() and receipt_path(Path(result)).exists()
            consequence = (
                "The results that an earlier run got from it are kept."
                if earlier
                else "Its claims will be `not run` until a later run can get it."
            )
            print(f"The authors' data is not available: {reason}. {consequence}", file=sys.stderr)
            return earlier
        return True
