"""The intrinsic curiosity module (Pathak et al. 2017), with the paper's sizes and weights."""

import torch
from torch import Tensor, nn

from fastmapping.encoders.networks import Encoder, Policy, branch_log_softmax, dense
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import CuriositySettings

FEATURES, HIDDEN = 64, 256
INVERSE_WEIGHT, FORWARD_WEIGHT, LOSS_SCALE = 0.8, 0.2, 10.0


class Curiosity(nn.Module):
    """Learns to infer each action and to predict each next state. Its errors are a reward.

    It has encoders of its own, and takes only the sizes of its inputs from `policy`.
    """

    def __init__(self, policy: Policy, settings: CuriositySettings) -> None:
        super().__init__()
        self.settings, self.action_sizes = settings, policy.sizes.actions
        self.visual = Encoder(policy.encoder.frame_size, policy.encoder.input, widths=(FEATURES,))
        self.vector = dense(policy.sizes.vector, FEATURES, FEATURES)
        state, choices = 2 * FEATURES, sum(self.action_sizes)
        self.infer_action = nn.Sequential(dense(2 * state, HIDDEN), nn.Linear(HIDDEN, choices))
        self.predict_state = nn.Sequential(dense(state + choices, HIDDEN), nn.Linear(HIDDEN, state))

    def forward(self, frames: Tensor, vectors: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        """Return the loss and the reward of each step, both indexed [game, step].

        Frames and vectors have one step more than the one-hot choices, so each is encoded once.
        """
        seen = self.visual(frames.flatten(0, 1)).unflatten(0, frames.shape[:2])
        states = torch.cat([seen, self.vector(vectors)], dim=-1)
        before, after = states[:, :-1], states[:, 1:]
        logits = self.infer_action(torch.cat([before, after], dim=-1))
        inverse_error = -(branch_log_softmax(logits, self.action_sizes) * choices).sum(-1)
        predicted = self.predict_state(torch.cat([before, choices], dim=-1))
        forward_error = 0.5 * (predicted - after).square().sum(-1)
        both = INVERSE_WEIGHT * inverse_error + FORWARD_WEIGHT * forward_error
        if self.settings.reward == "released":
            reward = (self.settings.strength * forward_error).clamp(0, 1)
        else:
            reward = self.settings.strength * both
        return LOSS_SCALE * both, reward.detach()

    def learn(
        self,
        rollout: Rollout,
        optimiser: torch.optim.Optimizer,
        batch_size: int,
        generator: torch.Generator,
    ) -> Tensor:
        """Train once on every step. Return each step's reward from just before it was learnt."""
        games, steps = rollout.acted.shape
        rewards = torch.zeros_like(rollout.acted)
        order = torch.randperm(games, generator=generator).to(rewards.device)
        for batch in order.split(max(batch_size // steps, 1)):
            frames = rollout.frames.index_select(0, batch)
            losses, rewards[batch] = self(frames, rollout.vectors[batch], rollout.choices[batch])
            optimiser.zero_grad()
            (losses * rollout.acted[batch]).mean().backward()
            optimiser.step()
        return rewards * rollout.acted
