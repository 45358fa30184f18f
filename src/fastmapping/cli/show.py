"""`fastmapping concepts show`: draws where saved concepts appear, and why."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping.concepts.inputs import Inputs, Labels


def show(
    concepts: Annotated[Path, Argument(help="The JSON file that `learn` wrote.")],
    inputs: Annotated[Path, Argument(help=options.INPUTS)],
    out: Annotated[Path, Option(help="The .html file to write, or a folder for index.html.")],
    concept: Annotated[
        list[str] | None, Option(help="A concept to show. Repeat it for several. Default: all.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(help=f"{options.LABELS} Default: the subfolders that are named after a concept."),
    ] = None,
    model: Annotated[
        str | None,
        Option(help=f"{options.MODEL} Default: the one on the Hub that the concepts came from."),
    ] = None,
    layer: Annotated[
        str | None, Option(help="The layer to read. Default: the one that the concepts came from.")
    ] = None,
    pictures: options.Pictures = 4,
    pool: options.Pool = None,
    unit_axis: options.UnitAxis = None,
    weights: options.Weights = None,
    random_weights: options.RandomWeights = False,
    size: options.Size = None,
    grey: options.Grey = False,
    transform: options.Transform = None,
    batch_size: options.BatchSize = 32,
) -> None:
    """Show each saved concept's hits, misses and false alarms, and where its evidence lies."""
    from fastmapping import FastConceptMapper
    from fastmapping._io.outputs import Outputs
    from fastmapping._io.texts import composed
    from fastmapping.concepts.inputs import open_inputs
    from fastmapping.concepts.pages.tiles import MOST_PICTURED

    if out.suffix.lower() in (".png", ".jpg", ".pdf", ".svg", ".csv", ".json"):
        raise InputError(f"--out is a web page or its folder, so it cannot end in {out.suffix}")
    page = out if out.suffix.lower() in (".html", ".htm") else out / "index.html"
    outputs = Outputs("concepts show", [page], [concepts, inputs, labels, weights])
    mapper = FastConceptMapper.load(concepts)
    known, origin = [*map(str, mapper.concepts_)], mapper.origin_
    wanted = [*dict.fromkeys(map(composed, concept or known))]
    for stray in (name for name in wanted if name not in known):
        raise InputError(f"{concepts} has no concept {stray!r}, only {', '.join(known)}")
    if not 0 < len(wanted) <= MOST_PICTURED:
        raise InputError(f"a page shows 1 to {MOST_PICTURED} concepts: choose them with --concept")
    # A concept file may come from anyone, so it never decides which of your code is run.
    if not (model or origin.get("model", "").startswith(("hf:", "timm:"))):
        source = origin.get("model", "a model that it does not name")
        raise InputError(f"{concepts} was learnt from {source}: give that model with --model")
    found = open_inputs(inputs)
    truth = _labels(found, labels, wanted)

    from fastmapping.concepts.pages.writing import write_galleries
    from fastmapping.encoders.activations.choosing import ModelOptions
    from fastmapping.encoders.activations.pooling import Pooling
    from fastmapping.encoders.activations.showing import galleries_of

    saved: Any = origin.get("pooling") if origin.get("pooling") in get_args(Pooling) else None
    if not transform and origin.get("size", "").isdecimal():
        size = size or min(int(origin["size"][:9]), 4096)
    grey = grey or origin.get("colour") == "grey"
    chosen = ModelOptions(
        weights, random_weights, size, grey, transform, pool or saved, unit_axis, batch_size
    )
    layer = origin.get("layer", "") if layer is None else layer
    feeder = chosen.feeder(model or origin["model"], layer, found.are_texts)
    made, galleries = galleries_of(mapper, concepts, wanted, found, truth, feeder, pictures)
    with outputs.writing(page):
        write_galleries(page, found, made, mapper.readout_, galleries)
    for gallery in galleries:
        print(f"{gallery.concept}: detected in {gallery.detected:,} of {len(found):,} {found.kind}")
    print(f"{found.note()}Open {page}")


def _labels(inputs: "Inputs", file: Path | None, wanted: list[str]) -> "Labels":
    """Return the truth where it is known. Inputs need no labels to be shown."""
    if not file:
        with suppress(InputError):
            return inputs.labels(None)
        return {}
    if (truth := inputs.labels(file)).keys().isdisjoint(wanted):
        raise InputError(f"the concept {wanted[0]!r} never appears in {file}")
    return truth
