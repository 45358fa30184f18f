"""A twin of the explorer, with its network and its losses, that watches random play.

That play is as long as the explorer's. Its actions are drawn as a new explorer draws them,
because uniform actions would hardly leave the first room.
"""

from torch import Tensor
from torch.optim import Optimizer

from fastmapping.encoders.networks import branch_log_softmax
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.objectives.explorer import Explorer
from fastmapping.encoders.ppo import train_agent
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.encoders.training import Training

OBJECTIVE = Objective(
    label="Twin on random play", learns_from="play", sections={"explorer": ExplorerSettings}
)


class Passenger(Explorer):
    def choose(self, log_probabilities: Tensor) -> Tensor:
        return super().choose(self._at_first().expand_as(log_probabilities))

    def before_update(self, rollout: Rollout, optimiser: Optimizer) -> None:
        """PPO's ratio must be to the policy that acted. Against its own, the twin diverges."""
        rollout.log_probabilities.copy_(rollout.choices.cpu() @ self._at_first())

    def _at_first(self) -> Tensor:
        return branch_log_softmax(self.first_logits, self.policy.sizes.actions)


def train(training: Training) -> None:
    train_agent(training, Passenger)
