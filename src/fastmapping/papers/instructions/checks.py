"""How runs on compositional instructions are verified, recorded and checked."""

import lzma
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
from fastmapping.instructions.examination import simulate
from fastmapping.instructions.learners.protocol import load_learner
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import Response, read_responses
from fastmapping.instructions.settings import META_LEARNERS, RnnSettings
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.instructions.gather import network_measures
from fastmapping.papers.instructions.labels import compared_learners
from fastmapping.papers.instructions.people import read_people
from fastmapping.papers.instructions.verdicts import judge_instructions
from fastmapping.report.checks import Checks, Comparison, Recomputation, Record, existing
from fastmapping.report.findings import Finding

NETWORK_POINTS, LEARNER_CLAIM = 4, 0.25
RESPONSES = "analysis/instructions/{}.responses.csv"


class InstructionChecks(Checks):
    kept = tuple(f"tables/instructions/{n}.csv" for n in ("networks", "*.parameters"))
    free_settings = ("experiment", "meta")

    def judge(self, run: Path, settings: dict[str, Any], claims: Path) -> None:
        papers = read_yaml(PROJECT / "workflow/presets/paper.yaml")["rnn"]
        is_full = RnnSettings.model_validate(settings["rnn"]).is_as_thorough_as(papers)
        sources, smoke = [PUBLISHED, *self.sources], settings["preset"] == "smoke"
        judge_instructions(sources, is_full, smoke, claims, existing(run / self.measures))

    def made_for_record(
        self, run: Path, settings: dict[str, Any], more_seeds: list[Path]
    ) -> dict[str, bytes]:
        names = map(RESPONSES.format, compared_learners(pd.read_csv(run / self.measures)))
        return {f"{name}.xz": lzma.compress(existing(run / name).read_bytes()) for name in names}

    def recomputations(self, record: Record) -> list[Recomputation]:
        measures = record.folder / self.measures
        parts = [partial(each, record.folder.name, measures) for each in (_of_people, _of_networks)]
        parts.append(partial(_of_responses, record.folder, measures))
        if record.networks:
            parts.append(
                partial(_of_meta_learners, record.folder, record.settings["instructions"]["seed"])
            )
        return [*parts]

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
        Finding("nothing", "the other learners' answers, and all log-likelihoods"),
    ]


def _stored_responses(record: Path, who: str) -> list[Response]:
    return read_responses(record / f"{RESPONSES.format(who)}.xz")


def _of_responses(record: Path, measures: Path) -> list[Finding]:
    learners = compared_learners(pd.read_csv(measures))
    ours = pd.concat(
        measure_responses(_stored_responses(record, w)).assign(who=w) for w in learners
    )
    what = f"{record.name}: each measure of {', '.join(learners)}, from their stored responses"
    return [Finding("scores", what, [*_disagreements(record.name, ours, read_measures(measures))])]


def _of_meta_learners(record: Path, seed: int) -> list[Finding]:
    """Run the first simulated participant again. One rounding could change all who follow."""
    problems = []
    for who, weights in META_LEARNERS.items():
        given = simulate(load_learner(who), 1, np.random.default_rng(seed))
        if given != _stored_responses(record, who)[: len(given)]:
            problems.append(f"{weights} gives other responses than the record's")
    what = "the first simulated participant of each meta-learner, in all three experiments"
    return [Finding("weights", what, problems)]


def _disagreements(run: str, ours: pd.DataFrame, recorded: pd.DataFrame) -> Iterator[str]:
    for row in ours.itertuples():
        theirs = recorded.value.get((row.who, row.measure), np.nan)
        if not np.isclose(row.value, theirs, rtol=1e-4, equal_nan=True):
            yield f"{run}, {row.who}: {row.measure} is {row.value:g}, but the record has {theirs:g}"
