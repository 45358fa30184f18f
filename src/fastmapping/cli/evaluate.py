"""`fastmapping concepts evaluate`: few-shot accuracy on a user's own encodings."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

FIGURES = (".png", ".pdf", ".svg")


def evaluate(
    encodings: Annotated[Path, Argument(help=options.ENCODINGS)],
    labels: Annotated[Path, Argument(help=options.LABELS)],
    shots: Annotated[int, Option(help="Examples to learn from.")] = 5,
    trials: Annotated[
        int, Option(min=1, max=100_000, help="Repeats, each with new examples.")
    ] = 100,
    method: Annotated[options.Method, Option(help=options.METHODS)] = "fcm",
    pairs: Annotated[int, Option(help="FCM: patterns in a concept (the complexity).")] = 10,
    order: Annotated[int, Option(help="FCM: units in a pattern, 1, 2 or 3.")] = 2,
    threshold: Annotated[
        float, Option(help="FCM: evidence, 0 to 1, at which a concept is present.")
    ] = 0.2,
    fixed_activity: options.FixedActivity = None,
    background: Annotated[
        Path | None, Option(help="Unlabelled encodings to adapt to. Default: ENCODINGS.")
    ] = None,
    protocol: Annotated[
        Literal["held-out", "authors"],
        Option(help="authors draws examples with replacement and leaves them in the test."),
    ] = "held-out",
    key: options.Key = None,
    seed: Annotated[int, Option(min=0, help="Seeds the trials and the breaking of ties.")] = 0,
    out: Annotated[
        Path | None, Option(dir_okay=False, help="CSV to write, one row a trial.")
    ] = None,
    figure: Annotated[
        Path | None, Option(dir_okay=False, help=f"A figure to write: {', '.join(FIGURES)}.")
    ] = None,
) -> None:
    """Learn each concept from a few examples, and test it on as many rows with as without it."""
    import numpy as np

    from fastmapping.concepts.encodings import read_encodings
    from fastmapping.concepts.evaluate import evaluate
    from fastmapping.concepts.labels import read_labels
    from fastmapping.concepts.scoring import SCORES
    from fastmapping.concepts.settings import checked_readout
    from fastmapping.files import write_table
    from fastmapping.texts import not_a_formula

    of_fcm = {"pairs": pairs, "order": order, "threshold": threshold}
    readout = checked_readout(method=method, shots=shots, fixed_activity=fixed_activity, **of_fcm)
    options.keep_apart([out, figure], [encodings, labels, background])
    if figure and figure.suffix.lower() not in FIGURES:
        raise InputError(f"--figure must end in one of {', '.join(FIGURES)}")
    code, names, units = read_encodings(encodings, key)
    concepts, unlabelled = read_labels(labels, len(code), names), code
    if background:
        found = read_encodings(background, key)
        unlabelled = found.fitted_to(units, code.shape[1], background, encodings)
    rng = np.random.default_rng(seed)
    table = evaluate(code, concepts, readout, trials, protocol, rng, unlabelled)
    if out:
        write_table(out, table.assign(concept=table.concept.map(not_a_formula)))
    means = table.groupby("concept", sort=False)[list(SCORES)].mean()
    print(f"Means over {trials} trials of {shots} shots (chance accuracy is 0.5):")
    print(means.reset_index().to_string(index=False, float_format="%.3f"))
    if len(means) > 1:
        print(f"Mean accuracy: {means.accuracy.mean():.3f}")
    if figure:
        from fastmapping.report.figures.own import draw_trials

        draw_trials(table, method, figure)
