"""Trains an agent in the tower by proximal policy optimisation, on any of its rewards."""

from pathlib import Path

import torch
from torch import nn

from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import Checkpoint, checkpoint_path
from fastmapping._runtime.fingerprint import fingerprint
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.curiosity import Curiosity, learn_curiosity
from fastmapping.encoders.curve import Curve
from fastmapping.encoders.explorer import Explorer
from fastmapping.encoders.networks import Policy, initialise
from fastmapping.encoders.policy_update import learn_policy
from fastmapping.encoders.rollout import OwnReward, Rollout, no_reward, play
from fastmapping.encoders.runtime import choose_device, seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import (
    DENSE,
    Agent,
    CuriositySettings,
    Device,
    ExplorerSettings,
    NetworkSettings,
    PpoSettings,
    SparsitySettings,
    is_curious,
)
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.weights import save_network
from fastmapping.errors import InputError
from fastmapping.tower.backends import open_game
from fastmapping.tower.env import TowerVectorEnv
from fastmapping.tower.settings import USUAL_UNITY, TowerSettings, UnitySettings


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
    device: Device = "auto",
    unity: UnitySettings = USUAL_UNITY,
) -> None:
    """Train for at least `steps` steps, and write the weights, learning curve and stages."""
    _check_settings(agent, curiosity, explorer)
    place, generator = choose_device(device), start_torch(seed, agent)
    settings = (agent, steps, seed, tower, network, ppo, curiosity, explorer, sparsity)
    with (
        open_game(ppo.worlds, tower, unity) as game,
        checkpoint_path(weights, settings, game.frame_size, fingerprint(__name__)) as path,
    ):
        envs = TowerVectorEnv(ppo.worlds, game=game)
        envs.reset(seed=seeds_for(seed, f"{agent} towers", ppo.worlds))
        policy = Policy(game.frame_size, network.input, sparsity.sharpness)
        module = Curiosity(game.frame_size, network.input, curiosity) if curiosity else None
        additions = Explorer(envs, explorer) if explorer else None
        networks = nn.ModuleList(part for part in (policy, module, additions) if part)
        initialise(networks, generator)
        along_the_way = Stages(policy.encoder)
        if additions:
            additions.incline(policy)
        for part in filter(None, (policy, module, additions and additions.foresight)):
            part.to(place)  # novelty is NumPy's work, and stays with the game
        optimiser = torch.optim.Adam(networks.parameters(), ppo.learning_rate, fused=True)
        rollout = Rollout(ppo.worlds, ppo.steps_per_update, game.frame_size, place)
        batch = ppo.worlds * ppo.steps_per_update
        updates = -(-steps // batch)
        log = Curve(updates)

        own_reward: OwnReward | None = None
        patience = ppo.patience
        if additions and additions.novelty:
            own_reward = additions.reward
        elif not agent.startswith("rewarded"):
            own_reward, patience = no_reward, None  # curiosity pays later, and for every step

        state = nn.ModuleList([networks, along_the_way, log])
        checkpoint = Checkpoint(path, state, optimiser, generator)
        if saved := checkpoint.restore():
            envs.restore(saved["envs"])
            rollout.waited[:] = saved["waited"]
        progress = Progress(
            f"{weights.stem} on {place}", updates * batch, "steps", log.done * batch
        )

        for update in range(log.done, updates):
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
            floor = log.add(figures | {"reward": rollout.rewards.mean().item()}, climbed)
            progress.update(log.done * batch, top_floor=floor, entropy=figures["entropy"])
            if checkpoint.due() or log.done == updates:
                checkpoint.save({"envs": envs.snapshot(), "waited": rollout.waited.tolist()})

        write_table(curve, log.table(batch))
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
