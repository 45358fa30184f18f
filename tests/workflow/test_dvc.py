"""DVC's experiments, metrics and plots."""

import json
import re

AUTHOR = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "Test"), ("EMAIL", "test@example.org"))
}


def test_two_experiments_differ_in_their_metrics_and_share_their_networks(project):
    project.run("git add --all")
    project.run("git commit --message Results", **AUTHOR)
    for name, threshold in (("strict", 0.6), ("lenient", 0.1)):
        changes = f"-S config.yaml:concepts.threshold={threshold} -S config.yaml:cores=2"
        rules = project.ran(f"dvc exp run --name {name} {changes}", **AUTHOR)
        assert "sweep_encoder" in rules
        assert not [rule for rule in rules if re.match("train_|collect_|run_full_size", rule)]
        assert "Provided cores: 2" in next(project.folder.glob(".snakemake/log/*")).read_text()

    difference = json.loads(project.run("dvc metrics diff strict lenient --json"))
    change = difference["results/smoke/metrics.json"]["fcm.tower.mean-classifier"]
    measured = json.loads(project.read("results/smoke/metrics.json"))["fcm"]["tower"]
    assert change["old"] != change["new"] == measured["mean-classifier"]
    shown = project.run("dvc exp show --only-changed --csv")
    assert {"concepts.threshold", "strict", "lenient"} <= {*re.split("[,:\n]", shown)}

    project.run("dvc plots diff strict lenient")
    page = project.read("dvc_plots/index.html")
    assert all(each in page for each in ("The shuffled tower", "contrastive", "strict", "lenient"))
