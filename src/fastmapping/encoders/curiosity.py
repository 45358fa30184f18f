"""The intrinsic curiosity module (Pathak et al. 2017), with the paper's sizes and weights."""

import math

import torch
from torch import Tensor, nn

from fastmapping.encoders.networks import Encoder, Policy, branch_log_softmax, dense
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import CuriositySettings

HIDDEN = 256
STRETCH = 16  # a batch holds stretches of at most this many steps, which share their frames
INVERSE_WEIGHT, FORWARD_WEIGHT, LOSS_SCALE = 0.8, 0.2, 10.0


class Curiosity(nn.Module):
    """Learns to infer each action and to predict each next state. Its errors are a reward.

    It has encoders of its own, and takes only the sizes of its inputs from `policy`.
    """

    def __init__(self, policy: Policy, settings: CuriositySettings) -> None:
        super().__init__()
        self.settings, self.action_sizes = settings, policy.sizes.actions
        features, has_vector = settings.features, settings.vector != "none"
        self.visual = Encoder(policy.encoder.frame_size, policy.encoder.input, widths=(features,))
        self.vector = dense(policy.sizes.vector, features, features) if has_vector else None
        state, choices = (1 + has_vector) * features, sum(self.action_sizes)
        self.infer_action = nn.Sequential(dense(2 * state, HIDDEN), nn.Linear(HIDDEN, choices))
        self.predict_state = nn.Sequential(dense(state + choices, HIDDEN), nn.Linear(HIDDEN, state))

    def forward(self, frames: Tensor, vectors: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        """Return the loss and the reward of each step, both indexed [game, step].

        Frames and vectors have one step more than the one-hot choices, so each is encoded once.
        """
        states = self.visual(frames.flatten(0, 1)).unflatten(0, frames.shape[:2])
        if self.vector:
            states = torch.cat([states, self.vector(vectors)], dim=-1)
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
        if self.settings.reward == "constant":
            return self.settings.strength * rollout.acted
        games, steps = rollout.acted.shape
        length = steps if steps <= STRETCH else math.gcd(steps, STRETCH)
        vectors = rollout.raw_vectors if self.settings.vector == "raw" else rollout.vectors
        rewards = torch.zeros_like(rollout.acted)
        order = torch.randperm(games * steps // length, generator=generator).to(rewards.device)
        within = torch.arange(length + 1, device=rewards.device)
        for batch in order[:, None].split(max(batch_size // length, 1)):
            game, step = batch * length // steps, batch * length % steps + within
            taken = game, step[:, :-1]
            frames = rollout.frames_at(game, step)
            losses, rewards[taken] = self(frames, vectors[game, step], rollout.choices[taken])
            optimiser.zero_grad()
            (losses * rollout.acted[taken]).mean().backward()
            optimiser.step()
        return rewards * rollout.acted
