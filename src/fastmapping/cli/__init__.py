"""The `fastmapping` command. Each command imports what it needs late, so that help is quick."""

import sys

import typer

from fastmapping.cli import concepts, instructions, published, runs
from fastmapping.errors import InputError

app = typer.Typer(
    help="Reproduce two papers on few-shot learning, or run their methods on your own data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(concepts.app, name="concepts")
app.add_typer(instructions.app, name="instructions")
app.add_typer(published.app, name="published")
for command in (runs.verify, runs.record, runs.step):
    app.command()(command)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="fastmapping")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
