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
    printed = project.run("dvc exp run --name lenient -S config.yaml:cores=2", **AUTHOR)
    assert (printed.count("--cores 2"), printed.count("Nothing to be done")) == (3, 3)
    rules = project.ran("dvc exp run --name strict -S config.yaml:concepts.threshold=0.6", **AUTHOR)
    assert "sweep_encoder" in rules
    assert not [rule for rule in rules if re.match("train_|collect_|run_full_size", rule)]

    difference = json.loads(project.run("dvc metrics diff lenient strict --json"))
    change = difference["results/smoke/metrics.json"]["fcm.tower.mean-classifier"]
    measured = json.loads(project.read("results/smoke/metrics.json"))["fcm"]["tower"]
    assert change["old"] != change["new"] == measured["mean-classifier"]
    shown = project.run("dvc exp show --only-changed --csv")
    assert {"concepts.threshold", "strict", "lenient"} <= {*re.split("[,:\n]", shown)}

    project.run("dvc plots diff lenient strict")
    page = project.read("dvc_plots/index.html")
    assert all(each in page for each in ("The shuffled tower", "contrastive", "strict", "lenient"))
