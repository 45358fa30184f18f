"""The loop that trains every agent by proximal policy optimisation (PPO), and its hooks."""

from inspect import isfunction
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import Checkpoint, checkpoint_path
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.curve import POINTS, Curve
from fastmapping.encoders.legs import LEG_POINTS, Leg
from fastmapping.encoders.networks import Policy, Sizes, initialise
from fastmapping.encoders.policy_update import CodeLoss, learn_policy
from fastmapping.encoders.rollout import Rollout, Step, play
from fastmapping.encoders.runtime import seeds_for, set_learning_rate, start_torch
from fastmapping.encoders.settings import PpoSettings
from fastmapping.encoders.stages import Stages
from fastmapping.encoders.training import Training
from fastmapping.encoders.weights import save_network
from fastmapping.errors import InputError
from fastmapping.world import Episodes, action_sizes


class Agent(nn.Module):
    """An agent that learns from the game's reward. An objective overrides hooks to change that.

    The hooks are listed in the order in which `train_agent` calls them. Any module that a subclass
    adds as an attribute is initialised, optimised and checkpointed along with the policy.
    """

    def __init_subclass__(cls) -> None:
        """Refuse a misspelt hook, which would never be called."""
        methods = [name for name, value in vars(cls).items() if isfunction(value)]
        if strays := [name for name in methods if name[0] != "_" and not hasattr(Agent, name)]:
            hooks = ", ".join(name for name in vars(Agent) if name[0] != "_")
            raise InputError(
                f"{cls.__name__}.{strays[0]} is not one of the hooks {hooks}. The name of any "
                "other method must start with an underscore"
            )

    def __init__(self, training: Training, envs: Episodes) -> None:
        super().__init__()
        self.envs, self.network = envs, training.network
        self.ppo = training.settings("ppo", PpoSettings)
        self.generator = start_torch(training.seed, f"{training.kind} agent")  # checkpoints hold it
        sizes = Sizes(len(training.world.vector), action_sizes(training.world))
        sharpness = training.sparsity.sharpness
        self.policy = Policy(envs.game.frame_size, self.network.input, sharpness, sizes)
        # A game starts over after this many steps with no reward. None means never.
        self.patience = self.ppo.patience
        # Further columns of the learning curve. Name them here, and set them in any hook.
        self.figures: dict[str, float] = {}

    def start(self, device: torch.device) -> None:
        """Move to the device. This is called once, after the first weights are drawn."""
        self.to(device)

    def before_rollout(self, share_done: float) -> None:
        """Prepare for the next rollout. `share_done` runs from 0 to 1 over the training."""

    def choose(self, log_probabilities: Tensor) -> Tensor:
        """Return each game's action, [game, branch], on the CPU."""
        return self.policy.sample(log_probabilities, self.generator)

    def reward(self, step: Step, from_game: np.ndarray) -> np.ndarray:
        """Return each game's reward for the step that it has just taken."""
        return from_game

    def code_loss(self, rollout: Rollout) -> CodeLoss | None:
        """Return a further loss on the codes of this rollout, which is added to PPO's."""
        return None

    def before_update(self, rollout: Rollout, optimiser: torch.optim.Optimizer) -> None:
        """Train other modules on the rollout, or change its rewards, before the policy learns."""


A = TypeVar("A", bound=Agent)


def count_updates(training: Training) -> int:
    """Return the number of rollouts that it takes to play at least `training.steps` steps."""
    if not training.steps:
        raise InputError(f'{training} was given no steps: set its learns_from to "acting"')
    ppo = training.settings("ppo", PpoSettings)
    return -(-training.steps // (ppo.worlds * ppo.steps_per_update))


def layout_seeds(training: Training) -> list[int]:
    """Return the seed that each game of this training begins from."""
    games = training.settings("ppo", PpoSettings).worlds
    return seeds_for(training.seed, f"{training.kind} layouts", games)


def train_agent(training: Training, agent_class: type[A]) -> A:
    """Train an agent, write its weights, stages and curve, and return it."""
    updates, ppo = count_updates(training), training.settings("ppo", PpoSettings)
    batch_size, sparsity, device = training.network.batch_size, training.sparsity, training.device
    rollout_steps = ppo.worlds * ppo.steps_per_update
    with (
        training.world.open_games(ppo.worlds) as game,
        checkpoint_path(training.weights, training.identity, game.frame_size) as path,
    ):
        envs = Episodes(game)
        envs.begin(layout_seeds(training))
        agent = agent_class(training, envs)
        envs, policy, generator = agent.envs, agent.policy, agent.generator
        initialise(agent, generator)
        stages = Stages(policy.encoder)
        agent.start(device)
        optimiser = torch.optim.Adam(agent.parameters(), ppo.learning_rate, fused=True)
        rollout = Rollout(ppo.worlds, ppo.steps_per_update, game.frame_size, policy.sizes, device)

        leg = Leg(training, agent, optimiser, generator)
        points = LEG_POINTS if training.leg else POINTS
        curve = Curve(updates - leg.first_update, points, agent.figures)
        checkpoint = Checkpoint(path, nn.ModuleList([agent, stages, curve]), optimiser, generator)
        if saved := checkpoint.restore() or leg.earlier:
            envs.restore(saved["envs"])
            rollout.waited[:] = saved["waited"]
        title, first = f"{training.kind} on {device}", leg.first_update + curve.done
        progress = Progress(title, updates * rollout_steps, "steps", first * rollout_steps)

        def games() -> dict[str, object]:
            return {"envs": envs.snapshot(), "waited": rollout.waited.tolist()}

        for update in range(first, updates):
            share_done, ppo_now = update / updates, ppo.at(update, updates)
            set_learning_rate(optimiser, ppo_now.learning_rate)
            agent.before_rollout(share_done)
            endings = play(policy, envs, rollout, agent.choose, agent.patience, agent.reward)
            code_loss = agent.code_loss(rollout)
            agent.before_update(rollout, optimiser)
            figures = learn_policy(
                policy,
                optimiser,
                rollout,
                ppo_now,
                batch_size,
                generator,
                sparsity=sparsity.penalty_at(share_done),
                code_loss=code_loss,
            )
            training.check_finite(figures["value_loss"])
            stages.keep(policy.encoder, update + 1, updates)

            # Games with restart options may begin on any floor, so theirs is no achievement.
            top_floors = [floor for n, floor in endings if n not in envs.restarts]
            curve.add(
                figures | agent.figures | {"reward": rollout.rewards.mean().item()}, top_floors
            )
            progress.update(
                (update + 1) * rollout_steps, top_floor=curve.top_floor, entropy=figures["entropy"]
            )
            if checkpoint.due() or update + 1 == updates:
                checkpoint.save(games())

        write_table(training.curve, table := leg.joined(curve.table(rollout_steps), rollout_steps))
        if training.leg:
            leg.end(updates, table, games())
        if training.stages:
            stages.save(training.stages)
        save_network(training.weights, policy)
    return agent
