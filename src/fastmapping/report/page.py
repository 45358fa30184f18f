"""Fills the report's templates. Pictures are embedded, so the page is one file."""

import base64
import io
import json
import re
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup, escape
from PIL import Image

from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping.config import Config, read_yaml
from fastmapping.papers.fcm.departures import REASONS, find_departures
from fastmapping.report.parts import Material, fcm_part, instruction_part
from fastmapping.report.provenance import run_times, versions

PAPERS = {
    "fcm": ("Fast concept mapping", fcm_part),
    "instructions": ("Compositional instructions", instruction_part),
}


def write_report(
    config: Path,
    paper_preset: Path,
    templates: list[Path],
    claims: Path,
    definitions: list[Path],
    tables: list[Path],
    figures: list[Path],
    captions: list[Path],
    benchmarks: Path,
    page: Path,
    provenance: Path,
    times: Path,
) -> None:
    settings = Config.model_validate(read_yaml(config))
    material = Material(
        files={path.name: path for path in (*definitions, *tables)},
        verdicts=pd.read_csv(claims).set_index("id", drop=False).to_dict("index"),
        pictures={path.name: _embedded(path) for path in figures},
        captions={path.stem: path.read_text(encoding="utf-8") for path in captions},
        departures=find_departures(settings, read_yaml(paper_preset)),
        world=settings.tower.source,
    )
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(
            {path.name: path.read_text(encoding="utf-8") for path in templates}
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "setting": _setting, "code": _code}
    environment.filters["changed"] = _changed
    environment.globals |= {"config": settings, "reasons": REASONS}
    parts = [
        {
            "name": name,
            "title": title,
            "rows": [row for key, row in material.verdicts.items() if key.startswith(f"{name}.")],
            "html": environment.get_template(f"{name}.html.j2").render(filling(material)),
        }
        for name, (title, filling) in PAPERS.items()
        if name in settings.papers
    ]
    made_with, cost = versions(), run_times(benchmarks)
    frame = environment.get_template("report.html.j2")
    write_text(provenance, json.dumps(made_with, indent=2) + "\n")
    write_table(times, cost)
    write_text(page, frame.render(parts=parts, versions=made_with, times=cost))


def _changed(sections: dict[str, Any]) -> str:
    """Such as `ppo: gamma 0.999, patience off; sparse: none`."""

    def values(section: dict[str, Any] | list[str]) -> str:
        if isinstance(section, list):
            return ", ".join(section) or "none"
        return ", ".join(f"{key.replace('_', ' ')} {_setting(v)}" for key, v in section.items())

    return "; ".join(f"{name}: {values(section)}" for name, section in sections.items())


def _code(text: str) -> Markup:
    """Shows what stands in backticks as code."""
    return Markup(re.sub("`(.*?)`", r"<code>\1</code>", str(escape(text))))


def _embedded(picture: Path) -> str:
    """As WebP, a third of the size of the PNG or GIF."""
    encoded = io.BytesIO()
    with Image.open(picture) as image:
        image.save(encoded, "WEBP", quality=60 if picture.suffix == ".gif" else 88, save_all=True)
    return "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()


def _number(value: float, unit: str = "") -> str:
    if unit == "p" and value < 0.001:
        return "< 0.001"
    decimals = {"p": 3, "AUC": 2, "r": 2, "log-odds": 2}.get(unit, 1)
    return "" if pd.isna(value) else f"{value:z,.{decimals}f}"


def _setting(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return "on" if value else "off"
    return f"{value:,}" if isinstance(value, int) else str(value)
