"""An agent's learning curve, which takes the same memory however long the agent trains."""

from collections.abc import Iterable

import pandas as pd
import torch
from torch import Tensor, nn

POINTS = 100
MEANS = ("entropy", "value_loss", "kl", "clip_fraction", "explained_variance", "reward")


class Curve(nn.Module):
    """Sums the figures over stretches of training, in a buffer that checkpoints hold.

    `more` names an agent's own figures, beside the MEANS that every agent has.
    """

    sums: Tensor

    def __init__(self, updates: int, points: int = POINTS, more: Iterable[str] = ()) -> None:
        super().__init__()
        self.updates, self.means = updates, [*MEANS, *more]
        self.columns = [*self.means, "episodes", "floors", "updates"]
        self.register_buffer("sums", torch.zeros(points, len(self.columns), dtype=torch.float64))

    @property
    def done(self) -> int:
        """The number of updates so far."""
        return int(self.sums[:, -1].sum())

    @property
    def top_floor(self) -> float:
        """The mean top floor of the episodes in the last four stretches."""
        stretch = max(self.done - 1, 0) * len(self.sums) // self.updates
        *_, episodes, floors, _ = self.sums[max(stretch - 3, 0) : stretch + 1].sum(0).tolist()
        return floors / max(episodes, 1)

    def add(self, figures: dict[str, float], top_floors: list[int]) -> None:
        """Record one update's figures, and the top floors of the episodes that ended in it."""
        stretch = self.done * len(self.sums) // self.updates
        values = [*(figures[name] for name in self.means), len(top_floors), sum(top_floors), 1]
        self.sums[stretch] += self.sums.new_tensor(values)

    def table(self, steps_per_update: int) -> pd.DataFrame:
        """Return one row of means for each stretch, with the steps taken by its end."""
        sums = pd.DataFrame(self.sums.numpy(), columns=self.columns).query("updates > 0")
        curve = sums[self.means].div(sums.updates, axis=0)
        curve.insert(0, "steps", sums.updates.cumsum().astype(int) * steps_per_update)
        return curve.assign(
            episodes=sums.episodes.astype(int), top_floor=sums.floors / sums.episodes
        )
