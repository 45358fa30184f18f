"""How runs on compositional instructions are verified, recorded and checked."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fastmapping._io.downloads import Unavailable
from fastmapping._runtime.installed import PROJECT
from fastmapping._runtime.settings import read_yaml
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.claims.measures import read_measures
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.settings import RnnSettings
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.instructions.gather import network_measures
from fastmapping.papers.instructions.people import read_people
from fastmapping.papers.instructions.verdicts import judge_instructions
from fastmapping.report.checks import Checks, Comparison, Recomputation, Record, existing
from fastmapping.report.findings import Finding

NETWORK_POINTS, LEARNER_CLAIM = 4, 0.25


class InstructionChecks(Checks):
    kept = tuple(f"tables/instructions/{n}.csv" for n in ("networks", "*.parameters"))
    free_settings = ("experiment",)

    def judge(self, run: Path, settings: dict[str, Any], claims: Path) -> None:
        papers = read_yaml(PROJECT / "workflow/presets/paper.yaml")["rnn"]
        is_full = RnnSettings.model_validate(settings["rnn"]).is_as_thorough_as(papers)
        sources, smoke = [PUBLISHED, *self.sources], settings["preset"] == "smoke"
        judge_instructions(sources, is_full, smoke, claims, existing(run / self.measures))

    def recomputations(self, record: Record) -> list[Recomputation]:
        measures = record.folder / self.measures
        return [partial(each, record.folder.name, measures) for each in (_of_people, _of_networks)]

    def compare_claim(self, comparison: Comparison, now: Any, was: Any) -> None:
        if was.source == PUBLISHED:
            return super().compare_claim(comparison, now, was)
        # The networks' rounding differs between processors, and then so does their training.
        is_network = any(name in was.id for name in ("lstm", "attention", "networks"))
        margin = NETWORK_POINTS if is_network else LEARNER_CLAIM
        comparison.check(was.id, now.ours, was.ours - margin, was.ours + margin)
        comparison.check_verdict(now, was, is_firm=not is_network or now.ours == was.ours)


def _of_people(run: str, measures: Path) -> list[Finding]:
    if "people" not in (recorded := read_measures(measures)).index:
        return []
    try:
        ours = measure_responses(read_people(PEOPLE_DATA.fetch())).assign(who="people")
    except Unavailable as reason:
        return [Finding("nothing", f"the measures of the authors' participants, since {reason}")]
    what = f"{run}: {len(ours)} measures of the authors' participants"
    return [Finding("authors", what, [*_disagreements(run, ours, recorded)])]


def _of_networks(run: str, measures: Path) -> list[Finding]:
    ours = network_measures(pd.read_csv(measures.with_name("networks.csv")))
    problems = [*_disagreements(run, ours, read_measures(measures))]
    return [
        Finding("scores", f"{run}: the RNNs' mean accuracies, from each seed's", problems),
        Finding("nothing", "the answers of the RNNs and of the simulated participants"),
    ]


def _disagreements(run: str, ours: pd.DataFrame, recorded: pd.DataFrame) -> Iterator[str]:
    for row in ours.itertuples():
        theirs = recorded.value.get((row.who, row.measure), np.nan)
        if not np.isclose(row.value, theirs, rtol=1e-4, equal_nan=True):
            yield f"{run}, {row.who}: {row.measure} is {row.value:g}, but the record has {theirs:g}"
