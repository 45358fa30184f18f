"""Joins the papers' parts into the report, which is one file that needs no other."""

import json
from pathlib import Path

import pandas as pd

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping._runtime.settings import read_yaml
from fastmapping.report.provenance import command_for, run_times, versions
from fastmapping.report.templating import render


def write_report(
    published_only: bool,
    config: Path,
    claims: Path,
    parts: list[Path],
    benchmarks: Path,
    page: Path,
    provenance: Path,
    times: Path,
) -> None:
    """Write the page, and the versions and run times that it ends with."""
    verdicts, settings = pd.read_csv(claims), read_yaml(config)
    papers = [json.loads(part.read_bytes()) for part in parts]
    for paper in papers:
        paper["rows"] = verdicts[verdicts.id.str.startswith(f"{paper['name']}.")].to_dict("records")
    made_with = {"command": command_for(settings, published_only), **versions()}
    write_text(provenance, json.dumps(made_with, indent=2) + "\n")
    write_table(times, cost := run_times(benchmarks))
    about = {"settings": settings, "published_only": published_only, "made_with": made_with}
    write_text(page, render("page.html.j2", parts=papers, times=cost, **about))
