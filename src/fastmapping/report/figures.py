"""The job that draws any paper's figure."""

from pathlib import Path
from typing import Any

from fastmapping._io.drawing import Canvas
from fastmapping._runtime.jobs import call


def draw_figure(
    function: str,
    settings: dict[str, Any],
    dpi: int,
    font_size: float,
    png: Path,
    pdf: Path,
    **inputs: Path | list[Path],
) -> None:
    """Call `function` with its settings, its input files and a canvas that saves both formats."""
    call(function, settings | inputs | {"canvas": Canvas([png, pdf], dpi, font_size)})
