"""`fastmapping concepts encode`: runs images or texts through a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError


def encode(
    inputs: Annotated[Path, Argument(help=options.INPUTS)],
    model: Annotated[str, Option(help=options.MODEL)],
    out: Annotated[Path, Option(dir_okay=False, help="The .npz or .npy file to write.")],
    layer: Annotated[
        str, Option(help="The layer to read, such as features.3. Default: the model's output.")
    ] = "",
    weights: options.Weights = None,
    pool: options.Pool = None,
    unit_axis: options.UnitAxis = None,
    size: options.Size = None,
    grey: options.Grey = False,
    transform: options.Transform = None,
    labels: Annotated[
        Path | None,
        Option(
            dir_okay=False, help="A CSV file to write, with each input's subfolder as its class."
        ),
    ] = None,
    batch_size: options.BatchSize = 32,
    random_weights: options.RandomWeights = False,
) -> None:
    """Save a layer's activations for each image or text.

    By default, your own model gets images with their channels first and values from 0 to 1.
    """
    if out.suffix.lower() not in (".npz", ".npy"):
        raise InputError(f"--out must end in .npz or .npy, not {out.name!r}")
    if labels and labels.suffix.lower() in (".npy", ".npz"):
        raise InputError(f"--labels writes CSV, so its name cannot end in {labels.suffix}")

    from fastmapping._io.outputs import Outputs
    from fastmapping._io.writers import write_table
    from fastmapping.concepts.inputs import open_inputs

    outputs = Outputs("concepts encode", [out, labels], [inputs, weights, Path(model)])
    found = open_inputs(inputs)
    table = found.label_table() if labels else None

    from fastmapping.concepts.encodings import write_encodings
    from fastmapping.encoders.activations.choosing import ModelOptions
    from fastmapping.encoders.activations.feeding import encode_inputs

    chosen = ModelOptions(
        weights, random_weights, size, grey, transform, pool, unit_axis, batch_size
    )
    (code,) = encode_inputs(found, [chosen.feeder(model, layer, found.are_texts)])
    with outputs.writing(out):
        write_encodings(out, code.values, found.names, code.origin)
    if labels:
        with outputs.writing(labels):
            write_table(labels, table)
    print(f"Wrote {len(found):,} {found.kind} by {code.values.shape[1]:,} units to {out}")
    print(found.note(), end="")
