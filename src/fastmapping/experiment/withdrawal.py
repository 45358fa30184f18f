"""Deletes a participant from the database, and from every export and roster written from it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fastmapping._io.outputs import Outputs
from fastmapping.errors import InputError
from fastmapping.experiment.exclusions import SITTING
from fastmapping.experiment.export import COMMAND
from fastmapping.experiment.reading import read_cells, sitting
from fastmapping.experiment.sheets import Row, Sheet, Sitting, check_unicode, has_content
from fastmapping.experiment.store import open_store


def withdraw(db: Path, recruitment_id: str, experiment: int | None) -> Iterator[str]:
    """Delete a participant, and yield a message for each thing that was done.

    If `experiment` is None, they are deleted from all three experiments. If a withdrawal is
    interrupted, running it again completes it.
    """
    with open_store(db, "write") as store:
        deleted = store.forget(recruitment_id, experiment)
        withdrawn, exports = store.withdrawn(), store.exports()
    if deleted:
        yield f"Deleted {recruitment_id} from {db}. Enrolments: {deleted}."
    cleaned, failures = False, []
    for path in exports:
        try:
            if not path.exists():
                yield f"{path} is no longer there. If it was moved, export over it to clean it."
            elif has_content(path) and _remove(path, withdrawn, recruitment_id, experiment):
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


def _remove(
    path: Path, withdrawn: set[Sitting], recruitment_id: str, experiment: int | None
) -> bool:
    """Delete the withdrawn rows from one file, and say whether it had any."""
    earlier = Sheet.from_file(path, read_cells(path, tuple(SITTING)), (*SITTING, "recruitment_id"))
    # A row that the lab added, such as one for a bonus, may lack the experiment or the pseudonym.
    in_none = {("", pseudonym) for _, pseudonym in withdrawn}

    def has_only_their_id(row: Row) -> bool:
        is_theirs = row.get("recruitment_id", "").lower() == recruitment_id.lower()
        within, pseudonym = sitting(row)
        return is_theirs and not pseudonym and (not experiment or within == str(experiment))

    kept = [row for row in earlier.without(withdrawn | in_none).rows if not has_only_their_id(row)]
    if kept == earlier.rows:
        return False
    check_unicode(path)
    with Outputs(COMMAND, [path], carried=[path]).writing(path):
        replace(earlier, rows=kept).write(path)
    return True
