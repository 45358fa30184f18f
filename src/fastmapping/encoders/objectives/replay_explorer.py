"""A twin of the explorer, with its network and its losses, that watches the explorer's play."""

from torch import Tensor, from_numpy
from torch.optim import Optimizer

from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.objectives.explorer import Explorer
from fastmapping.encoders.ppo import train_agent
from fastmapping.encoders.recording import Playback
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.encoders.training import Training
from fastmapping.world import Episodes

OBJECTIVE = Objective(
    label="Twin on the explorer's play", learns_from="play", sections={"explorer": ExplorerSettings}
)


class Watcher(Explorer):
    envs: Playback

    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__(training, Playback(envs.game, training.recorded_play()))
        self.patience = None  # the recording says when a game starts over

    def choose(self, log_probabilities: Tensor) -> Tensor:
        return from_numpy(self.envs.next_actions)

    def before_update(self, rollout: Rollout, optimiser: Optimizer) -> None:
        """PPO's ratio must be to the policy that acted. Against its own, the watcher diverges."""
        steps = rollout.log_probabilities.shape[1]
        rollout.log_probabilities.copy_(self.envs.latest_log_probabilities(steps))


def train(training: Training) -> None:
    train_agent(training, Watcher)
