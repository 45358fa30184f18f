"""What `fastmapping run` hands to Snakemake, as Snakemake's own parser reads it."""

import pytest
import yaml
from project import ROOT
from snakemake.cli import get_argument_parser

from fastmapping._runtime import installed
from fastmapping._runtime.settings import read_yaml
from fastmapping.config import own_settings


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--config a=1 b=2", {"config": ["a=1", "b=2"], "targets": set()}),
        ("published --config a=1 b=2", {"config": ["a=1", "b=2"], "targets": ["published"]}),
        ("--config a=1 -- -n -C b=2 c=3 -p", {"config": ["a=1", "b=2", "c=3"], "dryrun": True}),
        ("--preset smoke -- --config=b=2", {"config": ["preset=smoke", "b=2"]}),
        ("--preset smoke -- --config s=[8] --cores 1", {"config": ["preset=smoke", "s=[8]"]}),
        ("-- --config s=[8] --cores 1", {"cores": "1"}),
        ("-- -c1 models", {"cores": "1", "targets": ["models"]}),
        ("-- --resources gpu=1", {"config": None}),
    ],
)
def test_settings_targets_and_options_arrive_as_meant(command, monkeypatch, line, expected):
    given = []
    monkeypatch.setattr(installed, "run_workflow", lambda _, arguments: given.extend(arguments))
    assert command(f"run {line}").code == 0
    parsed = vars(get_argument_parser().parse_args(given))
    found = {name: parsed[name] for name in expected}
    assert found | ({"cores": str(found["cores"])} if "cores" in found else {}) == expected


def test_in_a_whole_copy_of_config_yaml_only_the_changes_count(tmp_path):
    usual, own = ROOT / "config.yaml", tmp_path / "config.yaml"
    settings = read_yaml(usual)
    settings["ppo"]["gamma"] = 0.5
    own.write_text(yaml.safe_dump(settings))
    assert own_settings(own, usual) == {"ppo": {"gamma": 0.5}}
    own.write_text(f"seeds: {settings['seeds']}")
    assert own_settings(own, usual) == {"seeds": settings["seeds"]}
    assert own_settings(usual, usual) == {}
