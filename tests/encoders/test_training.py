"""The networks, PPO's arithmetic, weight files and checkpoints."""

import json
from functools import partial

import numpy as np
import pytest
import torch
from filelock import FileLock
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional
from trainers import (
    AGENTS,
    CURIOSITY,
    PPO,
    TRAINERS,
    interrupt,
    noise,
    train,
    train_agent,
    train_on_noise,
)

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping.encoders import speed
from fastmapping.encoders.advantages import estimate_advantages
from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.networks import (
    PAPER_SIZES,
    Autoencoder,
    Classifier,
    Encoder,
    Policy,
    contrast,
    initialise,
    one_hot,
)
from fastmapping.encoders.policy_update import learn_policy
from fastmapping.encoders.rollout import Rollout, play
from fastmapping.encoders.settings import SparsitySettings
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.weights import load_as, load_network, save_network
from fastmapping.errors import InputError
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.world import Episodes


def seeded(network):
    initialise(network, torch.Generator().manual_seed(0))
    return network


def test_the_encoder_has_the_papers_layers():
    shapes = [
        tuple(p.shape) for name, p in Encoder(168, "raw").named_parameters() if "weight" in name
    ]
    assert shapes == [(16, 3, 8, 8), (32, 16, 4, 4), (256, 19 * 19 * 32), (256, 256)]


@pytest.mark.parametrize(("size", "sharpness"), [(84, 1), (168, 1), (84, 6)])
def test_the_quick_encoder_equals_the_plain_one(size, sharpness):
    encoder, frames = seeded(Encoder(size, "raw", sharpness)), noise(2, size)
    maps = functional.elu(nn.Conv2d.forward(encoder.conv1, frames.permute(0, 3, 1, 2) / 255))
    maps = functional.elu(nn.Conv2d.forward(encoder.conv2, maps)).permute(0, 2, 3, 1).flatten(1)
    drive = encoder.dense[2](functional.silu(encoder.dense[0](maps)))
    torch.testing.assert_close(encoder(frames), functional.silu(sharpness * drive) / sharpness)


@pytest.mark.parametrize("batch", [(), (0,), (7,), (3, 4)])
def test_the_quick_dense_layer_has_a_plain_ones_values_and_gradients(batch):
    generator, layer = torch.Generator().manual_seed(0), seeded(speed.Linear(40, 24))
    layer.bias.data = torch.randn(24, generator=generator)
    input = torch.randn(*batch, 40, generator=generator, requires_grad=True)
    outputs = layer(input), input @ layer.weight.T + layer.bias
    torch.testing.assert_close(*outputs)
    upstream, leaves = torch.randn(*batch, 24, generator=generator), [input, *layer.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(each, leaves, upstream) for each in outputs))


def test_the_quick_contrast_equals_the_plain_one():
    frames = torch.cat([noise(2), 0 * noise(1)])
    torch.testing.assert_close(torch.from_numpy(speed.contrast(frames.numpy())), contrast(frames))


