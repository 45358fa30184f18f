"""Noisy images with one coloured square each, and a model that can see it."""

import numpy as np
import torch
from PIL import Image
from torch import nn

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}
SIDE, SQUARE = 48, 8


def plant(folder, count=20, seed=0, names=COLOURS):
    """Write a subfolder for each colour, and return each square's (row, column) by file name."""
    rng, corners = np.random.default_rng(seed), {}
    for name, colour in zip(names, COLOURS.values(), strict=False):
        (folder / name).mkdir(parents=True)
        for number in range(count):
            pixels = rng.integers(110, 146, size=(SIDE, SIDE, 3), dtype=np.uint8)
            row, column = corners[f"{name}/{number}.png"] = rng.integers(SIDE - SQUARE, size=2)
            shade = abs(np.array(colour) - rng.integers(30, size=3))
            pixels[row : row + SQUARE, column : column + SQUARE] = shade
            Image.fromarray(pixels).save(folder / name / f"{number}.png")
    return corners


def build():
    """Each unit responds to one direction in colour space."""
    model = nn.Sequential(nn.Conv2d(3, 48, 1), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten())
    weights = torch.from_numpy(np.random.default_rng(1).normal(size=(48, 3))).float()
    weights /= weights.norm(dim=1, keepdim=True)
    model[0].load_state_dict(
        {"weight": weights[..., None, None], "bias": -weights.sum(1) / 2 - 0.3}
    )
    return model
