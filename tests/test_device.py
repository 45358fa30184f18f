"""Training away from the CPU. The device is simulated."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
import torch
from test_training import TRAINERS, interrupt, noise

from fastmapping.encoders import fit, ppo
from fastmapping.encoders.runtime import choose_device
from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError


def train_elsewhere(config, folder):
    from other_device import DEVICE, Crossings

    ppo.choose_device = fit.choose_device = lambda _: DEVICE
    sent = {}
    for name, train in TRAINERS.items():
        with Crossings() as crossings:
            interrupt(lambda: train(config, folder / name), pytest.MonkeyPatch())  # noqa: B023
            train(config, folder / name)
        sent[name] = {dtype for dtype, shape in crossings.sent if shape[-3:] == (84, 84, 3)}
    return sent


def test_frames_cross_as_bytes_and_the_weights_match_the_cpus(smoke_config, tmp_path, monkeypatch):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        sent = pool.submit(train_elsewhere, smoke_config, tmp_path).result()
    assert sent == {name: {torch.uint8} for name in TRAINERS}
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for name, train in TRAINERS.items():
        train(smoke_config, tmp_path / "cpu")
        codes = [
            load_network(tmp_path / where / "net.safetensors").encoder(noise(4))
            for where in (name, "cpu")
        ]
        torch.testing.assert_close(*codes, atol=1e-2, rtol=1e-2)


def test_auto_takes_a_gpu_when_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device(each).type for each in ("auto", "cpu")] == ["cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(InputError, match="finds no GPU"):
        choose_device("cuda")
