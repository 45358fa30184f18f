"""A twin of the explorer, with its network and its losses, that watches random play.

That play is as long as the explorer's. Its actions are drawn as a new explorer draws them,
because uniform actions would hardly leave the first room.
"""

from torch import Tensor

from fastmapping.encoders.networks import branch_log_softmax
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.objectives.explorer import Explorer
from fastmapping.encoders.ppo import train_agent
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.encoders.training import Training

OBJECTIVE = Objective(
    label="Twin on random play", learns_from="play", sections={"explorer": ExplorerSettings}
)


class Passenger(Explorer):
    def choose(self, log_probabilities: Tensor) -> Tensor:
        at_first = branch_log_softmax(self.first_logits, self.policy.sizes.actions)
        return super().choose(at_first.expand_as(log_probabilities))


def train(training: Training) -> None:
    train_agent(training, Passenger)
