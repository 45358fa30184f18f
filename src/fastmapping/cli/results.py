"""The commands that check, record and compare finished runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping.report.checks import Checks

Run = Annotated[Path, Argument(help="A run's folder, such as results/laptop.")]
Expected = Annotated[
    Path | None, Option(help="The recorded run. Default: results/expected/ and the run's preset.")
]


def verify(run: Run, expected: Expected = None) -> None:
    """See that a run is whole, and compare it with the recorded one.

    It exits with 1 if the run is damaged or differs, and with 3 if it lacks the authors' data.
    """
    from fastmapping._runtime.installed import PROJECT
    from fastmapping.report.verify import expected_folder, verify_run

    if expected is None:
        nearby = expected_folder(run)
        expected = nearby if nearby.is_dir() else PROJECT / nearby
    comparison = verify_run(run, expected, _checks_of(run))
    print(comparison)
    raise typer.Exit(comparison.status)


def check() -> None:
    """Recompute the recorded results without training, and compare them with the README.

    Run it in a clone of the repository. It exits with 1 if anything disagrees.
    """
    from fastmapping._runtime.installed import CHECKOUT
    from fastmapping.manual.marks import EXPECTED, check_pages
    from fastmapping.report.check import check_files, recompute
    from fastmapping.report.findings import Finding, describe

    project = Path() if EXPECTED.is_dir() else CHECKOUT
    if not project:
        raise InputError(f"there is no {EXPECTED} here: run this in a clone of the repository")
    findings = [check_files(project / EXPECTED)]
    if not findings[0].problems:
        findings.append(check_pages(project))
    if findings[-1].problems:
        findings.append(Finding("nothing", "everything else, until these problems are mended"))
    else:
        findings += recompute(project / EXPECTED, _checks_of)
    print(describe(findings))
    raise typer.Exit(any(each.problems for each in findings))


def record(
    run: Run,
    more_seeds: Annotated[
        list[Path] | None, Option(help="A run with other seeds, to measure the spread over seeds.")
    ] = None,
    expected: Expected = None,
    networks: Annotated[
        bool, Option("--networks", help="Also keep its headline networks, in models/ beside it.")
    ] = False,
    brief: Annotated[
        bool, Option("--brief", help="Leave out the report and most figures, which take 7 MB.")
    ] = False,
) -> None:
    """Keep a run's tables, figures and report as what `verify` compares with."""
    from fastmapping.report.record import record_networks, record_run
    from fastmapping.report.verify import expected_folder

    expected = expected or expected_folder(run)
    checks = _checks_of(run).values()
    record_run(run, more_seeds or [], expected, checks, brief)
    if networks:
        record_networks(run, expected, checks)
    print(f"Recorded in {expected}")


def compare(
    first: Run,
    second: Run,
    figure: Annotated[
        Path, Option(dir_okay=False, help="The figure to write, as PNG, PDF or SVG.")
    ] = Path("comparison.png"),
    every_number: Annotated[
        bool, Option("--all", help="List every number that differs, not only the largest changes.")
    ] = False,
) -> None:
    """Show the settings, verdicts, numbers and figures in which two runs differ."""
    from fastmapping._io.outputs import Outputs
    from fastmapping.report.differences import Differences, Results
    from fastmapping.report.side_by_side import draw_differences

    if figure.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"--figure must end in .png, .pdf or .svg, and {figure} does not")
    outputs = Outputs("compare", [figure])
    runs = (Results.read(run, _checks_of(run).values()) for run in (first, second))
    differences = Differences(*runs)
    print(differences.describe(every_number))
    with outputs.writing(figure):
        draw_differences(differences, figure)
    print(f"\nThe figure is {figure}")


def _checks_of(run: Path) -> dict[str, "Checks"]:
    """The checks of each paper that the run reproduces."""
    from fastmapping._runtime.settings import read_yaml
    from fastmapping.papers import find_paper
    from fastmapping.report.checks import existing

    if not (run / "config.yaml").exists() and (inner := sorted(run.glob("*/config.yaml"))):
        raise InputError(f"{run} is not a run's folder, but {inner[0].parent} is")
    papers = read_yaml(existing(run / "config.yaml")).get("papers", [])
    return {name: find_paper(name).make_checks(name) for name in papers}
