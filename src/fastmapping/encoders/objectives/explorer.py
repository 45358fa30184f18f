"""Our own agent, which gets no reward from the game. docs/explorer.md explains each part.

It finds the rare changes in what it observes, and rewards itself for them. It remembers the
steps that led to each kind of event. From them its code learns to foresee the event, and its
policy learns to bring it about again.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fastmapping.encoders.events import NOTHING, VANISHING, EventFinder
from fastmapping.encoders.memory import Memory, Recalled
from fastmapping.encoders.networks import CODE_UNITS, one_hot
from fastmapping.encoders.objectives import Objective
from fastmapping.encoders.policy_update import CodeLoss
from fastmapping.encoders.ppo import Agent, count_updates, layout_seeds, train_agent
from fastmapping.encoders.recording import Recording
from fastmapping.encoders.rollout import Rollout, Step
from fastmapping.encoders.settings import ExplorerSettings
from fastmapping.encoders.training import Training
from fastmapping.errors import InputError
from fastmapping.world import Episodes

OBJECTIVE = Objective(
    label="Explorer (our variant)", learns_from="acting", sections={"explorer": ExplorerSettings}
)

FORWARD_LOGIT = 2.0  # in the tower, a new policy then walks forward on about four steps in five
UNLIKELY = -3.0  # the logit that the heads start from


class Explorer(Agent):
    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__(training, envs)
        self.settings = settings = training.settings("explorer", ExplorerSettings)
        games, sizes, world = envs.num_envs, self.policy.sizes, training.world
        wanderers = range(int(settings.wanderers * games))
        envs.restarts = {n: {"floor": "any"} for n in wanderers}
        hidden = world.vector if settings.hidden == "all" else settings.hidden
        if strays := [name for name in hidden if name not in world.vector]:
            raise InputError(
                f"explorer.hidden: {strays[0]} is not one of {', '.join(world.vector)}"
            )
        envs.hidden = [world.vector.index(name) for name in hidden]

        self.finder = EventFinder(games, sizes.vector, settings.vanishing)
        self.events: list[np.ndarray] = []  # of this rollout's steps
        self.pay = np.ones(self.finder.kinds, np.float32)  # by kind of event
        self.pay[[NOTHING, VANISHING]] = 0, settings.vanishing_reward
        capacity, frame_size = settings.remembered_steps, envs.game.frame_size
        self.memory = Memory(capacity, settings.horizon, games, frame_size, sizes)
        self.heads = torch.nn.Linear(CODE_UNITS, self.finder.kinds - 1)  # none for NOTHING
        steps = count_updates(training) * self.ppo.steps_per_update
        self.recording = Recording(steps, games, len(sizes.actions))
        names = [name for choices in world.actions.values() for name in choices]
        forward = [settings.forward and name == "forward" for name in names]
        self.first_logits = FORWARD_LOGIT * torch.tensor(forward)

    def start(self, device: torch.device) -> None:
        self.policy.actions.bias.data[:] = self.first_logits
        self.heads.bias.data[:] = UNLIKELY
        # Inputs of 0 give these weights no gradient, so the finished policy ignores them too.
        self.policy.vector_encoder.get_parameter("0.weight").data[:, self.envs.hidden] = 0
        self.policy.to(device)
        self.heads.to(device)

    def reward(self, step: Step, from_game: np.ndarray) -> np.ndarray:
        self.recording.add(step)
        self.events.append(events := self.finder(step))
        return np.where(step.restarted, 0, self.pay[events])

    def code_loss(self, rollout: Rollout) -> CodeLoss:
        self.memory.add(rollout, np.column_stack(self.events))
        self.events.clear()
        self.recording.add_log_probabilities(rollout.log_probabilities)
        self.finder.refit()
        return lambda codes, _at: self._loss_on_memories(codes.device)

    def _loss_on_memories(self, device: torch.device) -> Tensor:
        if not (recalled := self.memory.recall(self.network.batch_size, self.generator)):
            return torch.zeros((), device=device)
        steps = Recalled(*(each.to(device) for each in recalled))
        codes = self.policy.encoder(steps.frames)
        foresight = self.settings.foresight * self._foresight_loss(codes, steps.events)
        return foresight + self.settings.imitation * self._imitation_loss(codes, steps)

    def _foresight_loss(self, codes: Tensor, events: Tensor) -> Tensor:
        """Each head predicts whether its kind of event comes next."""
        if self.settings.positive_heads:  # a unit must then turn on for an event, and not off
            self.heads.weight.data.clamp_(min=0)
        kept = torch.rand(codes.shape, generator=self.generator) >= self.settings.dropout
        logits = self.heads(codes * kept.to(codes.device) / (1 - self.settings.dropout))
        targets = one_hot(events[:, None], (self.finder.kinds,))[:, 1:]
        errors = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        return errors.sum(1).mean()

    def _imitation_loss(self, codes: Tensor, steps: Recalled) -> Tensor:
        """Make an action likelier by as much as its reward exceeded the value of its state."""
        log_probabilities, values = self.policy.decide(codes, steps.vectors)
        returns = codes.new_tensor(self.pay)[steps.events] * self.ppo.gamma**steps.waits
        surprise = (returns - values.detach()).clamp(min=0) * (returns > 0)
        return -(surprise * (log_probabilities * steps.choices).sum(1)).mean()


def train(training: Training) -> None:
    explorer = train_agent(training, Explorer)
    if training.recording:
        explorer.recording.save(training.recording, layout_seeds(training), explorer.envs)
