"""Trains an agent in the tower by proximal policy optimisation, on any of its rewards."""

from pathlib import Path

import pandas as pd
import torch
from torch import nn

from fastmapping.encoders.checkpoint import Checkpoint, checkpoint_path
from fastmapping.encoders.curiosity import Curiosity, learn_curiosity
from fastmapping.encoders.explorer import Explorer
from fastmapping.encoders.networks import Policy, initialise
from fastmapping.encoders.policy_update import learn_policy
from fastmapping.encoders.rollout import OwnReward, Rollout, no_reward, play
from fastmapping.encoders.runtime import seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import (
    DENSE,
    Agent,
    CuriositySettings,
    ExplorerSettings,
    NetworkSettings,
    PpoSettings,
    SparsitySettings,
    is_curious,
)
from fastmapping.encoders.stages import Stages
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
    stages: Path,
    curiosity: CuriositySettings | None = None,
    explorer: ExplorerSettings | None = None,
    sparsity: SparsitySettings = DENSE,
) -> None:
    """Train for at least `steps` steps, and write the weights, learning curve and stages."""
    _check_settings(agent, curiosity, explorer)
    generator = start_torch(seed, agent)
    envs = TowerVectorEnv(ppo.worlds, **tower.model_dump())
    envs.reset(seed=seeds_for(seed, f"{agent} towers", ppo.worlds))
    policy = Policy(tower.frame_size, network.input, sparsity.sharpness)
    module = Curiosity(tower.frame_size, network.input, curiosity) if curiosity else None
    additions = Explorer(envs, explorer) if explorer else None
    networks = nn.ModuleList(part for part in (policy, module, additions) if part)
    initialise(networks, generator)
    if additions:
        additions.incline(policy)
    optimiser = torch.optim.Adam(networks.parameters(), ppo.learning_rate, fused=True)
    rollout = Rollout(ppo.worlds, ppo.steps_per_update, tower.frame_size)
    along_the_way = Stages(policy.encoder)
    batch = ppo.worlds * ppo.steps_per_update
    updates = -(-steps // batch)

    own_reward: OwnReward | None = None
    patience = ppo.patience
    if additions and additions.novelty:
        own_reward = additions.reward
    elif not agent.startswith("rewarded"):
        own_reward, patience = no_reward, None  # curiosity pays later, and for every step

    settings = (agent, steps, seed, tower, network, ppo, curiosity, explorer, sparsity)
    with checkpoint_path(weights, settings, fingerprint(__name__)) as path:
        state = nn.ModuleList([networks, along_the_way])
        checkpoint = Checkpoint(path, state, optimiser, generator)
        log = []
        if saved := checkpoint.restore():
            envs.restore(saved["envs"])
            log, rollout.waited[:] = saved["log"], saved["waited"]
        progress = Progress(weights.stem, updates * batch, "steps", len(log) * batch)

        for update in range(len(log), updates):
            done = update / updates
            set_learning_rate(optimiser, ppo.learning_rate * (1 - ppo.anneal * done))
            if additions:
                additions.prepare(done)
            endings = play(policy, envs, rollout, generator, patience, own_reward)
            code_loss = additions.foresight_loss(rollout) if additions else None
            if module:
                rollout.rewards += learn_curiosity(
                    module, optimiser, rollout, network.batch_size, generator
                )
            figures = learn_policy(
                *(policy, optimiser, rollout, ppo, network.batch_size, generator),
                sparsity=sparsity.penalty_at(done),
                code_loss=code_loss,
                advantage_floor=explorer.advantage_floor if explorer else 0,
            )
            along_the_way.keep(policy.encoder, update + 1, updates)

            climbed = [floor for world, floor in endings if world not in envs.restarts]
            figures |= {"reward": rollout.rewards.mean().item(), "episodes": len(climbed)}
            log.append(figures | {"floors": sum(climbed)})
            recent = log[-20:]
            floor = sum(r["floors"] for r in recent) / max(sum(r["episodes"] for r in recent), 1)
            progress.update(len(log) * batch, top_floor=floor, entropy=figures["entropy"])
            if checkpoint.due():
                checkpoint.save(
                    {"envs": envs.snapshot(), "log": log, "waited": rollout.waited.tolist()}
                )

        write_table(curve, _learning_curve(log, batch))
        along_the_way.save(stages)
        save_network(weights, policy)


def _check_settings(
    agent: Agent, curiosity: CuriositySettings | None, explorer: ExplorerSettings | None
) -> None:
    for name, given, needed in (
        ("explorer", explorer, agent == "explorer"),
        ("curiosity", curiosity, is_curious(agent, explorer)),
    ):
        if bool(given) != needed:
            raise InputError(
                f"the {agent} agent {'takes no' if given else 'needs'} {name} settings"
            )


def _learning_curve(log: list[dict[str, float]], steps_per_update: int) -> pd.DataFrame:
    updates = pd.DataFrame(log)
    stretches = updates.groupby(updates.index * CURVE_POINTS // len(updates))
    curve = stretches.mean()
    curve.insert(0, "steps", stretches.size().cumsum() * steps_per_update)
    curve["top_floor"] = curve.pop("floors") / curve["episodes"]
    curve["episodes"] = stretches["episodes"].sum()
    return curve
