"""`fastmapping experiment`: the three human experiments, in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fastmapping.cli.options import keep_apart
from fastmapping.errors import InputError

app = typer.Typer(help="Run the three human experiments in a browser.", no_args_is_help=True)
Database = Annotated[Path, Option(dir_okay=False, help="The study's SQLite file.")]
DATABASE = Path("study.db")


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is missing: pip install 'fastmapping[experiment]'"
        ) from None


@app.command()
def serve(
    db: Database = DATABASE,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(help="By default only this machine can connect.")] = "127.0.0.1",
    consent: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="Your consent text, as plain text."),
    ] = None,
    completion_code: Annotated[
        str | None, Option(help="One code for all, as on Prolific. Default: one for each.")
    ] = None,
) -> None:
    """Serve the study until Ctrl-C. The same command goes on with the same database."""
    with _needing_the_extra():
        from fastmapping.experiment import serving

    serving.serve(db, host, port, consent, completion_code)


@app.command()
def export(
    db: Database = DATABASE,
    out: Annotated[Path, Option(dir_okay=False, help="CSV to write.")] = Path("participants.csv"),
    roster: Annotated[
        Path | None,
        Option(dir_okay=False, help="Also write recruitment ids and completion codes, to pay by."),
    ] = None,
) -> None:
    """Write every response as a tidy CSV, under pseudonyms. The study may be running."""
    from fastmapping.experiment import export as tables
    from fastmapping.experiment.store import open_store

    keep_apart([out, roster], [db])
    for path in filter(None, (out, roster)):
        if path.suffix.lower() != ".csv":
            raise InputError(f"{path} would hold CSV, so its name must end in .csv")
    if roster:
        tables.check_is_roster(roster)
    with open_store(db) as store:
        table, ids = tables.export_table(store), tables.roster_table(store)
    tables.write_for_spreadsheets(out, tables.with_earlier_marks(table, out))
    simulated = table[table.simulated == "yes"].drop_duplicates(["experiment", "participant"])
    finished = (ids.finished == "yes").sum()
    print(f"{out}: {len(ids)} started, {finished} finished, {len(simulated)} simulated")
    if roster:
        tables.write_for_spreadsheets(roster, ids, mode=0o600)
        print(f"{roster}: their recruitment ids, which are not for sharing")


@app.command()
def forget(
    recruitment_id: Annotated[str, Argument(help="As it stood in the participant's link.")],
    db: Database = DATABASE,
) -> None:
    """Delete a participant's data for good, as when they withdraw. The id may then start anew."""
    from fastmapping.experiment.store import open_store

    with open_store(db) as store:
        if not (experiments := store.forget(recruitment_id)):
            raise InputError(f"{db} has no participant with the id {recruitment_id}")
    print(f"Deleted {recruitment_id} from {experiments} of the experiments. Export again.")


@app.command()
def fetch(
    copy_of: Annotated[
        Path | None,
        Option("--from", exists=True, dir_okay=False, help="What `npm pack` gave, if offline."),
    ] = None,
) -> None:
    """Get jsPsych into the cache now, as `serve` does at its first start, and print where it is."""
    with _needing_the_extra():
        from fastmapping.experiment import jspsych

    print(jspsych.fetch(copy_of))
