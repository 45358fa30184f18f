"""The intrinsic curiosity module (Pathak et al. 2017), with the paper's sizes and weights."""

import torch
from torch import Tensor, nn

from fastmapping.encoders.networks import VECTOR_SIZE, Encoder, branch_log_softmax, dense
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import CuriositySettings, Input
from fastmapping.names import ACTION_SIZES

FEATURES, HIDDEN = 64, 256
INVERSE_WEIGHT, FORWARD_WEIGHT, LOSS_SCALE = 0.8, 0.2, 10.0


class Curiosity(nn.Module):
    def __init__(self, frame_size: int, input: Input, settings: CuriositySettings) -> None:
        super().__init__()
        self.settings = settings
        self.visual = Encoder(frame_size, input, widths=(FEATURES,))
        self.vector = dense(VECTOR_SIZE, FEATURES, FEATURES)
        state, choices = 2 * FEATURES, sum(ACTION_SIZES)
        self.infer_action = nn.Sequential(dense(2 * state, HIDDEN), nn.Linear(HIDDEN, choices))
        self.predict_state = nn.Sequential(dense(state + choices, HIDDEN), nn.Linear(HIDDEN, state))

    def forward(self, frames: Tensor, vectors: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        """The loss and the reward of each step, [world, step].

        Frames and vectors have one step more than the one-hot choices, so each is encoded once.
        """
        seen = self.visual(frames.flatten(0, 1)).unflatten(0, frames.shape[:2])
        states = torch.cat([seen, self.vector(vectors)], dim=-1)
        before, after = states[:, :-1], states[:, 1:]
        inferred = branch_log_softmax(self.infer_action(torch.cat([before, after], dim=-1)))
        inverse_error = -(inferred * choices).sum(-1)
        predicted = self.predict_state(torch.cat([before, choices], dim=-1))
        forward_error = 0.5 * (predicted - after).square().sum(-1)
        both = INVERSE_WEIGHT * inverse_error + FORWARD_WEIGHT * forward_error
        if self.settings.reward == "released":
            reward = (self.settings.strength * forward_error).clamp(0, 1)
        else:
            reward = self.settings.strength * both
        return LOSS_SCALE * both, reward.detach()


def learn_curiosity(
    module: Curiosity,
    optimiser: torch.optim.Optimizer,
    rollout: Rollout,
    batch_size: int,
    generator: torch.Generator,
) -> Tensor:
    """Train the module once on every step. A step's reward is its error just before that."""
    worlds, steps = rollout.acted.shape
    rewards = torch.zeros_like(rollout.acted)
    order = torch.randperm(worlds, generator=generator).to(rewards.device)
    for batch in order.split(max(batch_size // steps, 1)):
        frames = rollout.frames.index_select(0, batch)
        losses, rewards[batch] = module(frames, rollout.vectors[batch], rollout.choices[batch])
        optimiser.zero_grad()
        (losses * rollout.acted[batch]).mean().backward()
        optimiser.step()
    return rewards * rollout.acted
