"""An objective, a world, a claim and a paper are each added as docs/architecture.md says."""

import shutil

import pandas as pd
from project import ROOT

TOYS = ROOT / "tests/support"


def test_an_objective_a_world_and_a_paper_from_outside_the_package_get_their_report(project):
    for name in ("toy_objective.py", "toy_world.py"):
        shutil.copy(TOYS / name, project.folder)
    shutil.copytree(TOYS / "toy_paper", project.folder / "toy_paper")
    settings = (
        "objectives={jitter: toy_objective}",
        "world=toy_world:Toy",
        "papers=[fcm, toy_paper]",
    )
    project.run("snakemake --cores all --config", *settings)

    concepts = pd.read_csv(project.results / "concepts.csv").query("source != 'published'")
    assert set(concepts.source) == {"toy"}
    assert {"jitter", "curious", "explorer", "classifier", "random"} <= set(concepts.encoder)
    assert not any("door" in concept for concept in concepts.concept)
    verdicts = pd.read_csv(project.results / "claims.csv").set_index("id").verdict
    assert verdicts["toy_paper.models.fair"] == "reproduced"
    assert "fcm.toy.agent-beats-autoencoder" in verdicts
    assert "fcm.toy.one-shot-above-chance" not in verdicts  # it is about the level door
    paid = pd.read_csv(project.results / "tables/toy/curiosity.csv").filter(like="paid ")
    assert set(paid) == {"paid other", "paid rewarded", "paid position", "paid discs"}
    page = project.read("results/smoke/report.html")
    for shown in ("accuracy-toy.png", "jitter", "heads-coin.png", "A coin shows heads"):
        assert shown in page

    project.edit("toy_objective.py", "return -torch", "return -2 * torch")
    project.edit("toy_paper/claims.yaml", "within: 2", "within: 0.001")
    jobs = project.planned_jobs("--config", *settings)
    assert {rule for rule, _ in jobs if rule.startswith(("train_", "collect_"))} == {"train_jitter"}
    assert ("judge_claims", "paper=toy_paper, scope=") in jobs


def test_a_concept_that_never_appears_ends_the_run_at_its_first_job(project):
    shutil.copy(TOYS / "toy_world.py", project.folder)
    project.edit("toy_world.py", "concepts = tuple(SHAPES)", 'concepts = (*SHAPES, "shark")')
    line = "snakemake --cores 1 --config world=toy_world:Toy output=new"
    assert "both with and without shark" in project.run(line, fails=True)
    assert [path.name for path in (project.folder / "new/smoke/logs").iterdir()] == [
        "build_test_set"
    ]


def test_a_frozen_encoders_missing_weights_are_named_before_any_job(project):
    shutil.copy(TOYS / "planted.py", project.folder)
    frozen = "frozen={hues: {model: 'planted:build', weights: mine.safetensors}}"
    printed = project.run("snakemake --dry-run --config", frozen, fails=True)
    assert f"there is no file {project.folder}/mine.safetensors" in printed
    assert "Traceback" not in printed


def test_the_minigrid_example_gets_its_report(project):
    for file in (ROOT / "examples/minigrid_world.py", TOYS / "planted.py"):
        shutil.copy(file, project.folder)
    frozen = "frozen={hues: 'planted:build'}"
    line = "fastmapping run --dir out --preset smoke --config world=minigrid_world:world"
    project.run(line, "papers=[fcm]", frozen)
    results = project.folder / "out/results/smoke"
    concepts = pd.read_csv(results / "concepts.csv").query("source == 'minigrid'")
    assert set(concepts.concept) == {"key", "ball", "box"}
    assert {"curious", "explorer", "autoencoder", "classifier", "hues"} <= set(concepts.encoder)
    assert "accuracy-minigrid.png" in (results / "report.html").read_text()


def test_one_new_file_in_the_package_is_a_new_objective(project):
    shutil.copy(TOYS / "toy_objective.py", project.folder / "src/fastmapping/encoders/objectives")
    assert {"train_toy_objective", "sweep_encoder"} <= project.would_run()
    assert "train_agent" not in project.would_run()


def test_a_claim_with_its_figure_needs_only_its_papers_folder(project):
    paper = project.folder / "src/fastmapping/papers/instructions"
    additions = {
        "claims.yaml": "- {id: toy, statement: A toy claim., figure: toy, kind: own,\n"
        "   ours: {measure: [rules, accuracy all]}, rule: {below: 0}}\n",
        "figures.yaml": "toy: {title: A toy section, caption: It shows nothing.}\n",
        "figures/learners.py": "def draw_toy(measures: Path, canvas: Canvas) -> None:\n"
        "    with canvas.drawing('Toy', 'none', (2, 2)):\n        pass\n",
    }
    for name, text in additions.items():
        (paper / name).write_text((paper / name).read_text() + text)
    project.edit(paper / "plan.py", '"biases", "ablation"', '"biases", "ablation", "toy"')
    rules = project.ran("snakemake --cores all")
    assert rules == {
        "draw_figure",
        "judge_claims",
        "join_claims",
        "write_part",
        "write_report",
        "write_metrics",
        "write_manifest",
    }
    verdicts = pd.read_csv(project.results / "claims.csv").set_index("id").verdict
    assert verdicts["instructions.models.toy"] == "fails"
    assert "toy-instructions.png" in project.read("results/smoke/report.html")
