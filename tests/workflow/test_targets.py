"""The targets `published` and `…_figureN`, and `fastmapping compare` on what they make."""

import re

import pytest
from PIL import Image

FIGURES = [f"fcm_figure{n}" for n in (3, 4, 5, 6, 7, 8, 9, 11)]
FIGURES += [f"instructions_figure{n}" for n in (2, 3, 4)]
FROM_EMPTY = "--config", "output=elsewhere", "store=empty"


def test_each_target_is_listed_with_what_it_makes(built):
    listed = dict(re.findall(r"^(\w+) ?(.*)$", built.run("snakemake --list-target-rules"), re.M))
    for target in ("all", "published", "models", "agents", *FIGURES):
        assert listed[target].startswith("(")


def test_the_authors_data_needs_no_training_and_no_world(built, authors_data):
    jobs = built.planned_jobs("published", *FROM_EMPTY)
    rules = {rule for rule, _ in jobs}
    assert {"write_report", "sweep_encoder", "measure_people"} <= rules
    assert not [r for r in rules if r.startswith(("train_", "run_", "reuse_", "build_", "encode_"))]


@pytest.mark.parametrize(
    ("target", "work"),
    [
        ("fcm_figure3", {"work_example": 1}),
        ("fcm_figure6", {"score_concept": 6, "gather_for_figure": 1}),
        ("fcm_figure8", {"sweep_encoder": 1, "gather_for_figure": 1}),
        ("fcm_figure9", {"build_test_set": 1}),
        ("fcm_figure11", {"describe_sparsity": 3}),
        ("instructions_figure4", {"measure_people": 1}),
    ],
)
def test_a_figure_needs_only_what_it_shows(built, authors_data, target, work):
    rules = [rule for rule, _ in built.planned_jobs(target, *FROM_EMPTY)]
    around = (target, "save_config", "unpack_published", "unpack_people")
    counts = {rule: rules.count(rule) for rule in rules if rule not in around}
    assert counts == work | {"draw_figure": 2}  # the second is laid out for print


def test_a_figure_without_its_data_says_so(built, tmp_path):
    line = f"fastmapping run fcm_figure6 --dir {tmp_path}"
    output = built.run(line, fails=True, FASTMAPPING_DATA=str(tmp_path / "empty"))
    assert "unpack_published failed: FASTMAPPING_OFFLINE is set" in output


def test_one_figure_with_one_setting_changed_is_compared_side_by_side(project, authors_data):
    project.run("snakemake --cores all fcm_figure6 --config output=other", "concepts={order: 1}")
    output = project.run("fastmapping compare results/smoke other/smoke")
    assert re.search(r"Settings that differ: 1\n.*\nconcepts.order +2 +1\n", output)
    assert "accuracy: published, curious, level_door" in output
    assert re.search(r"Figures that differ: 2\n(figures/accuracy-published\S*\n){2}", output)
    assert Image.open(project.folder / "comparison.png").height > 1000


def test_results_from_earlier_settings_are_not_taken_for_the_last_ones(project, authors_data):
    project.run("snakemake --cores all fcm_figure6 --config", "concepts={threshold: 0.5}")
    assert "not a finished run" in project.run(
        "fastmapping record results/smoke --expected kept", fails=True
    )
    assert "Verdicts that differ: 0 of 0" in project.run(
        "fastmapping compare results/smoke results/smoke"
    )
