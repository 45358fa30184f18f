"""Speed of the instruction learners, on one core. `make bench` runs it."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from plain_seq2seq import PlainSeq2Seq, train_plain

from fastmapping.instructions.generate import numbered_episode
from fastmapping.instructions.learners.rules import Rules
from fastmapping.instructions.rnn.architectures import ARCHITECTURES, Architecture
from fastmapping.instructions.rnn.ensemble import Ensemble
from fastmapping.instructions.stimuli import FREE_FORM, STUDY

SEEDS, UPDATES, EPISODES = 5, 100, 1000


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_networks(design: Architecture, updates: int) -> list[float]:
    """Stacked; the same code a seed at a time; and PyTorch's layers a seed at a time."""

    def ensemble(seeds: range) -> Ensemble:
        rngs = [np.random.default_rng(seed) for seed in seeds]
        return Ensemble(design, [item.instruction for item in STUDY], FREE_FORM.pool, rngs)

    stacked, singly, plain = ensemble(range(SEEDS)), 0.0, 0.0
    names = (stacked.words, stacked.pool)
    items = [
        tuple(
            torch.tensor([*(known.index(name) + 1 for name in side), 0])
            for known, side in zip(names, item, strict=True)
        )
        for item in STUDY
    ]
    for seed in range(SEEDS):
        singly += seconds(partial(ensemble(range(seed, seed + 1)).train, STUDY, updates))
        network = PlainSeq2Seq(design, *(len(known) + 1 for known in names))
        plain += seconds(partial(train_plain, network, items, updates, np.random.default_rng(seed)))
    return [seconds(partial(stacked.train, STUDY, updates)), singly, plain]


def bench_networks() -> None:
    print(f"RNN sweep: seconds for {SEEDS} seeds of {UPDATES} presentations")
    print(f"{'':16}{'stacked':>10}{'singly':>10}{'nn.LSTM':>10}")
    total = np.zeros(3)
    for name, design in ARCHITECTURES.items():
        time_networks(design._replace(width=3), 2)  # the first calls load code
        for width in design.halvings(3):
            total += (times := time_networks(design._replace(width=width), UPDATES))
            print(f"{name:10}{width:6}" + "".join(f"{t:10.2f}" for t in times), flush=True)
    singly, plain = total[1:] / total[0]
    print(f"Stacked is {singly:.1f}x as fast as singly, and {plain:.1f}x nn.LSTM (target: 2x).\n")


def bench_rules() -> None:
    times, rng = [], np.random.default_rng(0)
    for number in range(EPISODES):
        episode = numbered_episode(0, number)
        task = (episode.study, episode.queries, episode.pool)
        times.append(seconds(partial(Rules().respond, *task, rng)))
    print(
        f"rules over {EPISODES:,} random episodes: {np.mean(times):.3f} s on average, "
        f"{max(times):.3f} s at most (target: under 1 s)."
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    bench_networks()
    bench_rules()
