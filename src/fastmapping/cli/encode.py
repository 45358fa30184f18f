"""`fastmapping concepts encode`: runs a folder of images through any PyTorch model."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fastmapping.errors import InputError

MODEL = (
    "The module:name of a torch.nn.Module, or of a class or function that builds one. "
    "It may also be a weights file from our workflow."
)


def encode(
    images: Annotated[Path, Argument(help="A folder of images, which may have subfolders.")],
    model: Annotated[str, Option(help=MODEL)],
    out: Annotated[Path, Option(dir_okay=False, help="The .npz or .npy file to write.")],
    layer: Annotated[
        str, Option(help="The layer to read, such as features.3. Default: the model's output.")
    ] = "",
    weights: Annotated[
        Path | None, Option(help="The model's state_dict, as a safetensors file.")
    ] = None,
    pool: Annotated[
        Literal["mean", "max", "first", "flatten"],
        Option(help="How to pool each unit's values over places or tokens."),
    ] = "mean",
    unit_axis: Annotated[
        int | None,
        Option(
            help="The axis of the layer's output that holds its units. "
            "Default: the axis of its channels or features."
        ),
    ] = None,
    size: Annotated[
        int | None,
        Option(min=1, max=4096, help="Scale and crop each image to a square of this size."),
    ] = None,
    grey: Annotated[
        bool, Option("--grey", help="Give the model one channel instead of RGB.")
    ] = False,
    transform: Annotated[
        str | None,
        Option(help="The module:name of a function from a PIL image to the model's input."),
    ] = None,
    labels: Annotated[
        Path | None,
        Option(
            dir_okay=False, help="A CSV file to write, with each image's subfolder as its class."
        ),
    ] = None,
    batch_size: Annotated[
        int,
        Option(
            min=1, max=4096, help="The most images in a batch. Large images get smaller batches."
        ),
    ] = 32,
    random_weights: Annotated[
        bool, Option("--random-weights", help="Encode with an untrained model, as a control.")
    ] = False,
) -> None:
    """Save a layer's activations for each image in a folder.

    By default, the model gets images with their channels first and values from 0 to 1.
    """
    if out.suffix.lower() not in (".npz", ".npy"):
        raise InputError(f"--out must end in .npz or .npy, not {out.name!r}")
    if labels and labels.suffix.lower() in (".npy", ".npz"):
        raise InputError(f"--labels writes CSV, so its name cannot end in {labels.suffix}")
    if transform and (size or grey):
        raise InputError("--transform takes the place of --size and --grey")
    is_ours = model.lower().endswith(".safetensors")
    if is_ours and (weights or size or grey):
        raise InputError(
            f"{model} has its own weights and size: leave out --weights, --size, --grey"
        )

    from fastmapping._io.images import counted, list_folder
    from fastmapping._io.outputs import Outputs

    outputs = Outputs("concepts encode", [out, labels], [weights, Path(model) if is_ours else None])
    files, others = list_folder(images)
    if labels and (loose := [path for path in files if path.parent == images]):
        raise InputError(f"--labels needs every image in a subfolder, and {loose[0]} is not")

    from fastmapping._runtime.user_code import standard_name
    from fastmapping.concepts.encodings import write_encodings
    from fastmapping.encoders.activations import transforms
    from fastmapping.encoders.activations.images import ImageBatches, encode_images
    from fastmapping.encoders.activations.named_models import load_model_named, load_our_encoder
    from fastmapping.encoders.activations.row_names import write_folder_labels
    from fastmapping.encoders.layers import LayerReader

    named = load_our_encoder(Path(model)) if is_ours else load_model_named(model, weights)
    if transform:
        prepare = transforms.named_transform(transform)
    elif named.frame_size:
        prepare = transforms.frame_transform(named.frame_size)
    else:
        prepare = transforms.plain_transform(size, grey)
    reader = LayerReader(named.network, layer, pool, unit_axis)
    batches = ImageBatches(images, files, prepare, batch_size)
    values, names, origin = encode_images(named, reader, batches, random_weights)
    origin |= {
        "size": str(size or "as stored"),
        "colour": "grey" if grey else "RGB",
        "transform": standard_name(transform or "none"),
    }
    with outputs.writing(out):
        write_encodings(out, values, names, origin)
    if labels:
        with outputs.writing(labels):
            write_folder_labels(labels, names)
    print(f"Wrote {len(values):,} images by {values.shape[1]:,} units to {out}")
    if others:
        print(f"Files left out as not images: {others.total():,} ({counted(others)})")