@pytest.mark.parametrize("side", [8, 9])
@pytest.mark.parametrize("stride", [2, 4])
@pytest.mark.parametrize("quick", [speed.Conv2d, speed.ConvTranspose2d])
def test_the_quick_convolutions_have_the_plain_ones_values_and_gradients(quick, stride, side):
    generator, layer = torch.Generator().manual_seed(0), seeded(quick(3, 5, 2 * stride, stride))
    layer.bias.data = torch.randn(5, generator=generator)
    input = torch.randn(2, 3, side, side, generator=generator, requires_grad=True)
    outputs = layer(input), super(quick, layer).forward(input)
    torch.testing.assert_close(*outputs)
    upstream = torch.randn(outputs[0].shape, generator=generator)
    gradients = [
        torch.autograd.grad(each, [input, *layer.parameters()], upstream) for each in outputs
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_inputs_follow_their_definitions():
    frames = noise(3).numpy()
    by_hand = 2 * (frames / frames.mean(axis=(1, 2), keepdims=True) - 1)
    for kind, expected in (("raw", frames / 255), ("contrast", by_hand)):
        np.testing.assert_allclose(Encoder(84, kind).prepare(noise(3)), expected, atol=1e-5)
    assert Encoder(84, "contrast").prepare(0 * noise(1)).isfinite().all()


@pytest.mark.parametrize(("size", "side", "padding"), [(84, 9, 0), (168, 20, 2)])
def test_the_quick_decoder_equals_the_plain_one(size, side, padding):
    model, code = seeded(Autoencoder(size, "raw")), torch.linspace(-1, 1, 512).view(2, 256)
    model.deconv2.bias.data = torch.tensor([0.1, -0.2, 0.3])
    maps = functional.elu(
        nn.ConvTranspose2d.forward(
            model.deconv1, model.expand(code).view(2, side, side, 32).permute(0, 3, 1, 2)
        )
    )
    plain = functional.conv_transpose2d(maps, model.deconv2.weight, model.deconv2.bias, 4, padding)
    assert plain.shape == (2, 3, size, size)
    torch.testing.assert_close(model.decode(code), plain.permute(0, 2, 3, 1))


def test_advantages_equal_their_definition():
    rng, gamma, trace = np.random.default_rng(0), 0.9, 0.8
    rewards, values = rng.random((6, 12)), rng.random((6, 13))
    ended, cut_short = rng.random((2, 6, 12)) < 0.15
    acted = ~np.roll(ended | cut_short, 1, axis=1)
    expected = np.zeros_like(rewards)
    for world, start in np.ndindex(rewards.shape):
        for step in range(start, 12):
            after = 0 if ended[world, step] else gamma * values[world, step + 1]
            surprise = rewards[world, step] + after - values[world, step]
            expected[world, start] += (gamma * trace) ** (step - start) * surprise
            if ended[world, step] or cut_short[world, step]:
                break
    arguments = (torch.tensor(1.0 * each) for each in (rewards, values, ended, acted))
    np.testing.assert_allclose(estimate_advantages(*arguments, gamma, trace), expected)


def test_patience_restarts_a_world_without_ending_its_episode():
    rollout, envs = Rollout(2, 8, 84, PAPER_SIZES), TowerVectorEnv(2)
    envs.reset(seed=0)
    policy = seeded(Policy(84, "contrast"))
    play(policy, envs, rollout, partial(policy.sample, generator=torch.Generator()), patience=3)
    assert rollout.acted[0].tolist() == [1, 1, 1, 0, 1, 1, 1, 0]
    assert not rollout.ended.any()


@pytest.mark.slow
def test_ppo_makes_a_rewarded_action_likelier():
    settings, generator = PPO, torch.Generator().manual_seed(0)
    policy, rollout = seeded(Policy(84, "contrast")), Rollout(8, 8, 84, PAPER_SIZES)
    optimiser, envs = torch.optim.Adam(policy.parameters(), 3e-4), TowerVectorEnv(8)
    envs.reset(seed=0)
    for _ in range(25):
        play(policy, envs, rollout, partial(policy.sample, generator=generator))
        rollout.rewards = looked_right = rollout.choices[..., 5].clone()
        short_sighted = settings.model_copy(update={"gamma": 0.1})
        learn_policy(policy, optimiser, rollout, short_sighted, 32, generator)
    assert looked_right.mean() > 0.8


def test_the_two_curiosity_rewards():
    inputs = (
        noise(6).view(2, 3, 84, 84, 3),
        torch.zeros(2, 3, 8),
        one_hot(torch.zeros(2, 2, 4, dtype=int), PAPER_SIZES.actions),
    )

    def run(reward, strength):
        return seeded(
            Curiosity(
                Policy(84, "contrast"),
                CURIOSITY.model_copy(update={"reward": reward, "strength": strength}),
            )
        )(*inputs)

    loss, text = run("text", 1)
    torch.testing.assert_close(loss, 10 * text)
    forward = run("released", 1e-3)[1] * 1e3
    inverse = (text - 0.2 * forward) / 0.8
    # An untrained module guesses among the 54 actions about uniformly.
    torch.testing.assert_close(
        inverse, torch.full((2, 2), np.log(54), dtype=torch.float32), atol=0.8, rtol=0
    )
    assert (run("released", 1e6)[1] == 1).all()


@pytest.mark.slow
@pytest.mark.parametrize("agent", AGENTS)
def test_only_rewarded_agents_feel_the_games_reward(agent, tmp_path, monkeypatch):
    plain = train_agent(tmp_path / "plain", agent)
    real_step = Episodes.step

    def generous(self, actions):
        observation, rewards, *rest = real_step(self, actions)
        return observation, rewards + actions[:, 2], *rest

    monkeypatch.setattr(Episodes, "step", generous)
    # Weights and stages only, since the curious agent's curve tells steps apart by that reward.
    unmoved = train_agent(tmp_path / "generous", agent)[::2] == plain[::2]
    assert unmoved == (agent in ("curious", "explorer"))


def test_an_agent_refuses_the_settings_of_another(tmp_path):
    with pytest.raises(InputError, match="explorer agent needs explorer settings"):
        train(tmp_path, "explorer", {"ppo": PPO}, steps=1)
    with pytest.raises(InputError, match="rewarded agent takes no curiosity"):
        train(tmp_path, "rewarded", {"ppo": PPO, "curiosity": CURIOSITY}, steps=1)


@pytest.mark.slow
@pytest.mark.parametrize("train", TRAINERS.values(), ids=TRAINERS)
def test_the_stages_all_differ_and_end_with_the_finished_encoder(train, tmp_path):
    train(folder := tmp_path / "trained")
    codes = [encoder(noise(2)) for encoder in Stages.load(folder / "stages.safetensors")]
    assert torch.equal(codes[-1], load_network(folder / "net.safetensors").encoder(noise(2)))
    assert len({code.numpy().tobytes() for code in codes}) == len(codes) == 8


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["autoencoder", "classifier"])
def test_the_penalty_makes_a_controls_code_sparser(kind, tmp_path):
    def share_on(penalty):
        sparsity = SparsitySettings(penalty=penalty, sharpness=6, warm_up=0.1)
        train_on_noise(tmp_path, kind, 0, sparsity)
        return (load_network(tmp_path / "net.safetensors").encoder(noise(32)) > 0).float().mean()

    assert share_on(10) < 0.5 * share_on(0)


