"""What every process that runs a network sets up first."""

import zlib

import numpy as np
import torch


def seeds_for(seed: int, purpose: str, count: int) -> list[int]:
    """Seeds that share nothing with those of another seed or purpose."""
    return (
        np.random.SeedSequence([seed, zlib.crc32(purpose.encode())]).generate_state(count).tolist()
    )


def start_torch(seed: int, purpose: str) -> torch.Generator:
    # Saturated ELUs make denormal gradients, on which a CPU runs up to ten times slower.
    torch.set_flush_denormal(True)
    return torch.Generator().manual_seed(seeds_for(seed, purpose, 1)[0])


def set_learning_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate
