"""What all figures share: Okabe and Ito's colour-blind-safe palette, a title, and saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from fastmapping._io.files import atomic

BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
PINK, SKY, RED = "#CC79A7", "#56B4E9", "#D55E00"
BLACK, GREY, PALE = "#000000", "#777777", "#CCCCCC"
# Each series has a marker too, so that colour never carries meaning alone.
SERIES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker}
    for colour, marker in zip((ORANGE, GREEN, RED, SKY, PINK, BLUE), "^osDvP", strict=True)
]
COLUMN, PAGE = 3.4, 7.0  # the usual widths of a journal's column and page, in inches
PRINT_POINTS, PRINT_SHARPNESS = 7, 2

Size = tuple[float, float]


@dataclass(frozen=True)
class Canvas:
    """The files that a figure is saved to, and its resolution and font size.

    A figure `for_print` has a fixed width and font size, and leaves its title to the caption.
    """

    files: list[Path]
    dpi: int = 150
    font_size: float = 9
    for_print: bool = False

    @contextmanager
    def drawing(
        self, title: str, source: str, size: Size, printed: Size | None = None
    ) -> Iterator[Figure]:
        """Yield a figure of `size` inches, and save it when the block ends.

        `source` says where its data came from, and stands in brackets after the title. For print
        the size is `printed`, or else `size` at the width of a page.
        """
        look: Any = {
            "font.size": PRINT_POINTS if self.for_print else self.font_size,
            "axes.titlesize": "medium",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "lines.markersize": 3.2 if self.for_print else 4.5,
            "pdf.fonttype": 42,
        }
        title, dpi = f"{title} ({source})", self.dpi
        if self.for_print:
            size, dpi = printed or (PAGE, size[1] * PAGE / size[0]), dpi * PRINT_SHARPNESS
        with matplotlib.rc_context(look):
            figure = Figure(figsize=size, layout="constrained")
            if not self.for_print:
                figure.suptitle(title, fontweight="bold")
            yield figure
            for file in self.files:
                about = {".png": {"Title": title}, ".pdf": {"Title": title, "CreationDate": None}}
                with atomic(file) as scratch:
                    figure.savefig(scratch, dpi=dpi, metadata=about.get(file.suffix))
                figure.set_layout_engine("none")  # the layout takes most of the time, and is done


def words(name: str) -> str:
    """A name such as `time_left` as the heading "Time left"."""
    return name.replace("_", " ").capitalize()
