"""Trains the meta-learner. A training that is stopped goes on from its checkpoint."""

from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional

from fastmapping._io.tensors import read_tensors, write_tensors
from fastmapping._io.writers import write_table
from fastmapping._runtime.checkpoint import Checkpoint, checkpoint_path
from fastmapping._runtime.progress import Progress
from fastmapping.encoders.runtime import choose_device
from fastmapping.encoders.settings import Device
from fastmapping.instructions.meta.batches import IGNORED, Batch, Courses
from fastmapping.instructions.meta.network import FACTS, Network
from fastmapping.instructions.settings import MetaRecipe

WARM_UP, COOL_DOWN, LAST_RATE = 200, 0.3, 0.02  # updates; the last share of them; of the full rate
UPDATES_A_POINT = 100  # of the learning curve


def train_meta(
    meta: MetaRecipe,
    biases: bool,
    weights: Path,
    curve: Path,
    start: Path | None = None,
    device: Device = "auto",
    cores: int = 1,
) -> None:
    """Write the trained weights and the learning curve. `start` holds weights to go on from.

    Any cores beyond the first draw the lessons.
    """
    network = Network(meta.width, meta.encoder_layers, meta.decoder_layers)
    network.initialise(torch.Generator().manual_seed(meta.seed))
    if start:
        network.load_state_dict(read_tensors(start)[0])
    network.to(place := choose_device(device))
    updates = meta.biased_updates if biases else meta.updates
    courses = Courses(2 * meta.seed + biases, meta.batch, biases, 0 if biases else updates // 2)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    with checkpoint_path(weights, meta, biases) as path:
        checkpoint = Checkpoint(path, network, optimiser)
        figures: list[list[float]] = (checkpoint.restore() or {"figures": []})["figures"]
        progress = Progress(f"meta on {place}", updates, "updates", first := len(figures))
        for update, batch in enumerate(courses.batches(first, updates, cores - 1), first):
            cooled = max((1 - update / updates) / COOL_DOWN, LAST_RATE)
            share = min((update + 1) / WARM_UP, 1) * min(cooled, 1)
            optimiser.param_groups[0]["lr"] = meta.learning_rate * share
            scores = losses(network, Batch(*(each.to(place, non_blocking=True) for each in batch)))
            optimiser.zero_grad()
            (scores[0] + meta.facts_weight * scores[1]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            figures.append([round(each, 4) for each in scores.tolist()])
            recent = torch.tensor(figures[-UPDATES_A_POINT:]).mean(0).tolist()
            progress.update(update + 1, loss=recent[0], facts=recent[1], right=recent[2])
            if checkpoint.due() or update + 1 == updates:
                checkpoint.save({"figures": figures})
        table = pd.DataFrame(figures, columns=["loss", "facts_loss", "right"])
        table.insert(0, "episodes", (table.index + 1) * meta.batch)
        write_table(curve, table.groupby(table.index // UPDATES_A_POINT).mean())
        write_tensors(weights, network.state_dict(), {"kind": "meta", "sizes": network.sizes})


def losses(network: Network, batch: Batch) -> Tensor:
    """Return the losses on the answers and on the words' facts, and the share of right answers."""
    summaries = network.summarise(batch.pages, batch.facts.shape[1])
    logits = network(summaries, batch.queries, batch.page_of)
    is_wrong = (logits.argmax(1) != batch.targets).float()
    errors = is_wrong.new_zeros(len(batch.queries)).index_add(0, batch.query_of, is_wrong)
    said, true = network.facts(summaries).flatten(0, 1).split(FACTS, 1), batch.facts.flatten(0, 1).T
    of_facts = torch.stack(
        [functional.cross_entropy(*each, reduction="sum") for each in zip(said, true, strict=True)]
    ).sum()
    of_answers = functional.cross_entropy(logits, batch.targets)
    return torch.stack(
        [of_answers, of_facts / (true != IGNORED).sum(), (errors == 0).float().mean()]
    )
