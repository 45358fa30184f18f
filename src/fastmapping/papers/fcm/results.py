"""The numbers of one source, each with its bootstrap samples."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from fastmapping.claims.resampled import Draws, Resampled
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
        numbers = draws.select_dtypes("number")
        self.was_read = np.zeros(len(draws), bool)  # so that a record can keep just those rows
        self._columns = {name: numbers[name].to_numpy() for name in numbers}

    @classmethod
    def read(cls, draws: Path, measures: list[Path], shots: int, concepts: list[str]) -> Self:
        joined = pd.concat(map(pd.read_csv, measures), ignore_index=True)
        return cls(read_parts([draws]), joined, shots, concepts)

    def of_seed(self, seed: int) -> "Results":
        draws, measures = (table[table.seed == seed] for table in (self.draws, self.measures))
        return Results(draws, measures, self.shots, self.concepts)

    def score(
        self,
        encoder: str,
        concept: str | None = None,
        sweep: str = "shots",
        setting: float | str | None = None,
        score: str = "accuracy",
    ) -> Resampled:
        """A fraction, for one concept or the mean of all. By default it is at the usual shots."""
        rows = self._find(False, encoder, concept, sweep, setting)
        values, noise = (self._columns[n][rows].mean(axis=0) for n in (score, f"{score}_noise"))
        return Resampled(Draws.of(values, noise, self._columns["trials"][rows[0]]))

    def trials(
        self, encoder: str, concept: str | None, sweep: str, setting: float | str | None
    ) -> int:
        """The number of trials behind that score's estimate."""
        return self._columns["trials"][self._find(False, encoder, concept, sweep, setting)[0, 0, 0]]

    def chance(self, encoder: str, concept: str | None, shots: int | None) -> np.ndarray:
        """The accuracy with permuted labels, as [seed, permutation].

        It is a little above a half when the examples stay in the test.
        """
        rows = self._find(True, encoder, concept, "shots", shots)
        return self._columns["accuracy"][rows].mean(axis=0)

    def lead_over_chance(
        self, encoder: str, concept: str | None = None, shots: int | None = None
    ) -> Resampled:
        chance = self.chance(encoder, concept, shots).mean(axis=1, keepdims=True)
        return self.score(encoder, concept, "shots", shots).minus(Resampled(Draws.exact(chance)))

    def p_above_chance(
        self, encoder: str, concept: str | None = None, shots: int | None = None
    ) -> float:
        """For one network, how often permuted labels score as well. For more, a test over seeds."""
        if self.seed_counts[encoder] > 1:
            return self.lead_over_chance(encoder, concept, shots).p_above_zero()
        (null,) = self.chance(encoder, concept, shots)
        as_good = null >= self.score(encoder, concept, "shots", shots).value
        return (1 + as_good.sum()) / (1 + len(null))

    def spread_over_trials(
        self, encoder: str, concept: str, sweep: str, setting: float | str, score: str
    ) -> float:
        """The standard deviation of a score over single trials."""
        rows = self._find(False, encoder, concept, sweep, setting)
        noise, trials = (self._columns[name][rows] for name in (f"{score}_noise", "trials"))
        return float(np.sqrt(np.nanmean(noise**2 * trials)))

    def measure(self, encoder: str, name: str) -> Resampled:
        rows = self.measures[(self.measures.encoder == encoder) & (self.measures.measure == name)]
        if rows.empty:
            raise left_out(f"the {name} of the {encoder} encoder")
        return resampled_measure(rows)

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
                if sweep == "tuned":
                    own = self._find(False, encoder, concept, sweep, setting)
                    row["chosen"] = self._columns["chosen"][own].mean()
                rows.append(row)
        return pd.DataFrame(rows)

    def _find(
        self,
        is_permuted: bool,
        encoder: str,
        concept: str | None,
        sweep: str,
        setting: float | str | None,
    ) -> np.ndarray:
        """The numbers of the table's rows, as [concept, seed, draw]."""
        if concept and concept not in self.concepts:
            raise NotRun(f"This world has no concept {concept}.")
        setting = self.shots if setting is None else setting
        name = setting if isinstance(setting, str) else f"{setting:g}"
        concepts = [concept] if concept else self.concepts
        try:
            rows = [self._rows[Cell(is_permuted, encoder, sweep, name, c)] for c in concepts]
        except KeyError:
            raise left_out(f"the {encoder} encoder with {sweep} {name}") from None
        self.was_read[np.concatenate(rows)] = True
        return np.reshape(rows, (len(concepts), self.seed_counts[encoder], -1))


def resampled_measure(rows: pd.DataFrame) -> Resampled:
    """From one measure's rows, seed by seed. Only a measure that has trials has noise."""
    columns = rows.reindex(columns=["value", "noise", "trials"]).fillna({"noise": 0, "trials": 1})
    return Resampled(Draws.of(*columns.to_numpy().T.reshape(3, rows.seed.nunique(), -1)))


def left_out(what: str) -> NotRun:
    return NotRun(f"This run's settings leave out {what}.")


def read_parts(parts: list[Path]) -> pd.DataFrame:
    """The tables of single jobs, one below the other."""
    tables = (pd.read_csv(path, dtype={"setting": str}) for path in parts)
    return pd.concat(tables, ignore_index=True)
