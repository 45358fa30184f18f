"""Fills the report's templates."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

from fastmapping._io.templates import environment_for

SHARED = Path(__file__).with_name("templates")


def render(template: str, *folders: Path, **values: Any) -> str:
    """The template of that name, from the first of `folders` that has it, or else a shared one."""
    environment = environment_for(*folders, SHARED)
    environment.filters |= {"number": _number, "setting": _setting}
    environment.filters |= {"code": _code, "changed": _changed}
    return environment.get_template(template).render(values)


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


def _number(value: float, unit: str = "") -> str:
    if unit == "p" and value < 0.001:
        return "< 0.001"
    decimals = {"p": 3, "AUC": 2, "r": 2, "log-odds": 2, "evidence": 2}.get(unit, 1)
    return "" if pd.isna(value) else f"{value:z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def _setting(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return "on" if value else "off"
    return f"{value:,}" if isinstance(value, int) else str(value)
