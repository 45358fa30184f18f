"""`fastmapping experiment`: the three human experiments, in a browser."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fastmapping.errors import InputError

app = typer.Typer(help="Run the three human experiments in a browser.", no_args_is_help=True)
Database = Annotated[Path, Option(dir_okay=False, help="The study's SQLite file.")]
DATABASE = Path("study.db")
Trial = Annotated[
    bool, Option("--trial", help="Take the trial run's enrolments in place of the study's.")
]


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
        str | None,
        Option(help="One code for all, as on Prolific, or `each`, which a new study starts with."),
    ] = None,
    change: Annotated[
        bool, Option("--change", help="Replace the study's consent text or completion code.")
    ] = False,
) -> None:
    """Serve the study until Ctrl-C. The database remembers the consent text and the code."""
    with _needing_the_extra():
        from fastmapping.experiment import serving

    serving.serve(db, host, port, consent, completion_code, change)


@app.command()
def status(db: Database = DATABASE, trial: Trial = False) -> None:
    """Show who has started and finished each experiment, and whom to pay."""
    from fastmapping.experiment.status import status_lines
    from fastmapping.experiment.store import open_store

    with open_store(db) as store:
        print(*status_lines(store, trial or store.terms().is_trial), sep="\n")


@app.command()
def export(
    db: Database = DATABASE,
    out: Annotated[Path, Option(dir_okay=False, help="CSV to write.")] = Path("participants.csv"),
    roster: Annotated[
        Path | None,
        Option(dir_okay=False, help="Also write recruitment ids and completion codes, to pay by."),
    ] = None,
    trial: Trial = False,
) -> None:
    """Write every response as a tidy CSV, under pseudonyms. What you added to the file is kept."""
    from fastmapping._io.files import is_stream
    from fastmapping.experiment.export import Export
    from fastmapping.experiment.status import summary, trial_notes
    from fastmapping.experiment.store import open_store

    with open_store(db) as store:
        run = Export(store, trial or store.terms().is_trial)
        run.write(out, roster, db)
        lines = [f"{out}: {summary(store, run.trial)}", *trial_notes(store, run.trial)]
    if roster:
        lines.append(f"{roster}: their recruitment ids, which are not for sharing")
    is_piped = any(map(is_stream, filter(None, (out, roster))))  # perhaps to standard output
    print(*lines, *run.messages, sep="\n", file=sys.stderr if is_piped else sys.stdout)


@app.command()
def forget(
    recruitment_id: Annotated[str, Argument(help="As it stood in the participant's link.")],
    db: Database = DATABASE,
    experiment: Annotated[
        int | None, Option(min=1, max=3, help="Only in this experiment. Default: in all three.")
    ] = None,
) -> None:
    """Delete a participant from the database and its exports for good. The id may start anew."""
    from fastmapping.experiment.withdrawal import withdraw

    for line in withdraw(db, recruitment_id, experiment):
        print(line)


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
