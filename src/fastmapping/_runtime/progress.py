"""Progress as whole lines, which stay readable when several jobs share a terminal or a log."""

import sys
import time

SECONDS_BETWEEN_LINES = 15


class Progress:
    """Reports on `total` units of work, of which `done` were finished before this process."""

    def __init__(self, name: str, total: int, unit: str, done: int = 0) -> None:
        self.name, self.total, self.unit, self.done_before = name, total, unit, done
        self.started = self.shown = time.monotonic()

    def update(self, done: int, **figures: float) -> None:
        now = time.monotonic()
        if done < self.total and now - self.shown < SECONDS_BETWEEN_LINES:
            return
        self.shown = now
        rate = max(done - self.done_before, 1) / max(now - self.started, 1e-9)
        minutes_left = max(self.total - done, 0) / rate / 60
        parts = [
            f"{self.name}: {done:,}/{self.total:,} {self.unit}",
            f"{rate:,.0f}/s",
            f"{minutes_left:.1f} min left",
            *(f"{name} {value:.3g}" for name, value in figures.items()),
        ]
        print(", ".join(parts), file=sys.stderr, flush=True)
