"""`fastmapping tower`: the built-in tower."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from fastmapping.errors import InputError

MOST_STEPS, MOST_SHOTS = 3000, 50

app = typer.Typer(help="The built-in tower.", no_args_is_help=True)


@app.command()
def watch(
    out: Annotated[Path, Option(dir_okay=False, help="The GIF to write.")] = Path("film.gif"),
    colours: Annotated[
        Literal["shuffled", "usual"], Option(help="The tower, and so which explorer plays.")
    ] = "shuffled",
    weights: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="An agent from a run's models/, in its place."),
    ] = None,
    floor: Annotated[int, Option(help="The floor on which it starts.")] = 0,
    steps: Annotated[int, Option(min=1, max=MOST_STEPS, help="The film's most frames.")] = 200,
    shots: Annotated[int, Option(min=1, max=MOST_SHOTS, help="Examples of each concept.")] = 5,
    seed: Annotated[int, Option(min=0, help="Of the tower, the examples and the actions.")] = 0,
) -> None:
    """Film the shipped explorer at play, with the evidence for each concept beside the frame."""
    if out.suffix.lower() != ".gif":
        raise InputError(f"--out must end in .gif, and {out} does not")

    from fastmapping._io.outputs import Outputs
    from fastmapping.papers.fcm import watching
    from fastmapping.papers.fcm.figures.film import write_evidence_film
    from fastmapping.papers.fcm.shipped import shipped_weights

    outputs = Outputs("tower watch", [out])
    weights = weights or shipped_weights("explorer" + "-shuffled" * (colours == "shuffled"))
    print("Learning the concepts. The first time, the tower must also compile.", file=sys.stderr)
    moments = watching.watch(weights, colours, floor, steps, shots, seed)
    with outputs.writing(out):
        write_evidence_film(moments, shots, out)
    print(f"The film is {out}")
