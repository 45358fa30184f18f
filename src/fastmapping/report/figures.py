"""The job that draws any paper's figure."""

from pathlib import Path
from typing import Any

from fastmapping._io.drawing import Canvas
from fastmapping._io.files import write_text
from fastmapping._io.writers import write_table
from fastmapping._runtime.jobs import call


def draw_figure(
    function: str,
    settings: dict[str, Any],
    dpi: int,
    font_size: float,
    for_print: bool,
    png: Path,
    pdf: Path,
    values: Path,
    **inputs: Path | list[Path],
) -> None:
    """Call `function` with its settings, its input files and a canvas that saves both formats.

    It may return a table of the values that it has drawn, which is written to `values`.
    """
    canvas = Canvas([png, pdf], dpi, font_size, for_print)
    if (drawn := call(function, settings | inputs | {"canvas": canvas})) is None:
        write_text(values, "")
    else:
        write_table(values, drawn.round(3))
