"""`fastmapping concepts compare`: from a folder of inputs to a page of scores and pictures."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping.concepts.settings import Readout

SEVERAL = "Repeat the option, or put commas between several."
METHODS = ["fcm", "prototype", "logistic"]
MAX_CELLS, ROWS_PRINTED = 200_000, 20


def compare(
    inputs: Annotated[Path, Argument(help=options.INPUTS)],
    model: Annotated[list[str], Option(help=f"{options.MODEL} Repeat the option for several.")],
    out: Annotated[Path, Option(file_okay=False, help="The folder to write to.")],
    layer: Annotated[
        list[str] | None,
        Option(help=f"A layer to read, such as 'encoder.layer.*'. {SEVERAL} Default: output."),
    ] = None,
    method: Annotated[
        list[str] | None, Option(help=f"A read-out. {SEVERAL} Default: {','.join(METHODS)}.")
    ] = None,
    shots: Annotated[
        list[str] | None, Option(help=f"The examples to learn from. {SEVERAL} Default: 5.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(help=f"{options.LABELS} Default: each subfolder is a class."),
    ] = None,
    trials: Annotated[
        int, Option(min=2, max=10_000, help="The number of trials. Each draws new examples.")
    ] = 30,
    false_alarms: options.FalseAlarms = None,
    activity: options.Activity = None,
    pairs: options.Pairs = None,
    order: options.Order = None,
    threshold: options.Threshold = None,
    pictures: options.Pictures = 5,
    pool: options.Pool = None,
    unit_axis: options.UnitAxis = None,
    weights: options.Weights = None,
    random_weights: options.RandomWeights = False,
    size: options.Size = None,
    grey: options.Grey = False,
    transform: options.Transform = None,
    batch_size: options.BatchSize = 32,
    seed: Annotated[int, Option(min=0, help="The seed of the trials.")] = 0,
) -> None:
    """Score models, layers and read-outs on your images or texts, and write a page that shows them.

    Every input passes through each model once.
    """
    from fastmapping._io.outputs import Outputs
    from fastmapping._io.texts import not_a_formula
    from fastmapping._io.writers import write_table
    from fastmapping.concepts.inputs import open_inputs
    from fastmapping.concepts.scoreboard import Design, score_all

    if false_alarms is not None and threshold is not None:
        raise InputError("--false-alarms sets the cut in place of --threshold: give one of them")
    settings = {"activity": activity, "pairs": pairs, "order": order, "threshold": threshold}
    readouts, counts = _readouts(_listed(method, METHODS), settings), _shots(_listed(shots, ["5"]))
    page, tables = out / "index.html", [out / "scores.csv", out / "summary.csv"]
    own_labels = None if labels else out / "labels.csv"
    Outputs("concepts compare", [page, *tables, own_labels], [inputs, labels])
    found, design = open_inputs(inputs), Design(trials, seed, false_alarms)
    panels = design.panels(marked := found.labels(labels), len(found), max(counts))

    from fastmapping.concepts.encodings import write_encodings
    from fastmapping.concepts.pages.writing import write_comparison
    from fastmapping.encoders.activations.choosing import ModelOptions
    from fastmapping.encoders.activations.feeding import encode_inputs

    chosen = ModelOptions(
        weights, random_weights, size, grey, transform, pool, unit_axis, batch_size
    )
    feeders = chosen.feeders([*dict.fromkeys(model)], _listed(layer, [""]), found.are_texts)
    names = [(each.model.name, its.name) for each in feeders for its in each.reader.layers]
    if (cells := len(names) * len(readouts) * len(counts) * len(panels)) > MAX_CELLS:
        raise InputError(f"{cells:,} settings and concepts are over the limit of {MAX_CELLS:,}")
    files = [out / "encodings" / name for name in _file_names(names)]
    outputs = Outputs("concepts compare", [page, *tables, own_labels, *files], [inputs, labels])
    codes = encode_inputs(found, feeders)
    for file, code in zip(files, codes, strict=True):
        with outputs.writing(file):
            write_encodings(file, code.values, found.names, code.origin)
    if own_labels:
        with outputs.writing(own_labels):
            write_table(own_labels, found.label_table())

    scores = score_all(codes, readouts, counts, panels, design)
    for file, table in zip(tables, scores, strict=True):
        named = table.assign(encodings=[f"encodings/{files[n].name}" for n in table.code])
        safe = {c: table[c].map(not_a_formula) for c in ("model", "layer", "concept") if c in table}
        with outputs.writing(file):
            write_table(file, named.assign(**safe).drop(columns="code"))
    with outputs.writing(page):
        write_comparison(page, found, codes, readouts[0], panels, design, scores, pictures)
    best = scores[1].sort_values("accuracy", ascending=False, kind="stable").head(ROWS_PRINTED)
    sizes = [f"{concept} ({len(rows):,})" for concept, rows in marked.items()]
    print(f"Concepts: {', '.join(sizes[:ROWS_PRINTED])}{', ...' * (len(sizes) > ROWS_PRINTED)}")
    print(f"Means over {len(panels):,} concepts in {len(found):,} {found.kind} (chance is 0.5):")
    columns = ["model", "layer", "method", "shots", "accuracy", "auroc"]
    print(best[columns].to_string(index=False, float_format="%.3f"))
    if earlier := {*files[0].parent.glob("[!.]*.npz")} - {*files}:
        print(f"Files in {files[0].parent} that are not from this comparison: {len(earlier):,}")
    print(f"{found.note()}Open {page}")


def _listed(given: list[str] | None, usual: list[str]) -> list[str]:
    parts = (part.strip() for each in given or usual for part in each.split(","))
    return [*dict.fromkeys(parts)]


def _shots(given: list[str]) -> list[int]:
    from fastmapping.concepts.scoreboard import PANEL

    for each in given:
        if not (each.isdecimal() and len(each) < 10 and 1 <= int(each) <= PANEL // 2):
            raise InputError(f"--shots takes whole numbers from 1 to {PANEL // 2}, not {each!r}")
    return [*dict.fromkeys(map(int, given))]


def _readouts(methods: list[str], settings: dict[str, Any]) -> list["Readout"]:
    """Give each method the settings that it uses. One that no method uses is refused."""
    from fastmapping.concepts.settings import USED_BY, checked_readout

    unused = {name: value for name, value in settings.items() if not {*USED_BY[name]} & {*methods}}
    return [
        checked_readout(
            method=each, **unused, **{k: v for k, v in settings.items() if each in USED_BY[k]}
        )
        for each in methods
    ]


def _file_names(layers: list[tuple[str, str]]) -> list[str]:
    """Name a file after each model and layer, and number the files only if two would be alike."""
    stems = [f"{model}-{layer or 'output'}" for model, layer in layers]
    stems = [re.sub(r"[^a-z0-9.]+", "-", stem.lower())[-150:].strip("-.") for stem in stems]
    is_numbered = len(set(stems)) < len(stems)
    return [f"{stem}{f'-{n}' * is_numbered}.npz" for n, stem in enumerate(stems, start=1)]
