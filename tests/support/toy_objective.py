"""A toy objective: predict the code of a frame from the code of a noisy copy of it."""

import torch
from torch import nn

from fastmapping.encoders.fit import fit
from fastmapping.encoders.networks import CODE_UNITS, Encoder
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.settings import FitSettings


class JitterSettings(FitSettings):
    epochs: int = 2
    learning_rate: float = 1e-3
    anneal: bool = True
    noise: float = 0.1


OBJECTIVE = Objective(label="Jitter", learns_from="frames", sections={"jitter": JitterSettings})


def train(training):
    settings = training.settings("jitter", JitterSettings)
    encoder = Encoder(*training.encoder_arguments())
    model = nn.ModuleDict({"encoder": encoder, "predictor": nn.Linear(CODE_UNITS, CODE_UNITS)})

    def loss_of(batch):
        noise = torch.randn(batch.prepared.shape, generator=batch.generator).to(training.device)
        noisy_codes, _ = encoder.encode(batch.prepared + settings.noise * noise)
        return -torch.cosine_similarity(model.predictor(noisy_codes), batch.codes.detach()).mean()

    fit(training, model, loss_of, settings)
