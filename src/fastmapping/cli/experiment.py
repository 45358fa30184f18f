"""`fastmapping experiment`: runs the paper's three experiments with people, in a browser."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fastmapping._io.extras import needing_extra
from fastmapping.cli import stimuli as stimuli_files

app = typer.Typer(help="Run the three human experiments in a browser.", no_args_is_help=True)
Database = Annotated[Path, Option(dir_okay=False, help="The study's SQLite file.")]
DATABASE = Path("study.db")
Trial = Annotated[
    bool, Option("--trial", help="Use the trial run's enrolments instead of the study's.")
]


@app.command()
def serve(
    db: Database = DATABASE,
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to listen on. 0 picks a free one.")
    ] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. By default, only this machine can connect.")
    ] = "127.0.0.1",
    consent: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="A plain text file with your consent text."),
    ] = None,
    completion_code: Annotated[
        str | None,
        Option(
            help="One code for everyone, as Prolific expects, or `each` to draw a code for each "
            "participant. A new study starts with `each`."
        ),
    ] = None,
    change: Annotated[
        bool, Option("--change", help="Replace the study's consent text or completion code.")
    ] = False,
    stimuli: Annotated[Path | None, Option(help=stimuli_files.HELP)] = None,
) -> None:
    """Serve the study until you press Ctrl-C.

    The database remembers the consent text, the completion code and the stimuli for the next start.
    """
    with needing_extra("experiment"):
        from fastmapping.experiment import serving

    design = stimuli_files.checked(stimuli) if stimuli else None
    serving.serve(db, host, port, consent, completion_code, change, design)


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
    out: Annotated[Path, Option(dir_okay=False, help="The CSV file to write.")] = Path(
        "participants.csv"
    ),
    roster: Annotated[
        Path | None,
        Option(
            dir_okay=False,
            help="Also write this CSV file of recruitment ids and completion codes, for payment.",
        ),
    ] = None,
    trial: Trial = False,
) -> None:
    """Write every response to a CSV file, under pseudonyms.

    If the file exists, it is brought up to date, and what you added to it is kept.
    """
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
    # A pipe may be standard output, and our messages must not end up in the table.
    is_piped = any(map(is_stream, filter(None, (out, roster))))
    print(*lines, *run.messages, sep="\n", file=sys.stderr if is_piped else sys.stdout)


@app.command()
def forget(
    recruitment_id: Annotated[str, Argument(help="The id that was in the participant's link.")],
    db: Database = DATABASE,
    experiment: Annotated[
        int | None,
        Option(min=1, max=3, help="Delete them from this experiment only. Default: all three."),
    ] = None,
) -> None:
    """Permanently delete a participant from the database and from its exports.

    Their id can then start the study again.
    """
    from fastmapping.experiment.withdrawal import withdraw

    for line in withdraw(db, recruitment_id, experiment):
        print(line)


@app.command()
def fetch(
    copy_of: Annotated[
        Path | None,
        Option(
            "--from",
            exists=True,
            dir_okay=False,
            help="Use this file from `npm pack` instead of downloading.",
        ),
    ] = None,
) -> None:
    """Download jsPsych into the cache, and print where it is.

    `serve` also does this at its first start.
    """
    with needing_extra("experiment"):
        from fastmapping.experiment import jspsych

    print(jspsych.fetch(copy_of))
