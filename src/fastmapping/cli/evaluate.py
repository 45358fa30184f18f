"""`fastmapping concepts evaluate`: measures few-shot accuracy on a user's own encodings."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

FIGURES = (".png", ".pdf", ".svg")


def evaluate(
    encodings: Annotated[Path, Argument(help=options.ENCODINGS)],
    labels: Annotated[Path, Argument(help=options.LABELS)],
    shots: Annotated[int, Option(help="The number of examples to learn from.")] = 5,
    trials: Annotated[
        int, Option(min=1, max=100_000, help="The number of trials. Each draws new examples.")
    ] = 100,
    method: options.Method = None,
    activity: options.Activity = None,
    pairs: options.Pairs = None,
    order: options.Order = None,
    threshold: options.Threshold = None,
    fixed_activity: options.FixedActivity = None,
    background: Annotated[
        Path | None, Option(help="Unlabelled encodings to adapt to. Default: ENCODINGS.")
    ] = None,
    protocol: Annotated[
        Literal["held-out", "authors"],
        Option(
            help="held-out never tests the examples. authors draws them with replacement, leaves "
            "them in the test, and implies --activity paper."
        ),
    ] = "held-out",
    key: options.Key = None,
    seed: Annotated[
        int, Option(min=0, help="The seed of the trials and of the breaking of ties.")
    ] = 0,
    out: Annotated[
        Path | None, Option(dir_okay=False, help="A CSV file to write, with a row for each trial.")
    ] = None,
    figure: Annotated[
        Path | None, Option(dir_okay=False, help=f"A figure to write: {', '.join(FIGURES)}.")
    ] = None,
) -> None:
    """Measure how well each concept can be read from a few examples.

    Each trial tests as many rows with the concept as without it, so chance is 0.5.
    """
    from fastmapping._io.outputs import Outputs
    from fastmapping._io.texts import not_a_formula
    from fastmapping._io.writers import write_table
    from fastmapping.concepts.cases import cases_beside
    from fastmapping.concepts.encodings import read_encodings
    from fastmapping.concepts.evaluate import evaluate
    from fastmapping.concepts.scoring import SCORES
    from fastmapping.concepts.settings import checked_readout

    if figure and figure.suffix.lower() not in FIGURES:
        raise InputError(f"--figure must end in one of {', '.join(FIGURES)}")
    if background and fixed_activity is not None:
        raise InputError("--background does nothing with --fixed-activity: give one of them")
    outputs = Outputs("concepts evaluate", [out, figure], [encodings, labels, background])
    code = read_encodings(encodings, key)
    positives, negatives = code.labelled_by(labels), None
    if cases := cases_beside(labels, positives):
        positives = {each.concept: each.positives for each in cases}
        negatives = {each.concept: each.negatives for each in cases}
        print(f"{labels} is a run's test set, so the frames are those of cases.csv beside it.")
    is_the_runs = cases and encodings.name.endswith(".test.npy")
    readout = checked_readout(
        "paper" if protocol == "authors" or is_the_runs else "tails",
        method=method,
        activity=activity,
        pairs=pairs,
        order=order,
        threshold=threshold,
        fixed_activity=fixed_activity,
        shots=shots,
    )
    unlabelled = read_encodings(background, key).fitted_to(code) if background else None
    table = evaluate(code.values, positives, readout, trials, protocol, seed, unlabelled, negatives)
    means = table.groupby("concept", sort=False)[list(SCORES)].mean()
    if code.skipped:
        print(f"Columns that are not units: {', '.join(code.skipped)}")
    print(f"Read-out: {readout}")
    print(f"Means over {trials} trials of {shots} shots (chance accuracy is 0.5):")
    print(means.reset_index().to_string(index=False, float_format="%.3f"))
    if len(means) > 1:
        print(f"Mean accuracy: {means.accuracy.mean():.3f}")
    if out:
        safe = table.assign(concept=table.concept.map(not_a_formula), activity=readout.rule)
        with outputs.writing(out):
            write_table(out, safe)
    if figure:
        from fastmapping.concepts.figure import draw_trials

        with outputs.writing(figure):
            draw_trials(table, str(readout), figure)
