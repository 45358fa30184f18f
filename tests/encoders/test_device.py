"""Training away from the CPU. The device is simulated, but one test takes a GPU if there is one."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest
import torch
from trainers import TRAINERS, interrupt, noise

from fastmapping.encoders import runtime, training
from fastmapping.encoders.runtime import choose_device
from fastmapping.encoders.weights import load_network
from fastmapping.errors import InputError


def train_elsewhere(folder):
    from other_device import DEVICE, Crossings

    training.choose_device = lambda _: DEVICE
    sent = {}
    for name, train in TRAINERS.items():
        with Crossings() as crossings:
            interrupt(lambda: train(folder / name), pytest.MonkeyPatch())  # noqa: B023
            train(folder / name)
        sent[name] = {dtype for dtype, shape in crossings.sent if shape[-3:] == (84, 84, 3)}
    return sent


@pytest.mark.slow
def test_frames_cross_as_bytes_and_the_weights_match_the_cpus(tmp_path, monkeypatch):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        sent = pool.submit(train_elsewhere, tmp_path).result()
    assert sent == {name: {torch.uint8} for name in TRAINERS}
    assert_like_the_cpus(tmp_path, monkeypatch)


def train_on_the_gpu(folder):
    device = choose_device("cuda")
    training.choose_device = lambda _: device
    for name, train in TRAINERS.items():
        interrupt(lambda: train(folder / name), pytest.MonkeyPatch())  # noqa: B023
        train(folder / name)
    return torch.cuda.max_memory_allocated()


@pytest.mark.slow
@pytest.mark.skipif(not torch.cuda.device_count(), reason="needs a GPU")
def test_a_real_gpu_goes_on_from_a_checkpoint_and_its_weights_match_the_cpus(tmp_path, monkeypatch):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(train_on_the_gpu, tmp_path).result() > 0
    assert_like_the_cpus(tmp_path, monkeypatch)


def assert_like_the_cpus(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    for name, train in TRAINERS.items():
        train(tmp_path / "cpu")
        codes = [
            load_network(tmp_path / where / "net.safetensors").encoder(noise(4))
            for where in (name, "cpu")
        ]
        torch.testing.assert_close(*codes, atol=1e-2, rtol=1e-2)


@pytest.fixture
def gpu(monkeypatch):
    """Has PyTorch count one GPU. In its trial, it is the CPU with `fault` run beforehand."""
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    on_the_cpu = runtime.GPU_TRIAL.replace('"cuda"', '"cpu"')
    return lambda fault="": monkeypatch.setattr(runtime, "GPU_TRIAL", fault + on_the_cpu)


@pytest.mark.slow
def test_auto_takes_a_gpu_that_works(gpu):
    gpu()
    assert choose_device("auto").type == "cuda"
    assert os.environ["CUDA_VISIBLE_DEVICES"] == "0"
    assert choose_device("cpu").type == "cpu"


def test_with_no_gpu_auto_is_the_cpu_and_cuda_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(InputError, match="finds no GPU"):
        choose_device("cuda")


TOO_OLD = """
import torch
def conv2d(*_):
    raise RuntimeError("CUDA error: no kernel image is available\\nCompile with TORCH_USE_CUDA_DSA")
torch.conv2d = conv2d
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [(TOO_OLD, "CUDA error: no kernel image is available"), ("import os; os._exit(9)", "status 9")],
    ids=["too old", "a driver that crashes"],
)
def test_with_an_unusable_gpu_auto_is_the_cpu_and_cuda_is_an_error(gpu, fault, cause, capsys):
    gpu(fault)
    with pytest.raises(InputError, match=rf"cannot train on this GPU \({cause}\): set device"):
        choose_device("cuda")
    assert choose_device("auto").type == "cpu"
    assert cause in capsys.readouterr().err
    assert os.environ["CUDA_VISIBLE_DEVICES"] == ""
