"""Progress as whole lines, which stay readable in a log."""

import sys
import time

from tqdm import tqdm

SECONDS_BETWEEN_LINES = 15
LINE = "{desc}: {percentage:.0f}% ({n:,}/{total:,} {unit}), {remaining} left{postfix}"


class Progress:
    """Reports on `total` units of work, of which `done` were finished before this process."""

    def __init__(self, name: str, total: int, unit: str, done: int = 0) -> None:
        self.name, self.total, self.unit, self.done_before = name, total, unit, done
        self.started = self.shown = time.monotonic()

    def update(self, done: int, **figures: float) -> None:
        """Note that `done` units are finished in all. `figures` are shown beside that."""
        now = time.monotonic()
        if done < self.total and now - self.shown < SECONDS_BETWEEN_LINES:
            return
        self.shown = now
        line = tqdm.format_meter(
            *(min(done, self.total), self.total, now - self.started),
            prefix=self.name,
            unit=self.unit,
            bar_format=LINE,
            postfix=", ".join(f"{name} {value:.3g}" for name, value in figures.items()),
            initial=self.done_before,
        )
        print(line, file=sys.stderr, flush=True)
