"""Runs `biased` so that nothing is predicted by parameters that were fitted to it."""

from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import write_table
from fastmapping._runtime.progress import Progress
from fastmapping.instructions.battery import take_part
from fastmapping.instructions.examination import simulate
from fastmapping.instructions.fitting import PARAMETERS, Fitter
from fastmapping.instructions.learners.biased import Biased
from fastmapping.instructions.likelihood import UNIT, no_nats
from fastmapping.instructions.responses import ITEMS, read_responses, sittings, write_responses
from fastmapping.instructions.settings import EVEN_ODDS, TRANSFER, VARIANTS
from fastmapping.instructions.stimuli import FREE_FORM


def run_biased(
    variant: str,
    participants: int,
    folds: int,
    seed: int,
    responses: Path,
    nats: Path,
    parameters: Path,
    people: Path | None = None,
) -> None:
    """Without people's responses, it uses the parameters that come with the package."""
    biases, rng = VARIANTS[variant], np.random.default_rng(seed)
    if people is None:
        write_responses(responses, simulate(Biased(biases), participants, rng, variant))
        write_table(nats, no_nats())
        write_table(parameters, pd.DataFrame(columns=["held_out", *PARAMETERS]))
        return

    def fold_of(experiment: int, unit: int) -> str:
        transfers = variant in (TRANSFER, EVEN_ODDS)
        return f"experiment {experiment}" if transfers else f"fold {unit % folds}"

    fitter = Fitter(sittings(read_responses(people)), biases)
    fold = {sitting: fold_of(sitting.task.experiment, sitting.unit) for sitting in fitter.people}
    fits = {
        held_out: fitter.fit(
            [each for each in fitter.people if fold[each] != held_out], variant != EVEN_ODDS
        )
        for held_out in ["nothing", *sorted(set(fold.values()))]
    }
    rows = [(s.task.experiment, s.unit, fitter.nats(s, fits[fold[s]])) for s in fitter.people]
    write_table(nats, pd.DataFrame(rows, columns=[*UNIT, "nats"]).groupby(UNIT).sum().reset_index())
    write_table(parameters, pd.DataFrame(fits).T.rename_axis("held_out").reset_index())

    learners = {held_out: Biased(biases, fit) for held_out, fit in fits.items()}
    by_item = [
        (item, learners[fold_of(experiment, unit)])
        for experiment, items in ITEMS.items()
        for unit, item in enumerate(items)
    ]
    given, progress = [], Progress(variant, participants, "simulated participants")
    for participant in range(participants):
        plan = [*by_item, (FREE_FORM, learners[fold_of(FREE_FORM.experiment, participant)])]
        given += take_part(plan, participant, rng)
        progress.update(participant + 1)
    write_responses(responses, given)
