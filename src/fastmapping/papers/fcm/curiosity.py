"""The job that tabulates what the curious agents' curiosity paid for along their training."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.encoders.payments import QUIET, REWARDED
from fastmapping.papers.fcm.legend import OUR_WORLDS

HEALTH = ["reward", "clipped", "value_loss", "entropy", "code_spread"]
STRETCHES = 20  # of equal length on a log axis, so that rare kinds of step occur in most
# What it means in the tower when a number of the vector rises. Any other name stands for itself.
IN_THE_TOWER = {QUIET: "other", REWARDED: "door", "time": "orb", "floor": "new floor"}
IN_THE_TOWER |= {f"{count} keys": "key" for count in range(6)}
ELSEWHERE = {QUIET: "other", "unused": "other"}  # a world with no vector has one unused number


def gather_curiosity(
    world: str, networks: list[tuple[str, int]], curves: list[Path], curiosity: Path
) -> None:
    """Write a row for each stretch of each network's training.

    All networks share their stretches, so that seeds of different lengths can be pooled. For each
    kind of step, `share <kind>` is its share of the steps, and `paid <kind>` is its part of the
    mean reward.
    """
    rows = pd.concat(map(pd.read_csv, curves), keys=networks, names=["encoder", "seed", None])
    rows["stretch"] = pd.cut(np.log(rows.steps), STRETCHES, labels=False)
    names = IN_THE_TOWER if world in OUR_WORLDS else ELSEWHERE
    tables = [
        _by_stretch(curve, names).assign(encoder=encoder, seed=seed)
        for (encoder, seed), curve in rows.groupby(["encoder", "seed"], sort=False)
    ]
    write_table(curiosity, pd.concat(tables).set_index(["encoder", "seed"]).reset_index())


def _by_stretch(curve: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    lengths = np.diff(curve.steps, prepend=0)
    kinds = curve.filter(regex="^(share|paid) ").rename(columns=partial(_renamed, names))
    figures = curve[HEALTH].join(kinds.T.groupby(level=0, sort=False).sum().T)
    sums = figures.mul(lengths, axis=0).assign(
        length=lengths, episodes=curve.episodes, floors=curve.top_floor * curve.episodes
    )
    sums = sums.groupby(curve.stretch).sum()
    table = sums[figures.columns].div(sums.length, axis=0)
    table.insert(0, "steps", sums.length.cumsum())
    return table.assign(top_floor=sums.floors / sums.episodes).reset_index()


def _renamed(names: dict[str, str], column: str) -> str:
    what, _, kind = column.partition(" ")
    return f"{what} {names.get(kind, kind)}"
