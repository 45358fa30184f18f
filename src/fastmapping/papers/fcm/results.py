"""The numbers of one source, each with its bootstrap replicates."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from fastmapping.claims.estimates import Resampled
from fastmapping.claims.verdicts import NotRun
from fastmapping.concepts.scoring import SCORES


class Cell(NamedTuple):
    """The draws of one concept at one setting of one sweep."""

    is_permuted: bool
    encoder: str
    sweep: str
    setting: str
    concept: str


class Results:
    """Looks up scores in a table of draws, and other measures in a table of their own.

    `shots` is the usual number of examples, and a mean over concepts is over `concepts`.
    """

    def __init__(
        self, draws: pd.DataFrame, measures: pd.DataFrame, shots: int, concepts: list[str]
    ) -> None:
        self.draws, self.measures, self.shots, self.concepts = draws, measures, shots, concepts
        self.seeds = sorted(set(draws.seed))
        self.seed_counts = draws.groupby("encoder", sort=False).seed.nunique().to_dict()
        keys = [draws.draw == "permutation", "encoder", "sweep", "setting", "concept"]
        rows = draws.groupby(keys, sort=False).indices
        self._rows = {Cell(*key): numbers for key, numbers in rows.items()}
        self._scores = draws[list(SCORES)].to_numpy()

    @classmethod
    def read(cls, draws: Path, measures: list[Path], shots: int, concepts: list[str]) -> "Results":
        joined = pd.concat(map(pd.read_csv, measures), ignore_index=True)
        return cls(read_parts([draws]), joined, shots, concepts)

    def of_seed(self, seed: int) -> "Results":
        draws, measures = (table[table.seed == seed] for table in (self.draws, self.measures))
        return Results(draws, measures, self.shots, self.concepts)

    def settings(self, encoder: str, sweep: str) -> list[float]:
        """The values that a sweep took, in ascending order."""
        cells = (cell for cell in self._rows if cell[:3] == (False, encoder, sweep))
        return sorted({float(cell.setting) for cell in cells})

    def score(
        self,
        encoder: str,
        concept: str | None = None,
        sweep: str = "shots",
        setting: float | str | None = None,
        score: str = "accuracy",
    ) -> Resampled:
        """A fraction, for one concept or the mean of all. By default it is at the usual shots."""
        by_seed = self._by_seed(False, encoder, concept, sweep, setting, score)
        return Resampled.mean_over_seeds(by_seed)

    def p_above_chance(
        self, encoder: str, concept: str | None = None, shots: int | None = None
    ) -> float:
        """How often permuted labels score as well as the true ones."""
        null = self._by_seed(True, encoder, concept, "shots", shots, "accuracy").mean(axis=0)
        as_good = null >= self.score(encoder, concept, "shots", shots).value
        return (1 + as_good.sum()) / (1 + len(null))

    def measure(self, encoder: str, name: str) -> Resampled:
        rows = self.measures[(self.measures.encoder == encoder) & (self.measures.measure == name)]
        if rows.empty:
            raise left_out(f"the {name} of the {encoder} encoder")
        return Resampled.mean_over_seeds(rows.value.to_numpy().reshape(rows.seed.nunique(), -1))

    def summary(self) -> pd.DataFrame:
        """Every cell of the sweeps, and the mean over concepts, with intervals."""
        rows = []
        swept = dict.fromkeys(cell[1:4] for cell in self._rows if not cell.is_permuted)
        for encoder, sweep, setting in swept:
            for concept in (*self.concepts, None):
                row: dict[str, object] = {"encoder": encoder, "sweep": sweep, "setting": setting}
                row["concept"] = concept or "mean"
                for score in SCORES:
                    found = self.score(encoder, concept, sweep, setting, score).estimate()
                    low, high = np.clip([found.low, found.high], 0, 1)
                    row |= {score: found.value, f"{score}_low": low, f"{score}_high": high}
                if Cell(True, encoder, sweep, setting, self.concepts[0]) in self._rows:
                    row["p_above_chance"] = self.p_above_chance(encoder, concept, int(setting))
                rows.append(row)
        return pd.DataFrame(rows)

    def _by_seed(
        self,
        is_permuted: bool,
        encoder: str,
        concept: str | None,
        sweep: str,
        setting: float | str | None,
        score: str,
    ) -> np.ndarray:
        """A row of draws for each of the encoder's seeds."""
        if concept and concept not in self.concepts:
            raise NotRun(f"This world has no concept {concept}.")
        setting = self.shots if setting is None else setting
        name = setting if isinstance(setting, str) else f"{setting:g}"
        concepts = [concept] if concept else self.concepts
        try:
            rows = [self._rows[Cell(is_permuted, encoder, sweep, name, c)] for c in concepts]
        except KeyError:
            raise left_out(f"the {encoder} encoder with {sweep} {name}") from None
        draws = self._scores[np.array(rows), SCORES.index(score)].mean(axis=0)
        return draws.reshape(self.seed_counts[encoder], -1)


def left_out(what: str) -> NotRun:
    return NotRun(f"This run's settings leave out {what}.")


def read_parts(parts: list[Path]) -> pd.DataFrame:
    """The tables of single jobs, one below the other."""
    tables = (pd.read_csv(path, dtype={"setting": str}) for path in parts)
    return pd.concat(tables, ignore_index=True)
