"""Copies of an encoder from along its training, which show how its code develops."""

import copy
from pathlib import Path

from torch import nn

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping.encoders.networks import Encoder
from fastmapping.encoders.weights import describe

STAGES = 8  # evenly spaced; the last is the finished encoder


class Stages(nn.ModuleList):
    """A list of STAGES encoders, from the earliest to the finished one."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(copy.deepcopy(encoder).requires_grad_(False) for _ in range(STAGES))
        self.header = describe(encoder)

    def keep(self, encoder: Encoder, done: int, updates: int) -> None:
        """Copy the encoder into the stages that end at update number `done` of `updates`."""
        for stage in range((done - 1) * STAGES // updates, done * STAGES // updates):
            self[stage].load_state_dict(encoder.state_dict())

    def save(self, path: Path) -> None:
        write_tensors(path, self.state_dict(), self.header)

    @classmethod
    def load(cls, path: Path) -> "Stages":
        """Return the encoders in a `.stages.safetensors` file."""
        tensors, header = read_tensors(path)
        stages = cls(Encoder(header["frame_size"], header["input"], header["sharpness"]))
        stages.load_state_dict(tensors)
        return stages
