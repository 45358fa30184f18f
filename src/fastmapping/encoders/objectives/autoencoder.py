"""A network that learns to reconstruct the collected frames from their codes."""

from torch import Tensor
from torch.nn import functional

from fastmapping.encoders.fit import Batch, fit
from fastmapping.encoders.networks import Autoencoder
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.settings import FitSettings
from fastmapping.encoders.training import Training

OBJECTIVE = Objective(
    label="Autoencoder", learns_from="frames", sections={"autoencoder": FitSettings}
)


def train(training: Training) -> None:
    model = Autoencoder(*training.encoder_arguments())

    def loss_of(batch: Batch) -> Tensor:
        return functional.mse_loss(model.decode(batch.codes), batch.prepared)

    fit(training, model, loss_of, training.settings("autoencoder", FitSettings))
