from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.report.figures import Canvas


def toss_coin(tosses: int, measures: Path) -> None:
    share = np.random.default_rng(0).integers(2, size=tosses).mean()
    table = pd.DataFrame({"who": ["coin"], "measure": ["heads"], "value": [share]})
    margin = 1.96 * np.sqrt(share * (1 - share) / tosses)
    table.assign(low=share - margin, high=share + margin).to_csv(measures, index=False)


def draw_heads(measures: Path, canvas: Canvas) -> pd.DataFrame:
    table = pd.read_csv(measures)
    share = table.value[0]
    with canvas.drawing("Heads and tails", "a simulated coin", (5, 3)) as figure:
        figure.subplots().bar(["Heads", "Tails"], [share, 1 - share])
    return table
