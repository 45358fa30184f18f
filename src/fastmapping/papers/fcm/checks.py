"""How runs on fast concept mapping are verified, recorded and compared."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._runtime.settings import flattened, read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.errors import InputError
from fastmapping.report.checks import ROUNDING, Checks, Comparison, read_result

CELL = ["source", "encoder", "concept", "shots"]
# On the authors' data everything is seeded, so only rounding may differ. t-SNE magnifies even that.
PUBLISHED_ACCURACY, PUBLISHED_TSNE = 0.001, 0.05
LEAST_SEED_MARGIN = 0.01
# Settings that shape no single network's results.
APART = {"preset", "output", "store", "papers", "seeds", "one_seed", "agent_steps", "variants"}
APART |= {"instructions", "rnn", "experiment", "figures", "device", "extra_seeds", "fair_test"}
APART |= {"left_out", "legs", "agent_cores", "frozen"}


class FcmChecks(Checks):
    kept = ("concepts.csv", *(f"tables/*/{n}.csv" for n in ("sweeps", "networks", "traces")))
    kept += ("tables/*/methods.csv", "tables/*/readouts.csv", "tables/*/curiosity.csv")
    kept += ("tables/legs.csv",)

    def check_comparable(self, ours: dict[str, Any], theirs: dict[str, Any]) -> None:
        if len({each.get("tower", {}).get("backend", "built-in") for each in (ours, theirs)}) > 1:
            raise InputError("only one of the two runs was made in Unity")
        if ours.get("world", "tower") != theirs.get("world", "tower"):
            raise InputError("the two runs were made in different worlds")
        if len({each.get("tower", {}).get("colours", "usual") for each in (ours, theirs)}) > 1:
            raise InputError("only one of the two runs has tower.colours shuffled")

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        if was.source == PUBLISHED:
            margin = PUBLISHED_TSNE if ".tsne-" in was.id else ROUNDING
            comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
            comparison.check_verdict(now, was)
            return
        seeds = read_result(comparison.expected / "seeds/claims.csv", ["id", "ours"])
        seeds = seeds[seeds.id == was.id]
        if not np.isnan(was.low):  # the fewest and most active units scatter too widely
            width = (was.high - was.low) * (2 if len(seeds) == 1 else 1)
            margin = max(2 * np.ptp(seeds.ours), width)
            comparison.check(was.id, now.ours, seeds.ours.min() - margin, seeds.ours.max() + margin)
        comparison.check_verdict(now, was, is_firm=now.ours == was.ours)

    def compare_tables(self, comparison: Comparison) -> None:
        columns = [*CELL, "seed", "accuracy"]
        cells = dict(list(read_result(comparison.run / "concepts.csv", columns).groupby(CELL)))
        by_seed = read_result(comparison.expected / "seeds/concepts.csv", columns)
        by_cell = by_seed.groupby(CELL).accuracy
        recorded = by_cell.agg(["min", "max"])
        # A few seeds say little about one cell's spread, so an encoder's cells share the widest.
        spread = (recorded["max"] - recorded["min"]).groupby(CELL[:2]).max()
        spread[by_cell.size().groupby(CELL[:2]).max() == 1] = spread.max()  # one seed says nothing
        has_published = any(key[0] == PUBLISHED for key in cells)
        for key, (lowest, highest) in recorded.iterrows():
            name, published = "{} {} {} at {} shots".format(*key), key[0] == PUBLISHED
            margin = PUBLISHED_ACCURACY if published else max(spread[key[:2]], LEAST_SEED_MARGIN)
            if key not in cells and published and not has_published:
                comparison.not_run.append(name)
            elif key not in cells:
                comparison.differences.append(f"{name}: missing")
            else:
                for row in cells[key].itertuples():
                    bounds = lowest - margin, highest + margin
                    comparison.check(f"{name}, seed {row.seed}", row.accuracy, *bounds)

    def files_to_record(self, run: Path) -> list[str]:
        """Of all legs, only the end of the furthest is kept, since each takes 14 MB."""
        if not (run / "tables/legs.csv").exists():
            return [*self.kept]
        legs = read_result(run / "tables/legs.csv", ["encoder", "seed", "end"])
        encoder, seed, end = legs.loc[legs.end.idxmax(), ["encoder", "seed", "end"]]
        return [*self.kept, f"models/legs/{encoder}-{seed}-{end}.leg.safetensors"]

    def tables_to_record(self, run: Path, more_seeds: list[Path]) -> dict[str, pd.DataFrame]:
        """Each seed's own accuracies and claims, from which `verify` takes its tolerances."""
        for other in more_seeds:
            if not _trains_alike(*(read_yaml(each / "config.yaml") for each in (run, other))):
                raise InputError(f"{other} and {run} differ in more than their seeds")
        runs = [run, *more_seeds]
        concepts = pd.concat(pd.read_csv(folder / "concepts.csv") for folder in runs)
        claims = pd.concat(pd.read_csv(folder / "tables/claims_by_seed.csv") for folder in runs)
        own = pd.read_csv(run / "concepts.csv")[["source", "encoder"]].drop_duplicates()
        concepts = concepts.merge(own).drop_duplicates(["source", "encoder", "seed", "concept"])
        return {
            "seeds/concepts.csv": concepts,
            "seeds/claims.csv": claims.drop_duplicates(["id", "seed"]),
        }

    def numbers(self, run: Path, current: set[str]) -> dict[str, float]:
        """The accuracy (%) of each encoder on each concept, as the mean over its seeds."""
        tables = [
            read_result(run / name, [*CELL[:3], "accuracy"])
            for name in current & {"concepts.csv", "concepts-published.csv"}
        ]
        if not tables and (figure := f"tables/{PUBLISHED}/accuracy.csv") in current:
            rows = read_result(run / figure, ["encoder", "sweep", "concept", "accuracy"])
            tables = [rows.query("sweep == 'shots' and concept != 'mean'").assign(source=PUBLISHED)]
        if not tables:
            return {}
        means = pd.concat(tables).groupby(CELL[:3]).accuracy.mean()
        return {f"accuracy: {', '.join(key)}": round(100 * each, 4) for key, each in means.items()}


def _trains_alike(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    """Whether the other run has all of our networks, with the same settings. It may have more."""
    shaping = [flattened({k: v for k, v in s.items() if k not in APART}) for s in (ours, theirs)]
    return shaping[0] == shaping[1] and all(
        theirs[section].get(name) == value
        for section in ("agent_steps", "variants")
        for name, value in ours[section].items()
        if value not in (0, None)
    )
