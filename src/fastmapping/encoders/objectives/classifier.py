"""A network that learns from labels to say which of the world's classes a frame shows."""

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from fastmapping.encoders.fit import Batch, fit
from fastmapping.encoders.networks import Classifier
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.settings import FitSettings
from fastmapping.encoders.training import Training

OBJECTIVE = Objective(
    label="Classifier", learns_from="labels", sections={"classifier": FitSettings}
)


def train(training: Training) -> None:
    classes = list(training.world.classes)
    model = Classifier(*training.encoder_arguments(), len(classes))
    targets = torch.tensor(pd.read_csv(training.labels)[classes].to_numpy(), dtype=torch.float32)
    # For each class, the frames that show it weigh as much in total as those that do not.
    frequency = targets.mean(0)
    balance = 0.5 / torch.where(targets == 1, frequency, 1 - frequency)

    def loss_of(batch: Batch) -> Tensor:
        truth, weight = (each[batch.rows].to(training.device) for each in (targets, balance))
        logits = model.classes(batch.codes)
        return functional.binary_cross_entropy_with_logits(logits, truth, weight)

    fit(training, model, loss_of, training.settings("classifier", FitSettings))
