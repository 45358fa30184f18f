"""Fills the report's template. Pictures are embedded, so the page is one file."""

import base64
import io
import json
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from PIL import Image

from fastmapping.config import Config, read_yaml
from fastmapping.files import write_table, write_text
from fastmapping.report.claims import load_claims
from fastmapping.report.departures import REASONS, find_departures
from fastmapping.report.provenance import run_times, versions

SOURCES = ("published", "tower")
SECTIONS = {
    "accuracy": "Accuracy by concept (the paper's Figure 6)",
    "shots": "Number of examples (Figure 7)",
    "parameters": "Pattern complexity and threshold (Figure 8)",
    "readouts": "Other read-outs and rewards",
    "sparsity": "Sparsity (section 3.1)",
    "thresholds": "Activity thresholds (Figure 11)",
    "tsne": "t-SNE (Figure 5)",
    "extraction": "Extracting a concept (Figure 3)",
    "detection": "Detecting concepts (Figure 4)",
    "learning": "Learning",
    "reconstructions": "Reconstructions",
    "views": "The built-in tower (Figure 9)",
    "contact-sheet": "The test set",
    "film": "The agents at play",
}


def write_report(
    config: Path,
    paper_preset: Path,
    definitions: Path,
    template: Path,
    claims: Path,
    concepts: Path,
    figures: list[Path],
    captions: list[Path],
    benchmarks: Path,
    page: Path,
    provenance: Path,
    times: Path,
) -> None:
    settings = Config.model_validate(read_yaml(config))
    found = pd.read_csv(claims).set_index("id", drop=False).to_dict("index")
    judged: list[dict[str, Any]] = [
        {"claim": claim, "rows": {source: found[claim.id_for(source)] for source in claim.sources}}
        for claim in load_claims(definitions)
    ]
    departures = find_departures(settings, read_yaml(paper_preset))
    caption_of = {path.stem: path.read_text(encoding="utf-8") for path in captions}
    sections = []
    for name, title in SECTIONS.items():
        shown = [path for path in figures if path.stem.startswith(f"{name}-")]
        sources = [source for source in SOURCES if any(f"-{source}" in path.stem for path in shown)]
        sections.append(
            {
                "name": name,
                "title": title,
                "caption": caption_of[name],
                "pictures": {path.name: _embedded(path) for path in shown},
                "claims": [each for each in judged if each["claim"].figure == name],
                "departures": {s: [d for d in departures if d.affects(s, name)] for s in sources},
            }
        )
    by_seed = pd.read_csv(concepts).pivot_table(
        "accuracy", ["source", "encoder", "seed"], "concept", sort=False
    )
    made_with, cost = versions(), run_times(benchmarks)

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": _number, "setting": _setting}
    html = environment.from_string(template.read_text(encoding="utf-8")).render(
        config=settings,
        judged=judged,
        sections=sections,
        departures=departures,
        reasons=REASONS,
        has_published="published" in by_seed.index,
        by_seed=100 * by_seed.assign(mean=by_seed.mean(axis=1)),
        versions=made_with,
        times=cost,
    )
    write_text(provenance, json.dumps(made_with, indent=2) + "\n")
    write_table(times, cost)
    write_text(page, html)


def _embedded(picture: Path) -> str:
    """As WebP, a third of the size of the PNG or GIF."""
    encoded = io.BytesIO()
    with Image.open(picture) as image:
        image.save(encoded, "WEBP", quality=60 if picture.suffix == ".gif" else 88, save_all=True)
    return "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()


def _number(value: float, unit: str = "") -> str:
    if unit == "p" and value < 0.001:
        return "< 0.001"
    decimals = {"p": 3, "AUC": 2}.get(unit, 1)
    return "" if pd.isna(value) else f"{value:z,.{decimals}f}"


def _setting(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return "on" if value else "off"
    return f"{value:,}" if isinstance(value, int) else str(value)
