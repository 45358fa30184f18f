"""One source's numbers, each as an estimate followed by its bootstrap replicates.

Such a vector is called `Draws`. Arithmetic on them gives the draws of a difference or a maximum,
correctly paired, so any statistic gets its interval from `interval`.
"""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fastmapping.concepts.scoring import SCORES
from fastmapping.names import CONCEPTS

Draws: TypeAlias = np.ndarray
NORMAL_95 = 1.96


class NotRun(LookupError):
    """The run did not compute what a claim needs."""


def interval(draws: Draws) -> tuple[float, float]:
    """95%, from the bootstrap's standard error; NaN when there are no replicates."""
    margin = NORMAL_95 * draws[1:].std(ddof=1) if len(draws) > 2 else np.nan
    return draws[0] - margin, draws[0] + margin


class Results:
    def __init__(self, draws: pd.DataFrame, measures: pd.DataFrame, shots: int) -> None:
        self.draws, self.measures, self.shots = draws, measures, shots
        self.seeds = sorted(set(draws.seed))
        self.seed_counts = draws.groupby("encoder", sort=False).seed.nunique().to_dict()
        keys = [draws.draw == "permutation", "encoder", "sweep", "setting", "concept"]
        self._rows = draws.groupby(keys, sort=False).indices
        self._scores = draws[list(SCORES)].to_numpy()

    @classmethod
    def read(cls, draws: Path, measures: list[Path], shots: int) -> "Results":
        joined = pd.concat(map(pd.read_csv, measures), ignore_index=True)
        return cls(pd.read_csv(draws, dtype={"setting": str}), joined, shots)

    def of_seed(self, seed: int) -> "Results":
        draws, measures = (table[table.seed == seed] for table in (self.draws, self.measures))
        return Results(draws, measures, self.shots)

    def settings(self, encoder: str, sweep: str) -> list[float]:
        return sorted({float(key[3]) for key in self._rows if key[:3] == (False, encoder, sweep)})

    def score(
        self,
        encoder: str,
        concept: str | None = None,
        sweep: str = "shots",
        setting: float | str | None = None,
        score: str = "accuracy",
    ) -> Draws:
        """A fraction, for one concept or the mean of all; by default at the usual shots."""
        return _over_seeds(self._by_seed(False, encoder, concept, sweep, setting, score))

    def p_above_chance(
        self, encoder: str, concept: str | None = None, shots: int | None = None
    ) -> float:
        """How often permuted labels score as well as the true ones."""
        null = self._by_seed(True, encoder, concept, "shots", shots, "accuracy").mean(axis=0)
        return (1 + (null >= self.score(encoder, concept, "shots", shots)[0]).sum()) / (
            1 + len(null)
        )

    def measure(self, encoder: str, name: str) -> Draws:
        rows = self.measures[(self.measures.encoder == encoder) & (self.measures.measure == name)]
        if rows.empty:
            raise NotRun(f"the {name} of the {encoder} encoder")
        return _over_seeds(rows.value.to_numpy().reshape(rows.seed.nunique(), -1))

    def summary(self) -> pd.DataFrame:
        """Every cell of the sweeps, and the mean over concepts, with intervals."""
        rows = []
        for encoder, sweep, setting in dict.fromkeys(key[1:4] for key in self._rows if not key[0]):
            for concept in (*CONCEPTS, None):
                row = {
                    "encoder": encoder,
                    "sweep": sweep,
                    "setting": setting,
                    "concept": concept or "mean",
                }
                for score in SCORES:
                    draws = self.score(encoder, concept, sweep, setting, score)
                    low, high = np.clip(interval(draws), 0, 1)
                    row |= {score: draws[0], f"{score}_low": low, f"{score}_high": high}
                if (True, encoder, sweep, setting, CONCEPTS[0]) in self._rows:
                    row["p_above_chance"] = self.p_above_chance(encoder, concept, int(setting))
                rows.append(row)
        return pd.DataFrame(rows)

    def _by_seed(
        self,
        permuted: bool,
        encoder: str,
        concept: str | None,
        sweep: str,
        setting: float | str | None,
        score: str,
    ) -> np.ndarray:
        setting = self.shots if setting is None else setting
        name = setting if isinstance(setting, str) else f"{setting:g}"
        try:
            rows = [
                self._rows[permuted, encoder, sweep, name, c]
                for c in ([concept] if concept else CONCEPTS)
            ]
        except KeyError:
            raise NotRun(f"the {encoder} encoder with {sweep} {name}") from None
        return (
            self._scores[np.array(rows), SCORES.index(score)]
            .mean(axis=0)
            .reshape(self.seed_counts[encoder], -1)
        )


def _over_seeds(by_seed: np.ndarray) -> Draws:
    """The mean over seeds. Each replicate also resamples the seeds, alike for every quantity."""
    (seeds, draws), mean = by_seed.shape, by_seed.mean(axis=0)
    if seeds > 1:
        chosen = np.random.default_rng(0).integers(seeds, size=(seeds, draws - 1))
        # A plain bootstrap of a few seeds is far too narrow. This widens it to Student's interval.
        widening = np.sqrt(seeds / (seeds - 1)) * stdtrit(seeds - 1, 0.975) / NORMAL_95
        mean[1:] += widening * (by_seed[chosen, 0].mean(axis=0) - mean[0])
    return mean
