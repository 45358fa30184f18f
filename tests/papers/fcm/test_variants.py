"""Variants of the networks: their settings, their seeds, and the controls' fair share."""

import pytest
from project import ROOT, configured

from fastmapping.errors import InputError
from fastmapping.workflow.build import Build


def test_a_name_has_the_longest_kind_that_it_starts_with():
    names = ["rewarded-curious-raw", "rewarded-curiouser", "explorer", "mean-colour"]
    kinds = [*map(configured().kind_of, names)]
    assert kinds == ["rewarded-curious", "rewarded", "explorer", "mean-colour"]


def test_a_variant_changes_its_own_settings_alone():
    variants = {"curious-short": {"ppo": {"gamma": "0.5"}}, "classifier-sparse": "null"}
    config = configured(variants=variants, seeds=[7, 8], one_seed=["curious-short"])
    networks = config.networks()
    assert networks["curious-short"].ppo == config.ppo.model_copy(update={"gamma": 0.5})
    assert networks["curious"].ppo == configured().ppo
    assert "classifier-sparse" not in networks
    assert (config.seeds_of("curious"), config.seeds_of("curious-short")) == ([7, 8], [7])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"variants": {"explorer": {}}}, "a hyphen and a suffix"),
        ({"variants": {"rewarded-curious": {}}}, "a hyphen and a suffix"),
        ({"variants": {"robot-big": {}}}, "a name is one of curious"),
        ({"variants": {"explorer-2": {}}}, "small letters"),
        ({"variants": {"explorer-a": {"concepts": {"shots": 9}}}}, "not concepts"),
        ({"variants": {"autoencoder-a": {"tower": {"frame_size": 168}}}}, "not tower"),
        ({"variants": {"explorer-a": {"ppo": {"gama": 1}}}}, r"(?s)explorer-a.*mean ppo\.gamma"),
        ({"variants": {"rewarded-curious-a": {}}}, "needs agent_steps"),
        ({"one_seed": ["explorer-b"]}, "no network or variant: explorer-b"),
        ({"agent_steps": {"robot": 5}}, "robot is not one of the agents"),
        ({"agent_ppo": {"robot": {}}}, "agent_ppo: robot is not one of"),
        ({"agent_ppo": {"curious": {"gama": 1}}}, r"(?s)agent_ppo.curious.*mean gamma"),
        ({"agent_steps": {"curious": 0}}, "curious needs more than 0"),
        ({"objectives": {"mine": "no_such_module"}}, "there is no module no_such_module"),
        ({"objectives": {"curious": "toy_objective"}}, "is not one of autoencoder"),
        ({"objectives": {"mine": "toy_world"}}, "defines no OBJECTIVE"),
        ({"objectives": {"mine": "toy_objective"}, "jitter": {"epohcs": 1}}, "mean jitter.epochs"),
        ({"papers": ["fmc"]}, "not one of fcm, instructions"),
        ({"sparse": ["robot"]}, "sparse: robot is not one of"),
    ],
)
def test_a_wrong_variant_is_refused_with_its_cause(overrides, message):
    with pytest.raises(InputError, match=message):
        configured(**overrides)


@pytest.mark.parametrize("preset", ["laptop", "extended"])
def test_the_contrastive_control_gets_what_the_explorers_encoder_gets(preset):
    networks = configured(preset).shuffled_networks()
    ours, theirs = networks["explorer"], networks["contrastive"]
    assert (ours.network, ours.sparsity) == (theirs.network, theirs.sparsity)
    assert {"explorer", "contrastive"} <= {*theirs.sparse}
    assert ours.tower.colours == theirs.tower.colours == "shuffled"


def test_the_paper_preset_trains_the_papers_networks_alone():
    paper = configured("paper")
    assert {*paper.networks()} == {
        *("curious", "rewarded", "rewarded-curious", "autoencoder", "classifier")
    }
    assert not {*paper.networks()} & {*paper.sparse}


@pytest.mark.parametrize(
    ("overrides", "own", "shuffled"),
    [
        ({}, set(), {"explorer", "contrastive"}),
        ({"fair_test": {"explorer": "also"}}, {"explorer"}, {"explorer", "contrastive"}),
        ({"tower": {"colours": "shuffled"}}, {"explorer", "contrastive"}, set()),
        ({"world": "toy_world:Toy"}, {"explorer"}, set()),
        ({"agent_steps": {"explorer": 0}}, set(), set()),
    ],
)
def test_where_the_fair_tests_networks_train(overrides, own, shuffled):
    config, asked = configured("laptop", **overrides), {"explorer", "contrastive"}
    assert (asked & {*config.networks()}, asked & {*config.shuffled_networks()}) == (own, shuffled)


@pytest.mark.slow
def test_an_agent_has_ppo_settings_of_its_own_which_its_twins_share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = configured("extended", agent_ppo={"explorer": {"gamma": 0.5}}, ppo={"gamma": 0.7})
    training = Build(config, ROOT / "workflow").papers["fcm"].training
    names = "explorer", "replay-random-shuffled", "explorer-shared-ppo-shuffled", "curious"
    assert [training.sections_of(name)["ppo"].gamma for name in names] == [0.5, 0.5, 0.7, 0.7]


def test_the_shuffled_towers_own_settings_come_before_a_variants():
    variants = {"explorer-paid": {"explorer": {"vanishing_reward": 0.5}}}
    given = {"variants": variants, "fair_test": {"explorer": "also", "explorer-paid": "only"}}
    given |= {"explorer": {"vanishing_reward": 0.3}}
    given |= {"when_shuffled": {"explorer": {"vanishing_reward": 0.2}}}

    def rewards(networks):
        return [each.explorer.vanishing_reward for n, each in networks.items() if "explorer" in n]

    config = configured("laptop", **given)
    assert (rewards(config.networks()), rewards(config.shuffled_networks())) == ([0.3], [0.2, 0.5])
    shuffled = configured("laptop", **given, tower={"colours": "shuffled"})
    assert rewards(shuffled.networks()) == [0.2, 0.5]
