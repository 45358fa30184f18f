"""Deletes a participant from the database, and from every export and roster written from it."""

from collections.abc import Iterator
from pathlib import Path

from fastmapping.errors import InputError
from fastmapping.experiment.exclusions import SITTING
from fastmapping.experiment.export import COMMAND
from fastmapping.experiment.reading import read_cells
from fastmapping.experiment.sheets import Sheet, Sitting, has_content
from fastmapping.experiment.store import open_store
from fastmapping.outputs import Outputs


def withdraw(db: Path, recruitment_id: str, experiment: int | None) -> Iterator[str]:
    """Yields what it has done. Running it again completes a withdrawal that was interrupted."""
    with open_store(db, "write") as store:
        deleted = store.forget(recruitment_id, experiment)
        withdrawn, exports = store.withdrawn(), store.exports()
    if deleted:
        yield f"Deleted {recruitment_id} from {db}. Enrolments: {deleted}."
    cleaned, failures = False, []
    for path in filter(has_content, exports):
        try:
            if _remove(withdrawn, path):
                cleaned = True
                yield f"Deleted their rows from {path}."
        except (InputError, OSError) as error:
            failures.append(str(error))
    if failures:
        raise InputError(
            f"their rows may still be in a file: {'; '.join(failures)}. "
            "Correct or delete it, and run this command again"
        )
    if not deleted and not cleaned:
        where = f" in Experiment {experiment}" if experiment else ""
        raise InputError(f"{db} has no participant with the id {recruitment_id}{where}")
    yield "Export again over any other export or roster, and replace any backup of the database."


def _remove(withdrawn: set[Sitting], path: Path) -> bool:
    """Returns whether the file held any of them."""
    earlier = Sheet.from_file(path, read_cells(path, tuple(SITTING)), SITTING)
    # A row that the lab added, as for a bonus, may name no experiment.
    in_none = {("", pseudonym) for _, pseudonym in withdrawn}
    if (cleaned := earlier.without(withdrawn | in_none)) == earlier:
        return False
    with Outputs(COMMAND, [path], carried=[path]).writing(path):
        cleaned.write(path)
    return True
