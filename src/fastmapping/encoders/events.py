"""Finds events, which are the rare changes in what an agent observes.

Nothing here knows what a number of the vector means, or what any object looks like.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

from fastmapping.encoders.rollout import Step

RARE = 0.03  # a change is an event if it is among this share of the largest rises or falls
COMPARED = 30_000  # the number of recent changes that it is compared with
COLOUR_STEP = 16  # of 256, in each of red, green and blue

# The kinds of event. A rise in each number of the vector follows these, and then a fall in each.
RESTART, NOTHING, VANISHING = -1, 0, 1
FIRST_OF_VECTOR = 2


class EventFinder(nn.Module):
    """Calling it with a step returns the kind of each game's event. It works on the CPU."""

    changes: Tensor  # [step, game, channel]; the last channel is what vanished from view
    quantiles: Tensor  # of those changes: the low one, the median and the high one
    steps: Tensor
    counts: Tensor  # how often each rise and each fall of the vector has been an event

    def __init__(self, games: int, vector_size: int, vanishing: bool) -> None:
        super().__init__()
        self.kinds, self.vanishing = FIRST_OF_VECTOR + 2 * vector_size, vanishing
        steps, channels = -(-COMPARED // games), vector_size + 1
        # No comparison with NaN holds, so nothing is an event before the first `refit`.
        self.register_buffer("changes", torch.full((steps, games, channels), torch.nan))
        self.register_buffer("quantiles", torch.full((3, channels), torch.nan))
        self.register_buffer("counts", torch.zeros(2 * vector_size, dtype=torch.int64))
        self.register_buffer("steps", torch.zeros((), dtype=torch.int64))

    def forward(self, step: Step) -> np.ndarray:
        changes = self.changes.numpy()[int(self.steps) % len(self.changes)]
        self.steps += 1
        changes[:, :-1] = step.after["vector"] - step.before["vector"]
        frames = step.before["image"], step.after["image"]
        changes[:, -1] = vanished(*frames) if self.vanishing else 0
        changes[step.restarted] = np.nan
        low, median, high = self.quantiles.numpy()
        rose, fell = (changes >= high) & (changes > median), (changes <= low) & (changes < median)

        of_vector, counts = np.hstack([rose[:, :-1], fell[:, :-1]]), self.counts.numpy()
        counts += of_vector.sum(0)
        rarest = FIRST_OF_VECTOR + np.where(of_vector, counts, np.inf).argmin(1)
        cases = [step.restarted, of_vector.any(1), rose[:, -1]]
        return np.select(cases, [RESTART, rarest, VANISHING], NOTHING)

    def refit(self) -> None:
        """Decide anew, from the recent changes, how large a rare one is."""
        changes = self.changes.flatten(0, 1).numpy()
        self.quantiles.numpy()[:] = np.nanquantile(changes, [RARE, 0.5, 1 - RARE], axis=0)


@njit(cache=True)
def vanished(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return the share of the middle of each frame whose colour is nowhere in the next frame.

    Moving and turning shift colours about, and push them out at the edges. They seldom remove one
    from the middle. Colours that are one COLOUR_STEP apart count as the same.
    """
    count, size = before.shape[:2]
    levels, margin = 256 // COLOUR_STEP + 2, size // 4
    shares = np.zeros(count, np.float32)
    for n in range(count):
        seen = np.zeros((levels, levels, levels), np.bool_)
        for y in range(size):
            for x in range(size):
                red, green, blue = _levels(after, n, y, x)
                seen[red + 1, green + 1, blue + 1] = True
        for y in range(margin, size - margin):
            for x in range(margin, size - margin):
                red, green, blue = _levels(before, n, y, x)
                if not seen[red + 1, green + 1, blue + 1]:
                    shares[n] += not seen[red : red + 3, green : green + 3, blue : blue + 3].any()
    return shares / np.float32((size - 2 * margin) ** 2)


@njit(inline="always")
def _levels(frames: np.ndarray, n: int, y: int, x: int) -> tuple[int, int, int]:
    red, green, blue = frames[n, y, x, 0], frames[n, y, x, 1], frames[n, y, x, 2]
    return red // COLOUR_STEP, green // COLOUR_STEP, blue // COLOUR_STEP
