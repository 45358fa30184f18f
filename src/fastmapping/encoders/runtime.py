"""What every process that runs a network sets up first."""

import zlib

import numpy as np
import torch

from fastmapping.encoders.settings import Device
from fastmapping.errors import InputError


def seeds_for(seed: int, purpose: str, count: int) -> list[int]:
    """Seeds that share nothing with those of another seed or purpose."""
    return (
        np.random.SeedSequence([seed, zlib.crc32(purpose.encode())]).generate_state(count).tolist()
    )


def start_torch(seed: int, purpose: str) -> torch.Generator:
    # Saturated ELUs make denormal gradients, on which a CPU runs up to ten times slower.
    torch.set_flush_denormal(True)
    return torch.Generator().manual_seed(seeds_for(seed, purpose, 1)[0])


def choose_device(device: Device) -> torch.device:
    if device == "cpu" or (device == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise InputError(f"device is cuda, but PyTorch {torch.__version__} finds no GPU")
    torch.backends.cudnn.deterministic = True
    return torch.device("cuda")


def set_learning_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate
