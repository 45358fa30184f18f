"""`fastmapping concepts learn`: learns concepts from examples, and saves them in a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from fastmapping import FastConceptMapper
    from fastmapping.concepts.encodings import Encodings


def learn(
    examples: Annotated[Path, Argument(help=options.ENCODINGS)],
    out: Annotated[Path, Option(dir_okay=False, help="The JSON file to create, or to add to.")],
    name: Annotated[
        str | None, Option(help="The name of the concept, if every row is an example of it.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(help=f"Use this in place of --name to learn several concepts. {options.LABELS}"),
    ] = None,
    background: Annotated[
        Path | None, Option(help="Unlabelled encodings of ordinary inputs, to adapt to.")
    ] = None,
    negatives: Annotated[
        Path | None, Option(help="Encodings of inputs without the concept, for use with --name.")
    ] = None,
    shots: Annotated[
        int | None, Option(min=1, help="Draw this many examples at random. Default: all.")
    ] = None,
    method: options.Method = None,
    activity: options.Activity = None,
    pairs: options.Pairs = None,
    order: options.Order = None,
    threshold: options.Threshold = None,
    fixed_activity: options.FixedActivity = None,
    false_alarms: options.FalseAlarms = None,
    replace: Annotated[
        bool, Option("--replace", help="Overwrite a concept that has the same name.")
    ] = False,
    key: options.Key = None,
    seed: Annotated[
        int, Option(min=0, help="The seed for --shots, and for breaking ties in a new file.")
    ] = 0,
) -> None:
    """Learn concepts from a few examples. An existing file keeps its concepts and its settings."""
    if bool(name and name.strip()) == bool(labels) or (labels and negatives):
        raise InputError("give either --name (and perhaps --negatives), or --labels")
    if false_alarms is not None and not background:
        raise InputError("--false-alarms needs --background, on whose rows the cut is set")
    if false_alarms is not None and threshold is not None:
        raise InputError("--false-alarms sets the cut in place of --threshold: give one of them")

    import numpy as np
    from filelock import FileLock

    from fastmapping._io.outputs import Outputs
    from fastmapping._io.texts import composed
    from fastmapping.concepts.encodings import expected_by, read_encodings
    from fastmapping.concepts.linear import NEED_NEGATIVES
    from fastmapping.concepts.trials import draw_others

    # An existing file is never simply overwritten. It is loaded and added to, or else refused.
    Outputs("concepts learn", [out], [examples, labels, background, negatives], carried=[out])
    taught = read_encodings(examples, key)
    unlabelled, against = (read_encodings(p, key) if p else None for p in (background, negatives))
    everything = {composed(str(name).strip()): np.arange(len(taught.values))}
    lessons = taught.labelled_by(labels) if labels else everything
    given = {"method": method, "activity": activity, "fixed_activity": fixed_activity}
    of_fcm = {"pairs": pairs, "order": order, "threshold": threshold}
    target = out.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    # The lock keeps two commands that run at once from losing each other's concepts.
    with FileLock(target.with_name(f".{target.name}.lock")):
        is_new = not (out.is_file() and out.stat().st_size)
        settings = given | of_fcm
        mapper = _new(unlabelled, settings, seed) if is_new else _existing(out, settings)
        origins = (each.origin for each in (unlabelled, taught, against) if each and each.origin)
        mapper.origin_ = mapper.origin_ or next(origins, {})
        expected = expected_by(mapper, background if is_new and background else out)
        rows = taught.fitted_to(expected)
        others = against.fitted_to(expected) if against else None
        if not (labels or against) and mapper.method in NEED_NEGATIVES:
            raise InputError(f"{mapper.method} needs --negatives")
        pool = unlabelled.fitted_to(expected) if unlabelled and not is_new else None
        known = {str(each): each for each in mapper.concepts_}
        for concept, positives in lessons.items():
            if concept in known and not replace:
                raise InputError(f"{out} has {concept!r} already: --replace overwrites it")
            if (count := shots or len(positives)) > len(positives):
                found = f"{concept!r} has {len(positives)} examples"
                raise InputError(f"{found}, fewer than {shots} shots")
            # Each concept starts from the same seed, so that its name and position do not matter.
            rng = np.random.default_rng(seed)
            chosen = rows[np.sort(rng.choice(positives, count, replace=False))]
            if labels and mapper.method in NEED_NEGATIVES:
                others = rows[draw_others(positives, len(rows), shots or len(rows), rng)]
            spelt = known.get(concept, concept)
            mapper.add_concept(spelt, chosen, others, pool, replace)
            if unlabelled and false_alarms is not None:
                used = [rows[positives], *([] if others is None else [others])]
                ordinary = _without(unlabelled.fitted_to(expected), np.concatenate(used))
                mapper.set_cut(spelt, ordinary, false_alarms)
                if mapper.detect(chosen)[:, [*mapper.concepts_].index(spelt)].mean() <= 0.5:
                    raise InputError(
                        f"with that cut, {concept!r} would miss its own examples: give a "
                        "background that does not show it, or accept more false alarms"
                    )
            pool = None  # The mapper now has the background, so later concepts need not pass it.
        mapper.save(out)
    print(f"Learnt {', '.join(lessons)} by {mapper.readout_}.", end=" ")
    print(f"Concepts in {out}: {len(mapper.concepts_)}")


def _without(background: "np.ndarray", used: "np.ndarray") -> "np.ndarray":
    """Return the rows that are not among those used, which would bias a cut that is set on them."""
    import numpy as np
    from sklearn.metrics import pairwise_distances_argmin_min

    from fastmapping.concepts.views import pool_of

    rows = pool_of(background)
    distances = pairwise_distances_argmin_min(rows, used.astype(float))[1]
    # One input's activations differ a little with the batch that it was encoded in.
    return rows[distances > 1e-4 * np.linalg.norm(rows, axis=1)]


def _new(background: "Encodings | None", given: dict[str, Any], seed: int) -> "FastConceptMapper":
    import pandas as pd

    from fastmapping import FastConceptMapper

    if background is None:
        raise InputError(
            "a new file needs --background: encodings of ordinary inputs, which need no labels"
        )
    table = pd.DataFrame(background.values, columns=background.units, copy=False)
    return FastConceptMapper(**given, random_state=seed).fit(table)


def _existing(path: Path, given: dict[str, Any]) -> "FastConceptMapper":
    """Load a concept file, and refuse any given setting that differs from the file's."""
    from fastmapping import FastConceptMapper

    mapper = FastConceptMapper.load(path)
    for setting, value in given.items():
        if value not in (None, saved := getattr(mapper, setting)):
            has = f"no {setting} set" if saved is None else f"{setting} {saved}"
            raise InputError(f"{path} has {has}, not {value}: write to another file")
    return mapper
