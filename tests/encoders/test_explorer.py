"""What the explorer learns from, what each of its parts does, and what its twins see."""

import numpy as np
import pytest
import torch
from trainers import EXPLORER, NETWORK, PPO, SPARSITY, noise, train_agent, train_on_play

from fastmapping.encoders import ppo
from fastmapping.encoders.memory import Recalled
from fastmapping.encoders.networks import initialise
from fastmapping.encoders.objectives.explorer import Explorer
from fastmapping.encoders.training import Training
from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError
from fastmapping.tower.built_in import Tower
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.game import Game


def explorer_in(games, **changes):
    (envs := TowerVectorEnv(games)).reset(seed=0)
    sections = {"network": NETWORK, "sparsity": SPARSITY, "ppo": PPO}
    sections["explorer"] = EXPLORER.model_copy(update=changes)
    files = dict.fromkeys(["weights", "stages", "curve"])
    training = Training("explorer", 0, sections, Tower(), "cpu", "", **files, steps=1)
    initialise(explorer := Explorer(training, envs), explorer.generator)
    explorer.start("cpu")
    return explorer


def trained(folder, **changes):
    """Return the bytes of the weights and of the stages."""
    return train_agent(folder, "explorer", explorer=EXPLORER.model_copy(update=changes))[::2]


def change_observe(monkeypatch, change):
    real = Game.observe
    monkeypatch.setattr(Game, "observe", lambda *args: change(*real(*args)))


@pytest.fixture
def lively(monkeypatch):
    """In so short a training nothing rare would happen, so the first number follows the view."""

    def change(seen, truth):
        seen["vector"][:, 0] = seen["image"].mean(axis=(1, 2, 3))
        return seen, truth

    change_observe(monkeypatch, change)


@pytest.mark.slow
@pytest.mark.usefixtures("lively")
def test_scrambling_the_labels_the_places_and_the_games_reward_changes_no_weight(
    tmp_path, monkeypatch
):
    plain, rng, real_step = trained(tmp_path / "plain"), np.random.default_rng(0), Game.step

    def scramble(seen, truth):
        return seen, {n: rng.integers(2, size=v.shape).astype(v.dtype) for n, v in truth.items()}

    change_observe(monkeypatch, scramble)
    monkeypatch.setattr(Game, "step", lambda *args: (rng.random(4), real_step(*args)[1]))
    assert trained(tmp_path / "scrambled") == plain


@pytest.mark.slow
@pytest.mark.parametrize(("hidden", "unmoved"), [([], False), (["floor"], True), ("all", True)])
def test_a_hidden_number_reaches_neither_training_nor_the_finished_policy(
    hidden, unmoved, tmp_path, monkeypatch
):
    plain, rng = trained(tmp_path / "plain", hidden=hidden), np.random.default_rng(0)

    def scramble(seen, truth):
        seen["vector"][:, -1] = rng.random(4)
        return seen, truth

    change_observe(monkeypatch, scramble)
    assert (trained(tmp_path, hidden=hidden) == plain) == unmoved
    policy, vectors = load_network(tmp_path / "net.safetensors"), torch.zeros(2, 1, 8)
    vectors[1, 0, -1] = 3
    assert torch.equal(*(policy(noise(1), policy.scale(each))[0] for each in vectors)) == unmoved


def test_it_refuses_to_hide_a_number_that_the_world_lacks():
    with pytest.raises(InputError, match=r"level is not one of .*time, floor"):
        explorer_in(1, hidden=["level"])


@pytest.mark.slow
@pytest.mark.usefixtures("lively")
def test_each_part_can_be_removed(tmp_path):
    parts = ["foresight", "dropout", "positive_heads", "imitation", "forward", "wanderers"]
    weights = {trained(tmp_path / part, **{part: False})[0] for part in parts}
    assert len(weights | {trained(tmp_path / "whole")[0]}) == len(parts) + 1


def test_wanderers_start_on_any_floor():
    envs = explorer_in(40, wanderers=0.25).envs
    envs.ended[:] = True
    floors = envs.step(np.zeros((40, 4), int))[-1]["floor"]
    assert len(set(floors[:10])) > 3
    assert not floors[10:].any()


