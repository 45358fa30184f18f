"""Lets an agent play in an unseen tower, and reads the concepts from its code at every step."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from fastmapping._runtime.progress import Progress
from fastmapping.concepts.fcm import active_units, adaptive_thresholds, learn_concept
from fastmapping.encoders.networks import PAPER_SIZES, Policy
from fastmapping.encoders.runtime import seeds_for, start_torch
from fastmapping.encoders.weights import load_as
from fastmapping.errors import InputError
from fastmapping.tower.built_in import Tower

PAIRS_OF_FRAMES = 25  # for each concept. Together they set the units' activity thresholds


class Moment(NamedTuple):
    frame: np.ndarray
    floor: int
    evidence: dict[str, float]  # by concept, from 0 to 1
    in_view: set[str]  # the true labels, which the agent never gets


def watch(
    weights: Path, colours: str, floor: int, steps: int, shots: int, seed: int
) -> Iterator[Moment]:
    """Yield each step of one episode, until it ends or has that many."""
    policy, generator = load_as(Policy, weights), start_torch(seed, "watch")
    if policy.sizes != PAPER_SIZES:
        raise InputError(f"the agent in {weights} was trained in another world than the tower")
    tower = Tower(policy.encoder.frame_size, colours=colours)
    episode_seed, examples_seed = seeds_for(seed, "watch", 2)
    with tower.open_games(1, for_test=True) as game:
        game.start(0, np.random.default_rng(episode_seed), {"floor": floor})
        evidence_in = _teach(policy, tower, shots, examples_seed)
        progress = Progress("Playing", steps, "steps")
        for step in range(steps):
            progress.update(step)
            seen, truth = game.observe()
            code = policy.encoder(torch.from_numpy(seen["image"]))
            labels = zip(tower.classes, truth["labels"][0], strict=True)
            in_view = {name for name, is_seen in labels if is_seen}
            yield Moment(seen["image"][0], int(truth["floor"][0]), evidence_in(code), in_view)
            choices, _ = policy.decide(code, policy.scale(torch.from_numpy(seen["vector"])))
            if game.step(policy.sample(choices, generator).numpy(), np.ones(1, bool))[1][0]:
                return


def _teach(
    policy: Policy, tower: Tower, shots: int, seed: int
) -> Callable[[torch.Tensor], dict[str, float]]:
    """Learn each concept by the paper's FCM, from examples in other towers that nobody picked."""
    cases = list(tower.test_cases(max(PAIRS_OF_FRAMES, shots), seed))
    codes = policy.encoder(torch.from_numpy(np.stack([case.image for case in cases]))).numpy()
    thresholds, rng, concepts = adaptive_thresholds(codes), np.random.default_rng(seed), {}
    for name in tower.concepts:
        showing = [n for n, case in enumerate(cases) if case.concept == name and case.present]
        examples = codes[rng.choice(showing, shots, replace=False)]
        concepts[name] = learn_concept(active_units(examples, thresholds), rng)

    def evidence_in(code: torch.Tensor) -> dict[str, float]:
        active = active_units(code.numpy(), thresholds)
        return {name: float(each.evidence(active)[0]) for name, each in concepts.items()}

    return evidence_in
