"""The jobs that score an agent at the end of each leg, and that account for its curiosity."""

import shutil
from pathlib import Path

import pandas as pd

from fastmapping._io.files import atomic
from fastmapping._io.writers import write_table
from fastmapping.concepts.analyse import score_codes
from fastmapping.concepts.settings import ConceptSettings, Protocol
from fastmapping.encoders.encode import codes_of
from fastmapping.encoders.legs import LEG_POINTS
from fastmapping.encoders.weights import load_network


def score_leg(
    encoder: str,
    seed: int,
    end: int,
    recipe: str,
    sources: list[str],
    concepts: ConceptSettings,
    protocol: Protocol,
    weights: Path,
    curve: Path,
    frames: list[Path],
    cases: list[Path],
    scores: Path,
) -> None:
    """Write a row for each source: accuracy (%), active units, and the leg's mean top floor."""
    network, course = load_network(weights).encoder, pd.read_csv(curve)
    codes = [codes_of(network, each) for each in frames]
    pairs = zip(codes, cases, strict=True)
    table = pd.concat(score_codes([code], tests, concepts, protocol) for code, tests in pairs)
    names = [name for name in table.columns if name != "active"]
    table[names] *= 100
    recent = course.tail(LEG_POINTS).query("episodes > 0")
    floor = (recent.top_floor * recent.episodes / recent.episodes.sum()).sum(min_count=1)
    leg = {"encoder": encoder, "seed": seed, "end": end, "seen": course.steps.iloc[-1]}
    table = table.assign(**leg, source=sources, mean=table[names].mean(axis=1), top_floor=floor)
    columns = ["source", *leg, "mean", *names, "active", "top_floor"]
    write_table(scores, table[columns].assign(recipe=recipe))


def gather_legs(
    known: list[tuple[str, int, int]],
    legs: Path,
    parts: tuple[Path, ...] = (),
    earlier: Path | None = None,
) -> None:
    """Join the scores of the legs. Those that are `known` come from the `earlier` table."""
    tables, leg = [*map(pd.read_csv, parts)], ["encoder", "seed", "end"]
    if earlier:
        tables.append(pd.read_csv(earlier).merge(pd.DataFrame(known, columns=leg)))
    write_table(legs, pd.concat(tables).sort_values(["source", *leg]))


def finish_legs(last_weights: Path, last_curve: Path, weights: Path, curve: Path) -> None:
    """Give a leg's files the names that any trained network has."""
    for source, target in ((last_weights, weights), (last_curve, curve)):
        with atomic(target) as scratch:
            shutil.copyfile(source, scratch)
