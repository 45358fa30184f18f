"""A study with a lab's own stimuli, from the database to the report. Everyone is simulated."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from visitors import Biased, Inducer, Visitor, new_study, read_as_text, take_part

from fastmapping._io.drawing import Canvas
from fastmapping.errors import InputError
from fastmapping.experiment.analysis import measure_participants
from fastmapping.experiment.export import Export
from fastmapping.experiment.plan import draw_plan
from fastmapping.experiment.reading import read_export
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.designs.files import read_design
from fastmapping.instructions.designs.fresh import with_fresh_words
from fastmapping.papers.instructions.figures.stimuli import draw_curriculum
from fastmapping.papers.instructions.participants import describe_participants
from fastmapping.papers.instructions.verdicts import instruction_claims

OTHER = read_design(ROOT / "tests/data/stimuli.yaml")
FRESH = with_fresh_words(PAPER, np.random.default_rng(0))
FILES = [Path(name) for name in ("measures.csv", "shown.csv", "counts.csv", "stimuli.yaml")]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_study(design, name="study", experiments=(1, 2, 3)):
    with new_study(db := Path(f"{name}.db"), design=design) as store:
        for experiment in experiments:
            take_part(store, experiment, "ideal", Inducer() if experiment == 1 else Biased())
        Export(store, False).write(export := Path(f"{name}.csv"), None, db)
    return export


def analysed(export):
    measure_participants(export, *FILES)
    return pd.read_csv(FILES[0], index_col="measure")


def joined(*exports):
    pd.concat(map(read_as_text, exports)).to_csv("joined.csv", index=False)
    return Path("joined.csv")


@pytest.mark.parametrize("design", [OTHER, FRESH], ids=["other", "fresh"])
def test_ideal_participants_score_in_full_and_see_only_the_labs_names(design):
    export = run_study(design)
    names = ["accuracy all", "exclusivity strict", "concatenation", "conflict one-to-one"]
    assert dict(analysed(export).value[names]) == dict.fromkeys(names, 1)
    assert read_design(FILES[3]) == design
    rows = read_as_text(export).replace("^'", "", regex=True)
    words, colours = design.drawn_from(2)
    assert set(" ".join(rows.shown_instruction).split()) <= set(words)
    assert set(" ".join(rows.shown_response).split()) <= set(colours)


def test_only_the_papers_items_are_set_beside_the_paper():
    for name, design, items in (("fresh", FRESH, 10), ("other", OTHER, 3)):
        analysed(run_study(design, name))
        own = describe_participants(FILES[0], FILES[2], FILES[3], instruction_claims())
        compared = {claim.id for claim, _ in own["compared"]}
        assert ("mean-accuracy" in compared) == (design is FRESH) == (not own["not_compared"])
        assert "pool-size-coefficient" in compared
        drawn = draw_curriculum(Canvas([Path("figure.png")]), FILES[0], FILES[2], FILES[3])
        assert list(drawn.value) == [100] * (len(design.stages) + items)


def test_the_workflow_follows_the_stimuli_of_the_export(project):
    project.edit("config.yaml", "export: null", f"export: {run_study(OTHER).resolve()}")
    project.run("snakemake --cores all")
    page = project.read("results/smoke/report.html")
    assert "Experiment 1 is not compared" in page and "<img/src" not in page
    measures = project.read("results/smoke/tables/instructions/measures.csv")
    assert "own-simulated,concatenation" in measures and "own-simulated,accuracy" not in measures


def test_exports_are_pooled_only_if_their_items_are_the_same():
    paper, fresh = run_study(PAPER, "paper", [1]), run_study(FRESH, "fresh", [1])
    assert "stimuli_json" not in read_as_text(paper)
    assert analysed(joined(paper, fresh)).total["accuracy zup fep"] == 2
    with pytest.raises(InputError, match="had different items in Experiment 1"):
        analysed(joined(paper, run_study(OTHER, "other", [1])))


def test_a_joined_file_can_be_brought_up_to_date_from_either_study(command):
    both = joined(run_study(PAPER, "paper", [1]), run_study(OTHER, "other", [1]))
    before = len(read_as_text(both))
    for name in ("paper", "other"):
        result = command(f"experiment export --db {name}.db --out {both}")
        assert result.code == 0 and "your changes" not in result.out
    assert len(read_export(both)) == before


def test_an_export_that_a_spreadsheet_saved_reads_the_same():
    export = run_study(OTHER)
    table = read_as_text(export).replace("^'", "", regex=True)[::-1]
    table.to_csv("saved.csv", index=False, sep=";", encoding="utf-16")
    again, clean = read_export(Path("saved.csv"))[::-1], read_export(export)
    pd.testing.assert_frame_equal(again.reset_index(drop=True), clean.reset_index(drop=True))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop(columns="stimuli_json"), "lacks the cell stimuli_json"),
        (lambda t: t.assign(stimuli_json=t.stimuli_json.str[:99]), "line 2: the stored stimuli"),
    ],
)
def test_responses_are_never_scored_without_their_stimuli(change, cause):
    change(read_as_text(run_study(OTHER))).to_csv("damaged.csv", index=False)
    with pytest.raises(InputError, match=cause):
        analysed(Path("damaged.csv"))


def test_stages_keep_their_order_unless_they_are_shuffled():
    design = replace(PAPER, shuffle=frozenset({"words"}))
    plans = [draw_plan(1, np.random.default_rng(seed), design) for seed in range(20)]
    orders = {tuple(block.task for block in plan.blocks) for plan in plans}
    assert orders == {("fep", "blicket", "kiki", "compositions")}
    assert {plan.blocks[0].shown_as["RED"] for plan in plans} == {"RED"}


def test_a_study_of_one_stage_is_analysed_too():
    with new_study(db := Path("study.db"), design=replace(OTHER, stages=OTHER.stages[:1])) as store:
        take_part(store, 1, "guesser", Visitor())
        Export(store, False).write(Path("study.csv"), None, db)
    assert analysed(Path("study.csv")).total["accuracy all"] == 1


def test_a_study_refuses_other_stimuli_and_is_left_unchanged(command):
    run_study(OTHER, experiments=[3])
    before = Path("study.db").read_bytes()
    command("instructions stimuli paper --out paper.yaml")
    result = command("experiment serve --port 0 --stimuli paper.yaml --change")
    assert result.code == 2 and "--stimuli differs from this study's" in result.err
    assert Path("study.db").read_bytes() == before
    assert "Stimuli: your own, with other items" in command("experiment status").out
    assert "no stimuli file" in command("experiment serve --db new.db --stimuli none.yaml").err
    assert not Path("new.db").exists()
