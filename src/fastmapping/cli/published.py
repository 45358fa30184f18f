"""`fastmapping published`: the authors' data."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="The data that the papers' authors released.", no_args_is_help=True)


@app.command()
def fetch() -> None:
    """Download it into the cache (FASTMAPPING_DATA), check its hashes, and print where it is."""
    from fastmapping.papers.fcm.dataset import AUTHORS_DATA
    from fastmapping.papers.instructions.dataset import PEOPLE_DATA

    print(AUTHORS_DATA.fetch() / "data")
    print(PEOPLE_DATA.fetch() / "data_human")


@app.command()
def labels(out: Annotated[Path, typer.Option(dir_okay=False, help="CSV to write.")]) -> None:
    """Write the frames' labels with one column a concept, as `concepts evaluate` reads them."""
    from fastmapping._io.outputs import Outputs
    from fastmapping._io.writers import write_table
    from fastmapping.papers.fcm.dataset import CONCEPTS
    from fastmapping.papers.fcm.published import published_labels

    with Outputs("published labels", [out]).writing(out):
        write_table(out, published_labels()[list(CONCEPTS)])
