"""`fastmapping concepts encode`: a folder of images through any PyTorch model."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

MODEL = "module:name of a torch.nn.Module or of what builds one, or weights from our workflow."


def encode(
    images: Annotated[Path, Argument(help="A folder of images, which may have subfolders.")],
    model: Annotated[str, Option(help=MODEL)],
    out: Annotated[Path, Option(dir_okay=False, help=".npz, which keeps file names, or .npy.")],
    layer: Annotated[str, Option(help="Such as features.3. Default: the model's output.")] = "",
    weights: Annotated[Path | None, Option(help="Its state_dict, as safetensors.")] = None,
    pool: Annotated[
        Literal["mean", "max", "first", "flatten"], Option(help="Over places or tokens.")
    ] = "mean",
    unit_axis: Annotated[
        int | None, Option(help="Of the layer's output. Default: 1 of maps, the last of tokens.")
    ] = None,
    size: Annotated[
        int | None, Option(min=1, max=4096, help="Scale and cut each image to this square.")
    ] = None,
    grey: Annotated[bool, Option("--grey", help="One channel, not RGB.")] = False,
    transform: Annotated[
        str | None, Option(help="module:name of a function from a PIL image to the model's input.")
    ] = None,
    labels: Annotated[
        Path | None, Option(dir_okay=False, help="CSV to write, with each image's subfolder.")
    ] = None,
    batch_size: Annotated[int, Option(min=1, max=4096, help="Images at once.")] = 32,
) -> None:
    """Save a layer's activations for each image. The model gets [n, channel, row, column], 0..1."""
    if out.suffix.lower() not in (".npz", ".npy"):
        raise InputError(f"--out must end in .npz or .npy, not {out.name!r}")
    if transform and (size or grey):
        raise InputError("--transform takes the place of --size and --grey")
    options.keep_apart([out, labels], [weights])

    import numpy as np
    import pandas as pd

    from fastmapping.encoders import images as reading
    from fastmapping.encoders.layers import layer_activations
    from fastmapping.files import atomic, write_array, write_table
    from fastmapping.image_files import find_images
    from fastmapping.texts import not_a_formula
    from fastmapping.user_code import blaming, find

    paths = find_images(images)
    names = [path.relative_to(images).as_posix() for path in paths]
    if labels and (loose := [name for name in names if "/" not in name]):
        raise InputError(f"--labels needs every image in a subfolder, and {loose[0]} is not")
    network, own_transform = reading.load_model_named(model, weights)
    with blaming(f"the transform {transform} could not be loaded"):
        prepare = find(transform) if transform else own_transform
    batches = reading.image_batches(
        paths, prepare or reading.plain_transform(size, grey), batch_size
    )
    with blaming(f"{model} failed on the images"):
        encodings = layer_activations(network, layer, batches, pool, unit_axis)
    if out.suffix.lower() == ".npy":
        write_array(out, encodings)
    else:
        with atomic(out) as scratch, scratch.open("wb") as file:
            np.savez(file, encodings=encodings, names=names)
    if labels:
        table = pd.DataFrame({"file": names, "class": [name.split("/")[0] for name in names]})
        write_table(labels, table.map(not_a_formula))
    print(f"Wrote {len(encodings):,} images by {encodings.shape[1]:,} units to {out}")
