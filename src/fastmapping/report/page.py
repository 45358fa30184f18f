"""Joins the papers' parts into the report, which is one file that needs no other."""

import json
from pathlib import Path

import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping._runtime.settings import read_yaml
from fastmapping.report.provenance import run_times, versions
from fastmapping.report.templating import render


def write_report(
    titles: dict[str, str],
    published_only: bool,
    config: Path,
    claims: Path,
    parts: list[Path],
    benchmarks: Path,
    page: Path,
    provenance: Path,
    times: Path,
) -> None:
    """Write the page, and the versions and run times that it ends with.

    `titles` has each paper's title by its name, in the order of `parts`.
    """
    verdicts = pd.read_csv(claims)
    papers = [
        {
            "name": name,
            "title": title,
            "rows": verdicts[verdicts.id.str.startswith(f"{name}.")].to_dict("records"),
            "html": part.read_text(encoding="utf-8"),
        }
        for (name, title), part in zip(titles.items(), parts, strict=True)
    ]
    made_with, cost = versions(), run_times(benchmarks)
    write_text(provenance, json.dumps(made_with, indent=2) + "\n")
    write_table(times, cost)
    about = {"preset": read_yaml(config)["preset"], "published_only": published_only}
    write_text(page, render("page.html.j2", parts=papers, versions=made_with, times=cost, **about))