def test_from_its_memories_it_foresees_each_event_and_repeats_only_what_paid():
    explorer, events = explorer_in(1, forward=False), torch.arange(3)  # nothing, vanishing, a rise
    jumps = torch.zeros(3, 11).index_fill(1, torch.tensor(7), 1)
    steps = Recalled(noise(3), torch.zeros(3, 8), jumps, events, torch.zeros(3, dtype=int))
    codes = explorer.policy.encoder(steps.frames)
    pull = torch.autograd.grad(explorer._imitation_loss(codes, steps), codes)[0]
    assert pull.any(1).tolist() == [False, False, True]

    explorer.memory.recall = lambda *_: steps
    optimiser = torch.optim.Adam(explorer.parameters(), 1e-3)
    for _ in range(40):
        optimiser.zero_grad()
        explorer._loss_on_memories("cpu").backward()
        optimiser.step()
    foreseen = explorer.heads(explorer.policy.encoder(steps.frames)) > 0
    assert foreseen.nonzero().tolist() == [[1, 0], [2, 1]]
    assert explorer.policy(steps.frames, steps.vectors)[0][2, 7].exp() > 0.9


def frames_seen(monkeypatch, train):
    seen, real = [], Game.step

    def step(game, *args):
        seen.append(game.observe()[0]["image"].tobytes())
        return real(game, *args)

    with monkeypatch.context() as patch:
        patch.setattr(Game, "step", step)
        train()
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["replay-explorer", "contrastive"])
def test_a_watcher_sees_just_what_the_explorer_saw(kind, tmp_path, monkeypatch):
    play = tmp_path / "play.safetensors"
    played = frames_seen(monkeypatch, lambda: train_agent(tmp_path, "explorer", recording=play))
    watched = frames_seen(monkeypatch, lambda: train_on_play(tmp_path / "twin", kind, 1, play))
    assert watched == played
    assert len(set(played)) > 50


@pytest.mark.slow
def test_what_the_random_twin_learns_has_no_effect_on_its_play(tmp_path, monkeypatch):
    def train(name, rate):
        its = PPO.model_copy(update={"learning_rate": rate})
        return lambda: train_on_play(tmp_path / name, "replay-random", play=tmp_path, ppo=its)

    slow, fast = (
        frames_seen(monkeypatch, train("a", 1e-5)),
        frames_seen(monkeypatch, train("b", 1e-2)),
    )
    assert slow == fast
    assert len({(tmp_path / name / "net.safetensors").read_bytes() for name in "ab"}) == 2


@pytest.mark.slow
def test_a_world_that_does_not_repeat_itself_is_refused(tmp_path, request):
    train_agent(tmp_path, "explorer", recording=(play := tmp_path / "play.safetensors"))
    request.getfixturevalue("lively")
    with pytest.raises(InputError, match="did not repeat step 1 of the play"):
        train_on_play(tmp_path / "twin", "contrastive", play=play)


@pytest.mark.slow
def test_each_twins_ratio_is_to_the_policy_that_acted(tmp_path, monkeypatch):
    def given_to_ppo(train):
        given, real = [], ppo.learn_policy

        def learn(policy, optimiser, rollout, *more, **named):
            given.append((rollout.log_probabilities.clone(), rollout.choices[..., 1].clone()))
            return real(policy, optimiser, rollout, *more, **named)

        with monkeypatch.context() as patch:
            patch.setattr(ppo, "learn_policy", learn)
            train()
        return [torch.cat(each) for each in zip(*given, strict=True)]

    play = tmp_path / "play.safetensors"
    played, _ = given_to_ppo(lambda: train_agent(tmp_path, "explorer", recording=play))
    watched, _ = given_to_ppo(lambda: train_on_play(tmp_path / "a", "replay-explorer", 1, play))
    assert watched.equal(played)
    logs, forward = given_to_ppo(lambda: train_on_play(tmp_path / "b", "replay-random", 1, play))
    # Walking forward has a logit of 2, and the other branches have 3, 2 and 3 even choices.
    torch.testing.assert_close(logs, 2 * forward - float(np.log((np.e**2 + 2) * 18)))
