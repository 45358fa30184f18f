"""The curious agent's speed on two cores, beside the first release's, and its memory at length."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from workflow_times import FIRST_RELEASE, copy_of, seconds

WEIGHTS = "results/laptop/models/curious-5.safetensors"
FEW, MANY, RUNS = 1024, 52_224, 5


def train(project: Path, steps: int, *settings: str) -> tuple[float, float]:
    """Return the seconds and the peak memory (MB) of the job that trains for so many steps."""
    seconds(project, WEIGHTS, "--config", f"agent_steps={{curious: {steps}}}", *settings)
    (benchmark,) = project.glob("results/laptop/benchmarks/train_agent/*.tsv")
    job = pd.read_csv(benchmark, sep="\t")
    return job.s[0], job.max_rss[0]


def rate(project: Path, *settings: str) -> float:
    """Return the steps a second, without the time that a job takes to start."""
    return (MANY - FEW) / (train(project, MANY, *settings)[0] - train(project, FEW, *settings)[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ours, peer = copy_of(Path(scratch, "ours")), copy_of(Path(scratch, "peer"), FIRST_RELEASE)
        rates = np.array([(rate(ours, "agent_cores=2"), rate(peer)) for _ in range(RUNS)])
        (now, then), ratios = np.median(rates, axis=0), rates[:, 0] / rates[:, 1]
        print(
            f"The curious agent's steps/s: on two cores {now:,.0f}, the first release {then:,.0f}: "
            f"{np.median(ratios):.2f}x, from {ratios.min():.2f} to {ratios.max():.2f} "
            "(target: 1.8x)."
        )
        short, long = (train(ours, steps, "agent_cores=2")[1] for steps in (MANY, 10 * MANY))
        print(f"Its peak memory: {short:,.0f} MB, and {long:,.0f} MB over ten times the steps.")
