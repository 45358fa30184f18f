"""The networks, PPO's arithmetic, weight files and checkpoints."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
from filelock import FileLock
from safetensors.torch import save_file
from torch.nn import functional

from fastmapping._io.tensors import write_tensors
from fastmapping._runtime import checkpoint
from fastmapping.encoders import fit, ppo
from fastmapping.encoders.advantages import estimate_advantages
from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.networks import (
    Autoencoder,
    Classifier,
    Encoder,
    Policy,
    QuickLinear,
    initialise,
    one_hot,
)
from fastmapping.encoders.settings import (
    DENSE,
    CuriositySettings,
    FitSettings,
    NetworkSettings,
    SparsitySettings,
    is_curious,
)
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.weights import load_as, load_network, save_network
from fastmapping.errors import InputError
from fastmapping.names import AGENTS, CLASSES

NETWORK = NetworkSettings(input="contrast", batch_size=16)


def noise(count, size=84):
    return torch.from_numpy(
        np.random.default_rng(0).integers(256, size=(count, size, size, 3), dtype="u1")
    )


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
    maps = functional.elu(encoder.conv1(frames.permute(0, 3, 1, 2) / 255))
    maps = functional.elu(encoder.conv2(maps)).permute(0, 2, 3, 1).flatten(1)
    drive = encoder.dense[2](functional.silu(encoder.dense[0](maps)))
    torch.testing.assert_close(encoder(frames), functional.silu(sharpness * drive) / sharpness)


@pytest.mark.parametrize("batch", [(), (0,), (7,), (3, 4)])
def test_the_quick_dense_layer_has_a_plain_ones_values_and_gradients(batch):
    generator, layer = torch.Generator().manual_seed(0), seeded(QuickLinear(40, 24))
    layer.bias.data = torch.randn(24, generator=generator)
    input = torch.randn(*batch, 40, generator=generator, requires_grad=True)
    outputs = layer(input), input @ layer.weight.T + layer.bias
    torch.testing.assert_close(*outputs)
    upstream, leaves = torch.randn(*batch, 24, generator=generator), [input, *layer.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(each, leaves, upstream) for each in outputs))


def test_inputs_follow_their_definitions():
    frames = noise(3).numpy()
    contrast = 2 * (frames / frames.mean(axis=(1, 2), keepdims=True) - 1)
    for kind, expected in (("raw", frames / 255), ("contrast", contrast)):
        np.testing.assert_allclose(Encoder(84, kind).prepare(noise(3)), expected, atol=1e-5)
    assert Encoder(84, "contrast").prepare(0 * noise(1)).isfinite().all()


@pytest.mark.parametrize(("size", "side", "padding"), [(84, 9, 0), (168, 20, 2)])
def test_the_quick_decoder_equals_the_plain_one(size, side, padding):
    model, code = seeded(Autoencoder(size, "raw")), torch.linspace(-1, 1, 512).view(2, 256)
    model.deconv2.bias.data = torch.tensor([0.1, -0.2, 0.3])
    maps = functional.elu(
        model.deconv1(model.expand(code).view(2, side, side, 32).permute(0, 3, 1, 2))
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
    rollout, envs = ppo.Rollout(2, 8, 84), ppo.TowerVectorEnv(2)
    envs.reset(seed=0)
    ppo.play(seeded(Policy(84, "contrast")), envs, rollout, torch.Generator(), patience=3)
    assert rollout.acted[0].tolist() == [1, 1, 1, 0, 1, 1, 1, 0]
    assert not rollout.ended.any()


def test_ppo_makes_a_rewarded_action_likelier(smoke_config):
    settings, generator = smoke_config.ppo, torch.Generator().manual_seed(0)
    policy, rollout = seeded(Policy(84, "contrast")), ppo.Rollout(8, 8, 84)
    optimiser, envs = torch.optim.Adam(policy.parameters(), 3e-4), ppo.TowerVectorEnv(8)
    envs.reset(seed=0)
    for _ in range(25):
        ppo.play(policy, envs, rollout, generator)
        rollout.rewards = looked_right = rollout.choices[..., 5].clone()
        short_sighted = settings.model_copy(update={"gamma": 0.1})
        ppo.learn_policy(policy, optimiser, rollout, short_sighted, 32, generator)
    assert looked_right.mean() > 0.8


def test_the_two_curiosity_rewards():
    inputs = (
        noise(6).view(2, 3, 84, 84, 3),
        torch.zeros(2, 3, 8),
        one_hot(torch.zeros(2, 2, 4, dtype=int)),
    )

    def run(reward, strength):
        return seeded(
            Curiosity(84, "contrast", CuriositySettings(reward=reward, strength=strength))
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


@pytest.mark.parametrize("agent", AGENTS)
def test_only_rewarded_agents_feel_the_games_reward(agent, smoke_config, tmp_path, monkeypatch):
    plain = train_agent(smoke_config, tmp_path / "plain", agent)
    real_step = ppo.TowerVectorEnv.step

    def generous(self, actions):
        observation, rewards, *rest = real_step(self, actions)
        return observation, rewards + actions[:, 2], *rest

    monkeypatch.setattr(ppo.TowerVectorEnv, "step", generous)
    unmoved = train_agent(smoke_config, tmp_path / "generous", agent) == plain
    assert unmoved == (agent in ("curious", "explorer"))


def test_the_explorer_learns_nothing_from_the_ground_truth(smoke_config, tmp_path, monkeypatch):
    weights, _curve, stages = train_agent(smoke_config, tmp_path / "plain", "explorer")
    real_observe = ppo.TowerVectorEnv.observe

    def scrambled(self):
        observation, truth = real_observe(self)
        return observation, {name: np.ones_like(value) for name, value in truth.items()}

    monkeypatch.setattr(ppo.TowerVectorEnv, "observe", scrambled)
    assert train_agent(smoke_config, tmp_path / "blind", "explorer")[::2] == [weights, stages]


@pytest.mark.parametrize(
    "change",
    [
        {"forward": False},
        {"foresight": 0},
        {"wanderers": 0},
        {"advantage_floor": 0},
        {"reward": "curiosity"},
    ],
    ids=str,
)
def test_each_part_of_the_explorer_can_be_removed(change, smoke_config, tmp_path):
    ablated = smoke_config.model_copy(
        update={"explorer": smoke_config.explorer.model_copy(update=change)}
    )
    whole = train_agent(smoke_config, tmp_path / "whole", "explorer")
    assert train_agent(ablated, tmp_path / "ablated", "explorer")[0] != whole[0]


def test_an_agent_refuses_the_settings_of_another(smoke_config, tmp_path):
    c = smoke_config
    with pytest.raises(InputError, match="explorer agent needs explorer settings"):
        ppo.train_agent("explorer", 1, 0, c.tower, c.network, c.ppo, *outputs(tmp_path))
    with pytest.raises(InputError, match="rewarded agent takes no curiosity"):
        ppo.train_agent(
            "rewarded", 1, 0, c.tower, c.network, c.ppo, *outputs(tmp_path), c.curiosity
        )


def outputs(folder):
    return folder / "net.safetensors", folder / "curve.csv", folder / "stages.safetensors"


def train_agent(config, folder, agent="rewarded-curious", seed=0):
    settings = config.ppo.model_copy(update={"worlds": 4, "steps_per_update": 8, "patience": 11})
    explorer, files = config.explorer if agent == "explorer" else None, outputs(folder)
    extras = config.curiosity if is_curious(agent, explorer) else None, explorer, config.sparsity
    ppo.train_agent(agent, 256, seed, config.tower, NETWORK, settings, *files, *extras)
    return [file.read_bytes() for file in files]


def train_on_noise(folder, seed, with_labels, sparsity=DENSE):
    folder.mkdir(exist_ok=True)
    np.save(folder / "frames.npy", noise(32))
    pd.DataFrame(np.eye(8, dtype=int).repeat(4, 0), columns=CLASSES).to_csv(folder / "labels.csv")
    files = outputs(folder)
    rest = seed, NETWORK, FitSettings(epochs=4, learning_rate=1e-3, anneal=True), *files, sparsity
    if with_labels:
        fit.train_classifier(folder / "frames.npy", folder / "labels.csv", *rest)
    else:
        fit.train_autoencoder(folder / "frames.npy", *rest)
    return [file.read_bytes() for file in files]


TRAINERS = {
    "agent": lambda config, folder, seed=0: train_agent(config, folder, seed=seed),
    "explorer": lambda config, folder, seed=0: train_agent(config, folder, "explorer", seed),
    "autoencoder": lambda _, folder, seed=0: train_on_noise(folder, seed, with_labels=False),
    "classifier": lambda _, folder, seed=0: train_on_noise(folder, seed, with_labels=True),
}


@pytest.mark.parametrize("train", TRAINERS.values(), ids=TRAINERS)
def test_the_stages_all_differ_and_end_with_the_finished_encoder(train, smoke_config, tmp_path):
    train(smoke_config, tmp_path)
    codes = [encoder(noise(2)) for encoder in Stages.load(tmp_path / "stages.safetensors")]
    assert torch.equal(codes[-1], load_network(tmp_path / "net.safetensors").encoder(noise(2)))
    assert len({code.numpy().tobytes() for code in codes}) == len(codes) == 8


@pytest.mark.parametrize("with_labels", [False, True])
def test_the_penalty_makes_a_controls_code_sparser(with_labels, tmp_path):
    def share_on(penalty):
        sparsity = SparsitySettings(penalty=penalty, sharpness=6, warm_up=0.1)
        train_on_noise(tmp_path, 0, with_labels, sparsity)
        return (load_network(tmp_path / "net.safetensors").encoder(noise(32)) > 0).float().mean()

    assert share_on(10) < 0.5 * share_on(0)


def interrupt(train, monkeypatch):
    """Run until the third checkpoint is on disk."""
    saves, real_save = [], checkpoint.Checkpoint.save

    def save(self, state):
        saves.append(real_save(self, state))
        if len(saves) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(checkpoint.Checkpoint, "save", save)
        train()


@pytest.mark.parametrize("train", TRAINERS.values(), ids=TRAINERS)
def test_resumed_training_ends_as_unbroken_training_does(
    train, smoke_config, tmp_path, monkeypatch, capsys
):
    unbroken = train(smoke_config, tmp_path / "unbroken")
    folder = tmp_path / "broken"
    interrupt(lambda: train(smoke_config, folder), monkeypatch)
    assert not (folder / "net.safetensors").exists()
    assert train(smoke_config, folder) == unbroken
    assert "Going on from" in capsys.readouterr().err

    folder = tmp_path / "changed"
    interrupt(lambda: train(smoke_config, folder), monkeypatch)
    assert train(smoke_config, folder, seed=1) != unbroken
    assert "Going on from" not in capsys.readouterr().err


def test_two_trainers_cannot_share_weights(smoke_config, tmp_path):
    with (
        FileLock(tmp_path / ".checkpoints/net.safetensors/lock"),
        pytest.raises(InputError, match="already"),
    ):
        train_agent(smoke_config, tmp_path)


def test_weights_load_as_they_were_saved(tmp_path):
    model, path = seeded(Classifier(84, "contrast", sharpness=6)), tmp_path / "net.safetensors"
    save_network(path, model)
    torch.testing.assert_close(load_network(path)(noise(2)), model(noise(2)), rtol=0, atol=0)
    with pytest.raises(InputError, match="not a Policy"):
        load_as(Policy, path)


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
