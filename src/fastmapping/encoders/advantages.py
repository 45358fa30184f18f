"""Generalised advantage estimation."""

from torch import Tensor


def estimate_advantages(
    rewards: Tensor, values: Tensor, ended: Tensor, acted: Tensor, gamma: float, gae_lambda: float
) -> Tensor:
    """Return the advantages. Tensors are [game, step], and `values` has one more step.

    Nothing flows back across a step that has `ended` or is not `acted`. An episode that was cut
    short has not ended, so it keeps the value of its last state.
    """
    discounts = gamma * (1 - ended)
    advantages = rewards + discounts * values[:, 1:] - values[:, :-1]
    for step in reversed(range(rewards.shape[1] - 1)):
        trace = gae_lambda * discounts[:, step] * acted[:, step + 1]
        advantages[:, step] += trace * advantages[:, step + 1]
    return advantages
