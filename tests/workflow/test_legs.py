"""An agent that trains in legs: a larger budget goes on, here or in a fresh clone."""

import filecmp
import shutil

import pandas as pd
import pytest
import yaml
from project import ROOT, configured

from fastmapping.errors import InputError
from fastmapping.workflow.build import Build

IN_LEGS = {"agent_ppo": {"curious": {"anneal": False}}, "papers": ["fcm"]}
NO_LEG_ENDS = shutil.ignore_patterns("*.leg.safetensors")


def settings(project, steps, **more):
    legs = {"agents": ["curious"], "longest": 2048, "first_seed_steps": {"curious": steps}}
    content = IN_LEGS | {"legs": legs | more.pop("legs", {})} | more
    (project.folder / "legs.yaml").write_text(yaml.safe_dump(content))
    return "--configfile", "legs.yaml"


def legs_to_train(project, *arguments):
    jobs = project.planned_jobs("legs", *arguments)
    return sorted(int(which.rpartition("=")[2]) for rule, which in jobs if rule == "train_leg")


def test_a_larger_budget_goes_on_from_the_last_leg_here_or_from_a_record(project):
    project.run("snakemake --cores all", *settings(project, 2048))
    traces = pd.read_csv(project.results / "tables/tower/traces.csv").query("encoder == 'curious'")
    assert traces.seen.tolist() == [256, 512, 1024, 2048]
    assert (project.results / "figures/scaling-tower.png").exists()
    assert pd.read_csv(project.results / "tables/tower/curiosity.csv").steps.max() == 2048
    project.run("fastmapping record results/smoke --expected record")
    assert [*map(str, (project.folder / "record").rglob("*.safetensors"))] == [
        f"{project.folder}/record/models/legs/curious-0-2048.leg.safetensors"
    ]

    shutil.copytree(project.results, project.folder / "networks", ignore=NO_LEG_ENDS)
    assert legs_to_train(project, *settings(project, 4096)) == [4096]
    project.run("snakemake --cores all legs", *settings(project, 4096))
    made = project.results / "models/legs/curious-0-4096.safetensors"
    unbroken, scores = made.read_bytes(), project.read("results/smoke/tables/legs.csv")

    for folder in ("results/store", "results/smoke/models", "results/smoke/analysis"):
        shutil.rmtree(project.folder / folder)
    network = "models/curious-0.safetensors"
    from_networks = settings(project, 2048, legs={"go_on_from": "networks"})
    target = f"results/smoke/{network}"
    assert project.ran("snakemake --cores all", target, *from_networks) == {"finish_legs"}
    assert filecmp.cmp(project.results / network, project.folder / "networks" / network, False)

    for longest in (2048, 4096):
        from_record = settings(project, 4096, legs={"go_on_from": "record", "longest": longest})
        assert legs_to_train(project, *from_record) == [4096]
    project.run("snakemake --cores all legs", *from_record)
    assert (made.read_bytes(), project.read("results/smoke/tables/legs.csv")) == (unbroken, scores)

    changed = settings(project, 4096, legs={"go_on_from": "record"}, ppo={"gamma": 0.5})
    assert "with other settings" in project.run("snakemake -n legs", *changed, fails=True)


@pytest.mark.parametrize(
    ("legs", "message"),
    [
        ({"agents": ["autoencoder"]}, "autoencoder is not an agent"),
        ({"agents": ["rewarded"]}, "rewarded cannot train in legs"),
        ({"agents": ["curious"]}, "switch off its `anneal`"),
        ({"first_seed_steps": {"curious": 5}}, "curious is not in legs.agents"),
    ],
)
def test_legs_that_could_not_be_joined_are_refused(legs, message):
    with pytest.raises(InputError, match=message):
        configured(legs=legs)


def test_long_has_the_papers_ppo_and_shares_its_other_networks_with_laptop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert configured("long").ppo_of("curious") == configured("paper").ppo_of("curious")
    long, laptop = (
        Build(configured(preset), ROOT / "workflow").papers["fcm"].training
        for preset in ("long", "laptop")
    )
    others = [name for name in laptop.kinds if name != "curious"]
    assert len(others) > 5
    assert [long.training(n, 5).key for n in others] == [laptop.training(n, 5).key for n in others]
