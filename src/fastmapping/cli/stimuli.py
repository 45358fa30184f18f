"""`fastmapping instructions stimuli`: writes and checks files of a lab's own stimuli."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping.instructions.designs.design import Design

app = typer.Typer(help="Write and check your own words, colours and grammar.", no_args_is_help=True)
NewFile = Annotated[Path, Option(dir_okay=False, help="The stimuli file to write, in YAML.")]
HELP = "A file of your own words, colours, grammar and stages. See `instructions stimuli`."


@app.command()
def paper(out: NewFile) -> None:
    """Write the paper's stimuli, as a file to start from."""
    from fastmapping.instructions.designs.design import PAPER

    _write(out, PAPER)


@app.command()
def fresh(
    out: NewFile,
    start: Annotated[
        Path | None,
        Option("--from", help="The stimuli file whose words to replace. Default: the paper's."),
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, help="The seed of the words. Default: a new one each time.")
    ] = None,
) -> None:
    """Write the same stimuli in new, pronounceable words."""
    import numpy as np

    from fastmapping.instructions.designs.design import PAPER
    from fastmapping.instructions.designs.files import read_design
    from fastmapping.instructions.designs.fresh import with_fresh_words

    # A fixed default would give everyone the same words, which would soon be public.
    seed = secrets.randbelow(10**9) if seed is None else seed
    design = with_fresh_words(read_design(start) if start else PAPER, np.random.default_rng(seed))
    _write(out, design, f"# These words were drawn with --seed {seed}.\n")


@app.command()
def check(file: Annotated[Path, Argument(help="The stimuli file.")]) -> None:
    """Print each item with its answer, and name the test items that the study items leave open."""
    from fastmapping.instructions.designs.design import NOT_COMPARED
    from fastmapping.instructions.designs.files import read_design
    from fastmapping.instructions.designs.settling import doubts

    design = read_design(file)
    for stage in design.stages:
        print(f"Stage {stage.name}")
        for kind, items in (("study", stage.study), ("test", stage.test)):
            for words in items:
                print(f"  {kind:5}  {' '.join(words)} -> {' '.join(design.answer(words))}")
    same = "These are the paper's items, so responses are compared with people's item by item."
    print(f"\n{file} can be used. {same if design.likeness else NOT_COMPARED}")
    settled = "The study items of each stage settle all of its test items."
    print(*list(doubts(design)) or [settled], sep="\n")


def checked(path: Path) -> "Design":
    """Read the file of `--stimuli`, and warn of each test item that it leaves open."""
    from fastmapping.instructions.designs.files import read_design
    from fastmapping.instructions.designs.settling import doubts

    design = read_design(path)
    for doubt in doubts(design):
        print(f"warning: {doubt}", file=sys.stderr)
    return design


def _write(out: Path, design: "Design", title: str = "") -> None:
    from fastmapping._io.files import write_text
    from fastmapping.instructions.designs.files import as_yaml

    # Even an unedited file may hold the only copy of a study's words.
    if out.is_file() and out.stat().st_size:
        raise InputError(f"{out} exists, and stimuli are never overwritten: choose another name")
    write_text(out, title + as_yaml(design))
    print(f"Wrote {out}, with the words {', '.join(design.words)}.", file=sys.stderr)
