"""`fastmapping concepts`: few-shot read-outs on a user's own encodings."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from fastmapping.errors import InputError

app = typer.Typer(help="Read concepts from encodings.", no_args_is_help=True)


@app.command()
def evaluate(
    encodings: Annotated[Path, Argument(help=".npy with one row a frame and one column a unit.")],
    labels: Annotated[
        Path, Argument(help="CSV, TSV or .npy: one 0/1 column a concept, or one of class names.")
    ],
    shots: Annotated[int, Option(help="Examples to learn from.")] = 5,
    trials: Annotated[
        int, Option(min=1, max=100_000, help="Repeats, each with new examples.")
    ] = 100,
    pairs: Annotated[int, Option(help="Patterns in a concept (the pattern complexity).")] = 10,
    order: Annotated[int, Option(help="Units in a pattern: 1, 2 or 3.")] = 2,
    threshold: Annotated[
        float, Option(help="Evidence, 0 to 1, at which a concept is present.")
    ] = 0.2,
    method: Annotated[
        Literal["fcm", "svm"], Option(help="svm is also shown as many negatives as examples.")
    ] = "fcm",
    protocol: Annotated[
        Literal["held-out", "authors"],
        Option(help="authors draws examples with replacement and leaves them in the test."),
    ] = "held-out",
    fixed_activity: Annotated[
        float | None,
        Option(min=0, help="One activity threshold for all units, not each one's mean."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="Seeds the trials and the breaking of ties.")] = 0,
    out: Annotated[
        Path | None, Option(dir_okay=False, help="CSV to write, one row a trial.")
    ] = None,
) -> None:
    """Learn each concept from a few examples, and test it on as many rows with as without it."""
    import numpy as np
    from pydantic import ValidationError

    from fastmapping.concepts.evaluate import evaluate
    from fastmapping.concepts.fcm import active_units
    from fastmapping.concepts.inputs import read_encodings, read_labels
    from fastmapping.concepts.scoring import SCORES
    from fastmapping.concepts.settings import Readout
    from fastmapping.config import explain
    from fastmapping.files import write_table

    try:
        readout = Readout(method=method, shots=shots, pairs=pairs, order=order, threshold=threshold)
    except ValidationError as error:
        raise InputError(f"invalid option:\n{explain(error)}") from None
    if out and out.resolve() in (encodings.resolve(), labels.resolve()):
        raise InputError(f"--out would overwrite the input {out}")
    code = read_encodings(encodings)
    concepts = read_labels(labels, len(code))
    active = active_units(code, fixed_activity)
    if (share := active.mean()) > 0.9:
        print(
            f"warning: {share:.0%} of the units count as active, so every frame looks alike. "
            "A centred code has means near 0: use the raw activations, or set --fixed-activity.",
            file=sys.stderr,
        )
    table = evaluate(active, concepts, readout, trials, protocol, np.random.default_rng(seed))
    means = table.groupby("concept", sort=False)[list(SCORES)].mean()
    if out:
        # A leading apostrophe keeps a spreadsheet from running a concept's name as a formula.
        write_table(
            out, table.assign(concept=table.concept.str.replace(r"^([=+\-@])", r"'\1", regex=True))
        )
    print(f"Means over {trials} trials of {shots} shots (chance accuracy is 0.5):")
    print(means.reset_index().to_string(index=False, float_format="%.3f"))
