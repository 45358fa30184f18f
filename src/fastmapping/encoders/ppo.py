"""Proximal policy optimisation in the tower, with the game's reward, curiosity, or both."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from fastmapping.encoders.checkpoint import Checkpoint, checkpoint_path
from fastmapping.encoders.curiosity import Curiosity
from fastmapping.encoders.networks import Policy, initialise
from fastmapping.encoders.rollout import Rollout, play
from fastmapping.encoders.runtime import seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import Agent, CuriositySettings, NetworkSettings, PpoSettings
from fastmapping.encoders.weights import save_network
from fastmapping.errors import InputError
from fastmapping.files import write_table
from fastmapping.fingerprint import fingerprint
from fastmapping.progress import Progress
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import TowerSettings

CURVE_POINTS = 100


def train_agent(
    agent: Agent,
    steps: int,
    seed: int,
    tower: TowerSettings,
    network: NetworkSettings,
    ppo: PpoSettings,
    weights: Path,
    curve: Path,
    curiosity: CuriositySettings | None = None,
) -> None:
    """Train an agent for at least `steps` steps, and write its weights and learning curve."""
    if (agent == "rewarded") != (curiosity is None):
        raise InputError(
            f"the {agent} agent {'takes no' if curiosity else 'needs'} curiosity settings"
        )
    generator = start_torch(seed, agent)
    policy = Policy(tower.frame_size, network.input)
    module = Curiosity(tower.frame_size, network.input, curiosity) if curiosity else None
    networks = nn.ModuleList([policy, module] if module else [policy])
    initialise(networks, generator)
    optimiser = torch.optim.Adam(networks.parameters(), ppo.learning_rate, fused=True)
    envs = TowerVectorEnv(ppo.worlds, **tower.model_dump())
    envs.reset(seed=seeds_for(seed, f"{agent} towers", ppo.worlds))
    rollout = Rollout(ppo.worlds, ppo.steps_per_update, tower.frame_size)
    batch = ppo.worlds * ppo.steps_per_update
    updates = -(-steps // batch)
    patience = None if agent == "curious" else ppo.patience  # it would leak the game's reward

    identity = (agent, steps, seed, tower, network, ppo, curiosity, fingerprint(__name__))
    with checkpoint_path(weights, identity) as path:
        checkpoint = Checkpoint(path, networks, optimiser, generator)
        log = []
        if saved := checkpoint.restore():
            envs.restore(saved["envs"])
            log, rollout.waited[:] = saved["log"], saved["waited"]
        progress = Progress(f"{agent} seed {seed}", updates * batch, "steps", len(log) * batch)

        for update in range(len(log), updates):
            set_learning_rate(optimiser, ppo.learning_rate * (1 - ppo.anneal * update / updates))
            top_floors = play(policy, envs, rollout, generator, patience)
            rewards = rollout.game_rewards * (agent != "curious")
            if module:
                rewards += learn_curiosity(
                    module, optimiser, rollout, network.batch_size, generator
                )
            figures = learn_policy(
                policy, optimiser, rollout, rewards, ppo, network.batch_size, generator
            )
            figures |= {"reward": rewards.mean().item(), "episodes": len(top_floors)}
            log.append(figures | {"floors": sum(top_floors)})
            recent = log[-20:]
            floor = sum(r["floors"] for r in recent) / max(sum(r["episodes"] for r in recent), 1)
            progress.update(len(log) * batch, top_floor=floor, entropy=figures["entropy"])
            if checkpoint.due():
                checkpoint.save(
                    {"envs": envs.snapshot(), "log": log, "waited": rollout.waited.tolist()}
                )

        write_table(curve, _learning_curve(log, batch))
        save_network(weights, policy)


def learn_curiosity(
    module: Curiosity,
    optimiser: torch.optim.Optimizer,
    rollout: Rollout,
    batch_size: int,
    generator: torch.Generator,
) -> Tensor:
    """Train the module once on every step. A step's reward is its error just before that."""
    worlds, steps = rollout.acted.shape
    rewards = torch.zeros(worlds, steps)
    for batch in torch.randperm(worlds, generator=generator).split(max(batch_size // steps, 1)):
        frames = rollout.frames.index_select(0, batch)
        losses, rewards[batch] = module(frames, rollout.vectors[batch], rollout.choices[batch])
        optimiser.zero_grad()
        (losses * rollout.acted[batch]).mean().backward()
        optimiser.step()
    return rewards * rollout.acted


def estimate_advantages(
    rewards: Tensor, values: Tensor, ended: Tensor, acted: Tensor, gamma: float, gae_lambda: float
) -> Tensor:
    """Generalised advantage estimation. `values` has one step more than the others.

    An episode that was cut short has not `ended`, so it keeps the value of its last state. Either
    way the next step is not `acted`, and nothing flows back across it.
    """
    advantages = rewards + gamma * (1 - ended) * values[:, 1:] - values[:, :-1]
    for step in reversed(range(rewards.shape[1] - 1)):
        advantages[:, step] += gae_lambda * gamma * acted[:, step + 1] * advantages[:, step + 1]
    return advantages


def learn_policy(
    policy: Policy,
    optimiser: torch.optim.Optimizer,
    rollout: Rollout,
    rewards: Tensor,
    ppo: PpoSettings,
    batch_size: int,
    generator: torch.Generator,
) -> dict[str, float]:
    """One epoch of clipped updates. Returns the figures that show whether training is healthy."""
    advantages = estimate_advantages(
        rewards, rollout.values, rollout.ended, rollout.acted, ppo.gamma, ppo.gae_lambda
    )
    returns = advantages + rollout.values[:, :-1]
    acted = rollout.acted.bool()
    unexplained = advantages[acted].var(correction=0) / (returns[acted].var(correction=0) + 1e-8)
    advantages = (advantages - advantages[acted].mean()) / (
        advantages[acted].std(correction=0) + 1e-8
    )

    places = acted.nonzero()
    health = []
    for batch in places[torch.randperm(len(places), generator=generator)].tensor_split(
        -(-len(places) // batch_size)
    ):
        at = world, step = batch.unbind(1)
        # index_select copies whole frames; indexing with two tensors copies byte by byte.
        frames = rollout.frames.flatten(0, 1).index_select(
            0, world * rollout.frames.shape[1] + step
        )
        log_probabilities, values = policy(frames, rollout.vectors[at])
        log_ratio = (log_probabilities * rollout.choices[at]).sum(1) - rollout.log_probabilities[at]
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - ppo.clip, 1 + ppo.clip)
        gain = torch.minimum(ratio * advantages[at], clipped * advantages[at]).mean()
        entropy = -(log_probabilities.exp() * log_probabilities).sum(1).mean()
        value_loss = (values - returns[at]).square().mean()
        optimiser.zero_grad()
        (ppo.value_weight * value_loss - gain - ppo.entropy_weight * entropy).backward()
        if ppo.max_gradient_norm:
            nn.utils.clip_grad_norm_(policy.parameters(), ppo.max_gradient_norm)
        optimiser.step()
        kl, clip_fraction = (ratio - 1 - log_ratio).mean(), (clipped != ratio).float().mean()
        health.append([figure.item() for figure in (entropy, value_loss, kl, clip_fraction)])

    names = ("entropy", "value_loss", "kl", "clip_fraction")
    figures = dict(zip(names, np.mean(health, axis=0).tolist(), strict=True))
    return figures | {"explained_variance": 1 - unexplained.item()}


def _learning_curve(log: list[dict[str, float]], steps_per_update: int) -> pd.DataFrame:
    updates = pd.DataFrame(log)
    stretches = updates.groupby(updates.index * CURVE_POINTS // len(updates))
    curve = stretches.mean()
    curve.insert(0, "steps", stretches.size().cumsum() * steps_per_update)
    curve["top_floor"] = curve.pop("floors") / curve["episodes"]
    curve["episodes"] = stretches["episodes"].sum()
    return curve
