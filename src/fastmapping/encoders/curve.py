"""An agent's learning curve, which takes the same room however long it trains."""

import pandas as pd
import torch
from torch import Tensor, nn

POINTS = 100
MEANS = ("entropy", "value_loss", "kl", "clip_fraction", "explained_variance", "reward")
COLUMNS = (*MEANS, "episodes", "floors", "updates")


class Curve(nn.Module):
    """Sums over stretches of training. They are a buffer, so that checkpoints hold them."""

    sums: Tensor

    def __init__(self, updates: int) -> None:
        super().__init__()
        self.updates = updates
        self.register_buffer("sums", torch.zeros(POINTS, len(COLUMNS), dtype=torch.float64))

    @property
    def done(self) -> int:
        return int(self.sums[:, -1].sum())

    def add(self, figures: dict[str, float], top_floors: list[int]) -> float:
        """Note an update, and the episodes that ended in it. Returns the recent top floor."""
        stretch = self.done * POINTS // self.updates
        values = [*(figures[name] for name in MEANS), len(top_floors), sum(top_floors), 1]
        self.sums[stretch] += self.sums.new_tensor(values)
        *_, episodes, floors, _ = self.sums[max(stretch - 3, 0) : stretch + 1].sum(0).tolist()
        return floors / max(episodes, 1)

    def table(self, steps_per_update: int) -> pd.DataFrame:
        sums = pd.DataFrame(self.sums.numpy(), columns=COLUMNS).query("updates > 0")
        curve = sums[list(MEANS)].div(sums.updates, axis=0)
        curve.insert(0, "steps", sums.updates.cumsum().astype(int) * steps_per_update)
        return curve.assign(
            episodes=sums.episodes.astype(int), top_floor=sums.floors / sums.episodes
        )