@pytest.mark.slow
@pytest.mark.parametrize("train", TRAINERS.values(), ids=TRAINERS)
def test_resumed_training_ends_as_unbroken_training_does(train, tmp_path, monkeypatch, capsys):
    unbroken = train(tmp_path / "unbroken")
    folder = tmp_path / "broken"
    interrupt(lambda: train(folder), monkeypatch)
    assert not (folder / "net.safetensors").exists()
    assert train(folder) == unbroken
    assert "Going on from" in capsys.readouterr().err

    folder = tmp_path / "changed"
    interrupt(lambda: train(folder), monkeypatch)
    assert train(folder, seed=1) != unbroken
    assert "Going on from" not in capsys.readouterr().err


@pytest.mark.slow
def test_two_trainers_cannot_share_weights(tmp_path):
    with (
        FileLock(tmp_path / ".checkpoints/net.safetensors/lock"),
        pytest.raises(InputError, match="already"),
    ):
        train_agent(tmp_path)


def test_weights_load_as_they_were_saved(tmp_path):
    model, path = seeded(Classifier(84, "contrast", sharpness=6)), tmp_path / "net.safetensors"
    save_network(path, model)
    torch.testing.assert_close(load_network(path)(noise(2)), model(noise(2)), rtol=0, atol=0)
    with pytest.raises(InputError, match="not a Policy"):
        load_as(Policy, path)


@pytest.mark.parametrize(("classes", "version"), [(8, 2), (9, 3)])
def test_only_weights_that_need_format_3_get_it(classes, version, tmp_path):
    save_network(path := tmp_path / "net.safetensors", Classifier(84, "raw", classes=classes))
    assert read_tensors(path)[1]["version"] == version
    assert load_network(path)(noise(1)).shape == (1, classes)


def test_other_files_are_not_taken_for_weights(tmp_path):
    path = tmp_path / "net.safetensors"
    write_tensors(path, {"a": torch.zeros(9)}, {"version": 99})
    with pytest.raises(InputError, match="upgrade"):
        load_network(path)
    torch.save({"a": torch.zeros(9)}, path)
    with pytest.raises(InputError, match="not a fastmapping file"):
        load_network(path)


def test_the_layout_of_format_1_stays_readable(tmp_path):
    """Users keep such files. A network that no longer fits them needs a migration."""
    shapes = {
        "conv1": (16, 3, 8, 8),
        "conv2": (32, 16, 4, 4),
        "dense.0": (256, 2592),
        "dense.2": (256, 256),
    }
    encoder = {f"encoder.{name}": shape for name, shape in shapes.items()}
    heads = {
        "Classifier": {"classes": (8, 256)},
        "Autoencoder": {
            "expand.0": (2592, 256),
            "deconv1": (32, 16, 4, 4),
            "deconv2": (16, 3, 8, 8),
        },
        "Policy": {
            "vector_encoder.0": (256, 8),
            "vector_encoder.2": (256, 256),
            "actions": (11, 512),
            "value": (1, 512),
        },
    }
    for kind, head in heads.items():
        tensors = (
            {"scale.count": torch.ones(()), "scale.sums": torch.ones(2, 8)}
            if kind == "Policy"
            else {}
        )
        for name, shape in (encoder | head).items():
            tensors[f"{name}.weight"] = torch.full(shape, 0.5)
            tensors[f"{name}.bias"] = torch.zeros(shape[1] if "deconv" in name else shape[0])
        header = {"version": 1, "kind": kind, "frame_size": 84, "input": "raw"}
        save_file(tensors, tmp_path / "old.safetensors", {"fastmapping": json.dumps(header)})
        assert (load_network(tmp_path / "old.safetensors").encoder.conv2.weight == 0.5).all()
