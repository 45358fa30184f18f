"""How runs on fast concept mapping are verified, recorded, checked and compared."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.writers import as_csv
from fastmapping._runtime.settings import flattened, read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.errors import InputError
from fastmapping.papers.fcm import recomputing
from fastmapping.papers.fcm.finished import FinishedRun
from fastmapping.papers.fcm.packing import packed_codes, packed_scores
from fastmapping.papers.fcm.settings import PLAYER
from fastmapping.papers.fcm.shipped import HEADLINE_KINDS, networks_to_ship
from fastmapping.report.checks import (
    ROUNDING,
    Checks,
    Comparison,
    Recomputation,
    Record,
    read_result,
)
from fastmapping.report.findings import Finding

CELL = ["source", "encoder", "concept", "shots"]
# On the authors' data everything is seeded, so only rounding may differ. t-SNE magnifies even that.
PUBLISHED_ACCURACY, PUBLISHED_TSNE = 0.001, 0.05
# A run has about a hundred accuracies, and a seed now and then misses or gains one concept.
DEVIATIONS, LEAST_DEVIATION = 5, 0.002
# Settings that shape no single network's results.
APART = {"preset", "output", "store", "papers", "seeds", "one_seed", "agent_steps", "variants"}
APART |= {"instructions", "rnn", "experiment", "figures", "device", "extra_seeds", "fair_test"}
APART |= {"left_out", "legs", "agent_cores", "frozen", "meta"}


class FcmChecks(Checks):
    kept = ("concepts.csv", *(f"tables/*/{n}.csv" for n in ("networks", "traces")))
    kept += ("tables/*/methods.csv", "tables/*/readouts.csv", "tables/*/curiosity.csv")
    kept += ("tables/legs.csv",)
    free_settings = ("seeds", "device", "agent_cores", "unity", "legs.go_on_from")

    def judge(self, run: Path, settings: dict[str, Any], claims: Path) -> None:
        FinishedRun(run, settings).judge(claims)

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        if was.source == PUBLISHED:
            margin = PUBLISHED_TSNE if ".tsne-" in was.id else ROUNDING
            comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
            comparison.check_verdict(now, was)
            return
        seeds = read_result(comparison.expected / "seeds/claims.csv", ["id", "ours"])
        seeds = seeds[seeds.id == was.id]
        if not np.isnan(was.low):  # the fewest and most active units scatter too widely
            margin = 2 * max(np.ptp(seeds.ours), was.high - was.low)
            comparison.check(was.id, now.ours, seeds.ours.min() - margin, seeds.ours.max() + margin)
        comparison.check_verdict(now, was, is_firm=now.ours == was.ours)

    def compare_tables(self, comparison: Comparison) -> None:
        columns = [*CELL, "seed", "accuracy"]
        cells = dict(list(read_result(comparison.run / "concepts.csv", columns).groupby(CELL)))
        by_seed = read_result(comparison.expected / "seeds/concepts.csv", columns)
        recorded = by_seed.groupby(CELL).accuracy.agg(["mean", "var"])
        # A few seeds say little about one cell's spread, so an encoder's cells pool theirs.
        # Even that can be small by chance, so no encoder gets less than the average one.
        spread = np.sqrt(recorded["var"].fillna(0).groupby(CELL[:2]).mean())
        spread = spread.clip(lower=np.fmax(spread[spread > 0].mean(), LEAST_DEVIATION))
        has_published = any(key[0] == PUBLISHED for key in cells)
        for key, mean in recorded["mean"].items():
            name, published = "{} {} {} at {} shots".format(*key), key[0] == PUBLISHED
            margin = PUBLISHED_ACCURACY if published else DEVIATIONS * spread[key[:2]]
            if key not in cells and published and not has_published:
                comparison.not_run.append(name)
            elif key not in cells:
                comparison.differences.append(f"{name}: missing")
            else:
                for row in cells[key].itertuples():
                    bounds = mean - margin, mean + margin
                    comparison.check(f"{name}, seed {row.seed}", row.accuracy, *bounds)

    def files_to_record(self, run: Path) -> list[str]:
        """Of all legs, only the end of the furthest is kept, since each takes 14 MB."""
        if not (run / "tables/legs.csv").exists():
            return [*self.kept]
        legs = read_result(run / "tables/legs.csv", ["encoder", "seed", "end"])
        encoder, seed, end = legs.loc[legs.end.idxmax(), ["encoder", "seed", "end"]]
        figures = (f"figures/{name}-*.png" for name in ("scaling", "health", "payments"))
        return [*self.kept, *figures, f"models/legs/{encoder}-{seed}-{end}.leg.safetensors"]

    def made_for_record(
        self, run: Path, settings: dict[str, Any], more_seeds: list[Path]
    ) -> dict[str, bytes]:
        seeds = {name: as_csv(each).encode() for name, each in _by_seed(run, more_seeds).items()}
        finished = FinishedRun(run, settings)
        return seeds | packed_scores(finished) | packed_codes(finished)

    def networks(self, run: Path, settings: dict[str, Any]) -> dict[str, bytes]:
        rows = FinishedRun(run, settings).accuracies
        trained = {*zip(rows.source, rows.encoder, strict=True)}
        return networks_to_ship(run, settings["seeds"][0], trained)

    def recomputations(self, record: Record) -> list[Recomputation]:
        run = FinishedRun(record.folder, record.settings)
        parts: list[Recomputation] = []
        if record.networks:
            towers = [source for source in run.own_sources if source in HEADLINE_KINDS]
            parts += [partial(recomputing.from_pixels, run, s, record.networks) for s in towers]
            if PUBLISHED in {*run.accuracies.source}:
                parts.append(partial(recomputing.from_authors_data, run))
        parts += [partial(recomputing.from_codes, run, source) for source in run.own_sources]
        return [*parts, _unchecked]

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


def _unchecked() -> list[Finding]:
    what = (
        "training itself, for which you can run `make figures` and then `fastmapping verify`",
        "the bootstrap samples, the other sweeps and read-outs, the agents' episodes, t-SNE and "
        "the scores along training, which are taken as they are stored",
    )
    return [Finding("nothing", each) for each in what]


def _by_seed(run: Path, more_seeds: list[Path]) -> dict[str, pd.DataFrame]:
    """Each seed's own accuracies and claims, from which `verify` takes its tolerances."""
    tables = [_rows_for(run, folder) for folder in (run, *more_seeds)]
    concepts, claims = map(pd.concat, zip(*tables, strict=True))
    own = pd.read_csv(run / "concepts.csv")[["source", "encoder"]].drop_duplicates()
    concepts = concepts.merge(own).drop_duplicates(["source", "encoder", "seed", "concept"])
    return {
        "seeds/concepts.csv": concepts,
        "seeds/claims.csv": claims.drop_duplicates(["id", "seed"]),
    }


def _rows_for(run: Path, other: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The other run's accuracies and claims by seed, as far as its networks are like the run's."""
    ours, theirs = (read_yaml(each / "config.yaml") for each in (run, other))
    lengths = {each["agent_steps"].pop(PLAYER, 0) for each in (ours, theirs)}
    if not _trains_alike(ours, theirs):
        raise InputError(f"{other} and {run} differ in more than their seeds")
    own, concepts = (pd.read_csv(each / "concepts.csv") for each in (run, other))
    claims = pd.read_csv(other / "tables/claims_by_seed.csv")
    # The controls beside the explorer learn from it, so its length shapes its whole source.
    unlike = {*own.source[own.encoder == PLAYER]} if len(lengths) > 1 else set()
    return concepts[~concepts.source.isin(unlike)], claims[
        ~claims.id.str.split(".").str[1].isin(unlike)
    ]


def _trains_alike(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    """Whether the other run has all of our networks, with the same settings. It may have more."""
    shaping = [flattened({k: v for k, v in s.items() if k not in APART}) for s in (ours, theirs)]
    return shaping[0] == shaping[1] and all(
        theirs[section].get(name) == value
        for section in ("agent_steps", "variants")
        for name, value in ours[section].items()
        if value not in (0, None)
    )
