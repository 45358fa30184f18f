"""The workflow's jobs that train the RNNs and write how they did."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import checkpoint_path
from fastmapping.instructions import stimuli
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.likelihood import held_out_nats, no_nats, token_table
from fastmapping.instructions.responses import (
    read_responses,
    responses_to,
    sittings,
    write_responses,
)
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.rnn.ensemble import Ensemble
from fastmapping.instructions.settings import ControlSettings

POOL = stimuli.CURRICULUM[-1].pool
TRIAL_PASSES = 50  # Experiment 2 has at most three study items, which are soon learnt
UNTRAINED = 40  # networks for Experiment 3; with fewer, no interval can end below 10%
MOST_PHRASES, MOST_SYMBOLS, HELD_OUT_SHARE = 3, 8, 0.2


def train_narrow(
    architecture: str, width: int, presentations: int, seeds: list[int], accuracy: Path
) -> None:
    """Train one width of an architecture on the study items of Experiment 1."""
    _learn_study_items(architecture, width, presentations, seeds, accuracy)


def train_again(
    architecture: str, width: int, presentations: int, seeds: list[int], accuracy: Path
) -> None:
    """Train one width on fresh seeds, and write each test item's accuracy too."""
    networks = _learn_study_items(architecture, width, presentations, seeds, accuracy)
    sets: dict[str, Sequence[Item]] = {"study": stimuli.STUDY, "test": stimuli.TEST}
    sets |= {" ".join(item.instruction): [item] for item in stimuli.TEST}
    place = {"architecture": architecture, "width": width, "training": "paper, fresh seeds"}
    write_table(accuracy, _accuracy(networks, seeds, sets).assign(**place))


def run_full_size(
    architecture: str,
    presentations: int,
    seeds: list[int],
    folds: int,
    accuracy: Path,
    responses: Path,
    nats: Path,
    people: Path | None = None,
) -> None:
    """Put the full-size networks through all three experiments. Each seed is a participant."""
    design = ARCHITECTURES[architecture]
    few_shot = _learn_study_items(architecture, design.width, presentations, seeds, accuracy)
    networks = dict.fromkeys((stage.name for stage in stimuli.CURRICULUM), few_shot)
    for number, trial in enumerate(stimuli.BIAS_TRIALS):
        instructions = [*(item.instruction for item in trial.study), *trial.queries]
        rngs = [np.random.default_rng([seed, design.width, 2, number]) for seed in seeds]
        networks[trial.name] = Ensemble(design, instructions, trial.pool, rngs)
        updates = min(TRIAL_PASSES * len(trial.study), presentations)
        networks[trial.name].train(trial.study, updates, name=f"{architecture}, {trial.name}")
    rngs = np.random.default_rng([*seeds, design.width, 3]).spawn(UNTRAINED)
    networks[stimuli.FREE_FORM.name] = Ensemble(design, stimuli.FREE_FORM.queries, POOL, rngs)

    given = [
        response
        for task in stimuli.TASKS
        for participant, page in enumerate(networks[task.name].respond(task.queries))
        for response in responses_to(task, participant, page)
    ]
    write_responses(responses, given)
    found = no_nats()
    if people:
        tokens = token_table(
            lambda s: networks[s.task.name].log_probabilities(s.task.queries, s.responses),
            sittings(read_responses(people)),
        )
        found = held_out_nats(tokens, folds)
    write_table(nats, found)


def train_control(
    architecture: str, control: ControlSettings, seeds: list[int], accuracy: Path
) -> None:
    """Train the full-size networks on thousands of instructions from the same grammar."""
    design, (training, held_out) = ARCHITECTURES[architecture], large_split()
    seeds = seeds[: control.seeds]
    rngs = [np.random.default_rng([seed, design.width, 0]) for seed in seeds]
    networks = Ensemble(design, [item.instruction for item in training], POOL, rngs)
    with checkpoint_path(accuracy, architecture, control, seeds) as path:
        networks.train(training, control.updates, control.batch, f"{architecture} control", path)
    sets = {"study": training, "held-out": held_out, "test": stimuli.TEST}
    place = {"architecture": architecture, "width": design.width, "training": "large set"}
    write_table(accuracy, _accuracy(networks, seeds, sets).assign(**place))


def large_split() -> tuple[list[Item], list[Item]]:
    """The control's training and held-out items. The paper's test items are all held out.

    Each instruction joins up to three phrases with kiki.
    """
    words = [item.instruction for item in stimuli.PRIMITIVES]
    phrases = [*words, *((*word, "fep") for word in words)]
    phrases += [(*left, "blicket", *right) for left, right in product(words, repeat=2)]
    items = []
    for count in range(1, MOST_PHRASES + 1):
        for chosen in product(phrases, repeat=count):
            instruction = tuple(word for phrase in chosen for word in ("kiki", *phrase))[1:]
            if meaning := stimuli.GRAMMAR.interpret(instruction, MOST_SYMBOLS):
                items.append(Item(instruction, meaning))
    drawn = np.random.default_rng(0).random(len(items)) < HELD_OUT_SHARE
    held_out = {item for item, out in zip(items, drawn, strict=True) if out} - set(stimuli.STUDY)
    held_out |= set(stimuli.TEST)
    return [item for item in items if item not in held_out], sorted(held_out)


def _learn_study_items(
    architecture: str, width: int, presentations: int, seeds: list[int], accuracy: Path
) -> Ensemble:
    design = ARCHITECTURES[architecture]._replace(width=width)
    rngs = [np.random.default_rng([seed, width, 1, design.layers]) for seed in seeds]
    networks = Ensemble(design, [item.instruction for item in stimuli.STUDY], POOL, rngs)
    with checkpoint_path(accuracy, design, presentations, seeds) as path:
        networks.train(stimuli.STUDY, presentations, 1, f"{architecture} of {width}", path)
    table = _accuracy(networks, seeds, {"study": stimuli.STUDY, "test": stimuli.TEST})
    write_table(accuracy, table.assign(architecture=architecture, width=width, training="paper"))
    return networks


def _accuracy(
    networks: Ensemble, seeds: list[int], sets: dict[str, Sequence[Item]]
) -> pd.DataFrame:
    rows = []
    for name, items in sets.items():
        queries, answers = zip(*items, strict=True)
        for seed, given in zip(seeds, networks.respond(queries), strict=True):
            right = [each == answer for each, answer in zip(given, answers, strict=True)]
            rows.append((seed, name, len(items), np.mean(right)))
    return pd.DataFrame(rows, columns=["seed", "items", "count", "accuracy"])
