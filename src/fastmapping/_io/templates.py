"""The Jinja environment of every HTML page that we write."""

from pathlib import Path

import jinja2


def environment_for(*folders: Path) -> jinja2.Environment:
    """It escapes every value, and takes a template from the first of `folders` that has it."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
