"""The `fastmapping` command. Each command imports what it needs late, so that help is quick."""

import sys
import warnings
from collections import Counter
from functools import cache
from itertools import takewhile
from typing import Any

import typer

from fastmapping._runtime.systems import refusal
from fastmapping.cli import (
    compare,
    detect,
    encode,
    evaluate,
    experiment,
    instructions,
    learn,
    networks,
    published,
    results,
    runs,
    show,
    tower,
)
from fastmapping.errors import InputError

app = typer.Typer(
    help="Reproduce two papers on few-shot learning, or run their methods on your own data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
concepts = typer.Typer(help="Read concepts from your own models and data.", no_args_is_help=True)
for command in (
    compare.compare,
    encode.encode,
    learn.learn,
    detect.detect,
    show.show,
    evaluate.evaluate,
):
    concepts.command()(command)
app.add_typer(concepts, name="concepts")
app.add_typer(instructions.app, name="instructions")
app.add_typer(experiment.app, name="experiment")
app.add_typer(tower.app, name="tower")
app.add_typer(published.app, name="published")
app.add_typer(networks.app, name="networks")
for run_command in (
    results.check,
    runs.run,
    results.compare,
    results.verify,
    results.record,
    runs.step,
):
    app.command()(run_command)
app.command(hidden=True)(runs.serve_jobs)


@cache
def root_command() -> Any:
    """Building it takes Typer a while, and a run's jobs inherit it."""
    return typer.main.get_command(app)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if sys.platform == "win32":  # pip installs a ready wheel anywhere, without asking us
            raise InputError(refusal())
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            # The commands match a file's columns to a mapper's themselves.
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            _refuse_repeats(sys.argv[1:])
            root_command()(prog_name="fastmapping")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _refuse_repeats(words: list[str]) -> None:
    """Typer would keep only the last of `--layer 0 --layer 1`, without a word."""
    words = [*takewhile("--".__ne__, words)]
    command = root_command()
    for word in words:
        command = getattr(command, "commands", {}).get(word, command)
    flags = Counter(word.partition("=")[0] for word in words if word.startswith("--"))
    for flag in (flag for each in command.params if not each.multiple for flag in each.opts):
        if flags[flag] > 1:
            raise InputError(f"{flag} takes one value: run the command once for each")
