"""The paper's two architectures, which are the best of Lake and Baroni (2018)."""

from typing import NamedTuple


class Architecture(NamedTuple):
    """The size of a network, its dropout rate, and whether it has attention."""

    layers: int
    width: int
    dropout: float
    attends: bool

    def halvings(self, narrowest: int) -> list[int]:
        """List the full width and each repeated half of it, down to `narrowest`."""
        widths = [self.width >> n for n in range(self.width.bit_length())]
        return [width for width in widths if width >= min(narrowest, self.width)]


ARCHITECTURES = {
    "lstm": Architecture(layers=2, width=200, dropout=0.5, attends=False),
    "attention": Architecture(layers=1, width=100, dropout=0.1, attends=True),
}
LEARNING_RATE, MAX_GRADIENT_NORM, TEACHER_FORCING = 1e-3, 5.0, 0.5
