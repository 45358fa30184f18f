"""Joins the jobs' tables into those that claims and figures read."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping.instructions import stimuli
from fastmapping.instructions.designs.files import read_design
from fastmapping.instructions.intervals import Measure, best_share, correlation, share, total_of
from fastmapping.instructions.likelihood import UNIT
from fastmapping.instructions.measures import comparable, measure_responses
from fastmapping.instructions.responses import read_responses
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.tallies import tally_responses

ITEM_MEASURES = [f"accuracy {' '.join(item.instruction)}" for item in stimuli.TEST]
TRAININGS = ("paper", "paper, fresh seeds")


def measure_people(people: Path, measures: Path, shown: Path) -> None:
    """Write the paper's measures of the authors' participants, and the responses to show."""
    responses = read_responses(people)
    write_table(measures, measure_responses(responses).assign(who="people"))
    write_table(shown, tally_responses(responses))


def gather_instructions(
    who: list[str],
    solvers: list[str],
    response_parts: list[Path],
    nats_parts: list[Path],
    accuracy_parts: list[Path],
    episode_parts: list[Path],
    measures: Path,
    likelihood: Path,
    networks: Path,
    people: Path | None = None,
    yardsticks: Path | None = None,
    own: Path | None = None,
    own_stimuli: Path | None = None,
) -> None:
    """Write every measure, and the tables behind them.

    `who` names each part of responses, and `solvers` each part of random episodes.
    """
    tables = [pd.read_csv(people)] if people else []
    if own and own_stimuli:
        tables.append(comparable(pd.read_csv(own), read_design(own_stimuli)))
    parts = list(zip(who, response_parts, nats_parts, strict=True))
    tables += [measure_responses(read_responses(path)).assign(who=name) for name, path, _ in parts]
    of_responses = pd.concat(filter(len, tables))
    by_unit = [pd.read_csv(path).assign(who=name) for name, _, path in parts]
    nats = pd.concat(by_unit + ([pd.read_csv(yardsticks)] if yardsticks else []))
    accuracy = pd.concat(map(pd.read_csv, accuracy_parts))
    more = [*likelihood_measures(nats), *_item_correlations(of_responses)]
    for solver, path in zip(solvers, episode_parts, strict=True):
        more += [(solver, each) for each in _episode_measures(pd.read_csv(path))]
    table = pd.concat([of_responses, as_table(more), network_measures(accuracy)])
    write_table(measures, table[["who", *Measure._fields, "seeds"]])
    write_table(likelihood, nats[["who", *UNIT, "nats"]])
    write_table(networks, accuracy[["architecture", "width", "training", *accuracy.columns[:4]]])


def as_table(rows: Iterable[tuple[str, Measure]]) -> pd.DataFrame:
    return pd.DataFrame([(who, *row) for who, row in rows], columns=["who", *Measure._fields])


def likelihood_measures(nats: pd.DataFrame) -> Iterator[tuple[str, Measure]]:
    """Each total, and its distance from that of `biased`, paired by unit."""
    if nats.empty:
        return
    by_who = nats.astype({"experiment": int, "nats": float}).pivot_table("nats", UNIT, "who")
    for experiment, units in by_who.groupby("experiment"):
        for who, own in units.dropna(axis=1).items():
            yield who, total_of(f"likelihood {experiment}", own)
            if "biased" in units and who != "biased":
                yield who, total_of(f"behind biased {experiment}", units["biased"] - own)


def _episode_measures(solved: pd.DataFrame) -> Iterator[Measure]:
    by_episode = solved.groupby("episode").right
    yield share("random episodes", by_episode.sum(), by_episode.size())
    yield Measure("random queries with a function", solved.right[solved.has_function].mean())


def _item_correlations(measures: pd.DataFrame) -> Iterator[tuple[str, Measure]]:
    items = measures[measures.measure.isin(ITEM_MEASURES)].pivot_table("value", "measure", "who")
    for who in items if "people" in items else ():
        if who != "people" and items[who].nunique() > 1:
            yield who, correlation("item correlation", items[who], items["people"])


def network_measures(accuracy: pd.DataFrame) -> pd.DataFrame:
    """The RNNs' measures. The seed is their unit, so each says how many it rests on."""
    accuracy = accuracy.assign(hits=(accuracy.accuracy * accuracy["count"]).round())
    runs = dict(list(accuracy.groupby(["training", "items", "architecture", "width"])))
    rows = []
    for who, design in ARCHITECTURES.items():
        for name, key in (("study", ("paper", "study")), ("large-set", ("large set", "held-out"))):
            seeds = runs[*key, who, design.width]
            rows.append((who, *share(f"{name} accuracy", seeds.hits, seeds["count"]), len(seeds)))
    first, again = ({k[2:]: s for k, s in runs.items() if k[:2] == (t, "test")} for t in TRAININGS)
    # A width that was picked for its first seeds is judged by the fresh ones alone.
    contenders = {key: seeds for key, seeds in first.items() if seeds.hits.any()} | again
    for name, widths in (("best test accuracy", contenders or first), ("best first mean", first)):
        best = best_share(name, [(seeds.hits, seeds["count"]) for seeds in widths.values()])
        rows.append(("networks", *best, min(map(len, widths.values()))))
    return pd.DataFrame(rows, columns=["who", *Measure._fields, "seeds"])
