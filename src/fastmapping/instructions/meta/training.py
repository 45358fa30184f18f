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
from fastmapping.instructions import family
from fastmapping.instructions.episodes import Episode
from fastmapping.instructions.meta import tokens
from fastmapping.instructions.meta.lessons import functions_of, lesson, shape_and_template
from fastmapping.instructions.meta.network import FACTS, Network
from fastmapping.instructions.settings import MetaSettings

IGNORED = -100  # PyTorch's cross-entropy skips such a target
WARM_UP, COOL_DOWN, LAST_RATE = 200, 0.3, 0.02  # updates; the last share of them; of the full rate
UPDATES_A_POINT = 100  # of the learning curve


def train_meta(
    meta: MetaSettings, biases: bool, weights: Path, curve: Path, start: Path | None = None
) -> None:
    """Write the trained weights and the learning curve. `start` holds weights to go on from."""
    network = Network(meta.width, meta.encoder_layers, meta.decoder_layers)
    network.initialise(torch.Generator().manual_seed(meta.seed))
    if start:
        network.load_state_dict(read_tensors(start)[0])
    updates, seed = meta.biased_updates if biases else meta.updates, 2 * meta.seed + biases
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    with checkpoint_path(weights, meta, biases) as path:
        checkpoint = Checkpoint(path, network, optimiser)
        figures: list[list[float]] = (checkpoint.restore() or {"figures": []})["figures"]
        progress = Progress("meta", updates, "updates", len(figures))
        for update in range(len(figures), updates):
            cooled = max((1 - update / updates) / COOL_DOWN, LAST_RATE)
            share = min((update + 1) / WARM_UP, 1) * min(cooled, 1)
            optimiser.param_groups[0]["lr"] = meta.learning_rate * share
            numbers = range(update * meta.batch, (update + 1) * meta.batch)
            of_answers, of_facts, right = losses(
                network, [lesson(seed, n, biases) for n in numbers]
            )
            optimiser.zero_grad()
            (of_answers + meta.facts_weight * of_facts).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            figures.append([round(each.item(), 4) for each in (of_answers, of_facts, right)])
            recent = torch.tensor(figures[-UPDATES_A_POINT:]).mean(0).tolist()
            progress.update(update + 1, loss=recent[0], facts=recent[1], right=recent[2])
            if checkpoint.due() or update + 1 == updates:
                checkpoint.save({"figures": figures})
        table = pd.DataFrame(figures, columns=["loss", "facts_loss", "right"])
        table.insert(0, "episodes", (table.index + 1) * meta.batch)
        write_table(curve, table.groupby(table.index // UPDATES_A_POINT).mean())
        write_tensors(weights, network.state_dict(), {"kind": "meta", "sizes": network.sizes})


def losses(network: Network, episodes: list[Episode]) -> tuple[Tensor, Tensor, Tensor]:
    """Return the losses on the answers and on the words' facts, and the share of right answers."""
    pages = [tokens.Page(each.study, each.queries, each.pool) for each in episodes]
    rows, page_of, targets, query_of = [], [], [], []
    for number, (page, episode) in enumerate(zip(pages, episodes, strict=True)):
        for instruction, response in episode.test:
            given = [*map(page.pool.index, response)]
            targets += [*given, tokens.END]
            query_of += [len(rows)] * (len(given) + 1)
            rows.append(page.query_row(instruction, given))
            page_of.append(number)
    words = max(len(page.words) for page in pages)
    summaries = network.summarise(tokens.stacked([page.study_row() for page in pages]), words)
    logits = network(summaries, tokens.stacked(rows), torch.tensor(page_of))
    wanted = torch.tensor(targets)
    wrong = torch.tensor(query_of)[logits.argmax(1) != wanted].unique()

    facts = torch.tensor([_facts(*each, words) for each in zip(pages, episodes, strict=True)])
    said = zip(
        network.facts(summaries).flatten(0, 1).split(FACTS, 1), facts.flatten(0, 1).T, strict=True
    )
    of_facts = torch.stack(
        [functional.cross_entropy(*each, reduction="sum") for each in said]
    ).sum()
    right = torch.tensor(1 - len(wrong) / len(rows))
    return functional.cross_entropy(logits, wanted), of_facts / (facts != IGNORED).sum(), right


def _facts(page: tokens.Page, episode: Episode, words: int) -> list[list[int]]:
    """Return what the episode's grammar says of each word, as in FACTS."""
    assert episode.grammar
    facts = [[IGNORED] * len(FACTS) for _ in range(words)]
    functions = {rule.pattern[1]: (n, rule) for n, rule in enumerate(functions_of(episode.grammar))}
    symbols = {rule.pattern: rule.template[0] for rule in episode.grammar.rules}
    for word, number in page.words.items():
        if word in functions:
            rank, (shape, slots) = functions[word][0], shape_and_template(functions[word][1])
            unused = [2] * (family.MOST_SLOTS - len(slots))
            facts[number] = [1 + family.SHAPES.index(shape), IGNORED, rank, *slots, *unused]
        else:
            facts[number][:2] = 0, page.pool.index(symbols[word,])
    return facts
