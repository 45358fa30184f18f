"""One update of proximal policy optimisation."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from fastmapping.encoders.advantages import estimate_advantages
from fastmapping.encoders.networks import Policy
from fastmapping.encoders.rollout import Rollout
from fastmapping.encoders.settings import PpoSettings

# A further loss. It takes a batch's codes, and the (games, steps) of that batch in the rollout.
CodeLoss = Callable[[Tensor, tuple[Tensor, ...]], Tensor]


def value_error(values: Tensor, earlier: Tensor, returns: Tensor, ppo: PpoSettings) -> Tensor:
    """Return each squared error. With `clip_value`, moving beyond the clip range gains nothing."""
    error = (values - returns).square()
    if not ppo.clip_value:
        return error
    clipped = earlier + (values - earlier).clamp(-ppo.clip, ppo.clip)
    return torch.maximum(error, (clipped - returns).square())


def learn_policy(
    policy: Policy,
    optimiser: torch.optim.Optimizer,
    rollout: Rollout,
    ppo: PpoSettings,
    batch_size: int,
    generator: torch.Generator,
    sparsity: float = 0.0,
    code_loss: CodeLoss | None = None,
) -> dict[str, float]:
    """Train for one epoch on the rollout. Return the figures that show if training is healthy.

    `sparsity` weighs the penalty on active units.
    """
    advantages = estimate_advantages(
        rollout.rewards, rollout.values, rollout.ended, rollout.acted, ppo.gamma, ppo.gae_lambda
    )
    returns = advantages + rollout.values[:, :-1]
    acted = rollout.acted.bool()
    variance, mean = torch.var_mean(advantages[acted], correction=0)
    unexplained = variance / (returns[acted].var(correction=0) + 1e-8)
    advantages = (advantages - mean) / (variance.sqrt() + 1e-8)

    places = acted.nonzero()
    shuffled = places[torch.randperm(len(places), generator=generator).to(places.device)]
    health = []
    for batch in shuffled.tensor_split(-(-len(places) // batch_size)):
        at = batch.unbind(1)
        codes, activity = policy.encoder.encode_frames(rollout.frames_at(*at))
        log_probabilities, values = policy.decide(codes, rollout.vectors[at])
        log_ratio = (log_probabilities * rollout.choices[at]).sum(1) - rollout.log_probabilities[at]
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - ppo.clip, 1 + ppo.clip)
        gain = torch.minimum(ratio * advantages[at], clipped * advantages[at]).mean()
        entropy = -(log_probabilities.exp() * log_probabilities).sum(1).mean()
        value_loss = value_error(values, rollout.values[at], returns[at], ppo).mean()
        loss = ppo.value_weight * value_loss - gain - ppo.entropy_weight * entropy
        if sparsity:
            loss = loss + sparsity * activity
        if code_loss:
            loss = loss + code_loss(codes, at)
        optimiser.zero_grad()
        loss.backward()
        if ppo.max_gradient_norm:
            nn.utils.clip_grad_norm_(policy.parameters(), ppo.max_gradient_norm)
        optimiser.step()
        kl, clip_fraction = (ratio - 1 - log_ratio).mean(), (clipped != ratio).float().mean()
        health.append(torch.stack([entropy, value_loss, kl, clip_fraction]).detach())

    names = ("entropy", "value_loss", "kl", "clip_fraction")
    figures = dict(zip(names, torch.stack(health).cpu().double().mean(0).tolist(), strict=True))
    return figures | {"explained_variance": 1 - unexplained.item()}
