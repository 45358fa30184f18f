"""Sets up the seeds and the device for a process that runs a network."""

import os
import subprocess
import sys
import zlib

import numpy as np
import torch

from fastmapping.encoders.settings import Device
from fastmapping.errors import InputError

# PyTorch also counts GPUs that it cannot use. This runs its own kernels, cuDNN and cuBLAS on one.
GPU_TRIAL = """
import sys, torch
try:
    weights = torch.ones(4, 4, 4, 4, device="cuda", requires_grad=True)
    codes = torch.conv2d(weights, weights).flatten(1)
    (codes @ codes).sum().backward()
    weights.grad.cpu()
except Exception as error:
    sys.exit(str(error).strip().partition("\\n")[0])
"""


def seeds_for(seed: int, purpose: str, count: int) -> list[int]:
    """Return `count` seeds that are independent of those for any other seed or purpose."""
    return (
        np.random.SeedSequence([seed, zlib.crc32(purpose.encode())]).generate_state(count).tolist()
    )


def start_torch(seed: int, purpose: str) -> torch.Generator:
    """Set PyTorch up for this process, and return a generator for that seed and purpose."""
    # Saturated ELUs make denormal gradients, on which a CPU runs up to ten times slower.
    torch.set_flush_denormal(True)
    return torch.Generator().manual_seed(seeds_for(seed, purpose, 1)[0])


def choose_device(device: Device) -> torch.device:
    """Return the GPU if `device` allows it and it works, and otherwise the CPU.

    If `device` is `cuda` and no GPU works, this raises InputError.
    """
    if not torch.cuda.device_count():  # which, unlike `is_available`, does not start CUDA
        if device == "cuda":
            raise InputError(f"device is cuda, but PyTorch {torch.__version__} finds no GPU")
        return torch.device("cpu")
    if device != "cpu":
        if not (fault := _gpu_fault()):
            torch.backends.cudnn.deterministic = True
            return torch.device("cuda")
        if device == "cuda":
            raise InputError(
                f"device is cuda, but {fault}: set device to cpu, or use another GPU or another "
                "build of PyTorch"
            )
        print(f"Training on the CPU, since {fault}.", file=sys.stderr, flush=True)
    # An optimiser's step calls on any GPU that it can see, even for weights on the CPU.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    return torch.device("cpu")


def _gpu_fault() -> str:
    """Say why the GPU cannot train, or return "" if it can."""
    # The trial runs in another process, since a GPU cannot be hidden from one that has tried it.
    trial = subprocess.run([sys.executable, "-P", "-c", GPU_TRIAL], capture_output=True, text=True)
    if not trial.returncode:
        return ""
    cause = trial.stderr.strip().rpartition("\n")[2] or f"status {trial.returncode}"
    return f"PyTorch {torch.__version__} cannot train on this GPU ({cause})"


def set_learning_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate
