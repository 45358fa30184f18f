"""Predicts people's responses without learning, to put the learners' likelihoods in context."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from fastmapping.instructions.grammar import Words
from fastmapping.instructions.likelihood import best_lapse, held_out_nats, nats_by_unit, token_table
from fastmapping.instructions.responses import Sitting
from fastmapping.instructions.stimuli import Task, answer


def yardsticks(people: list[Sitting], folds: int) -> pd.DataFrame:
    """Return each yardstick's log-likelihood for each item or participant.

    docs/instructions.md defines the yardsticks. Those that count responses need many responses to
    the same item, so they leave out Experiment 3.
    """
    prefixes = defaultdict[Task, Counter](Counter)
    few_shot = [sitting for sitting in people if sitting.task.experiment == 1]
    by_item = [sitting for sitting in people if sitting.task.experiment < 3]
    for sitting in by_item:
        prefixes[sitting.task].update(_prefixes(sitting.responses[0]))

    def frequencies(sitting: Sitting, left_out: int) -> list[np.ndarray]:
        seen = prefixes[sitting.task]
        counts = np.array([seen[each] for each in _prefixes(sitting.responses[0])]) - left_out
        return [np.diff(np.log(counts))]

    def true_grammar(sitting: Sitting) -> list[np.ndarray]:
        right = _prefixes(answer(sitting.task.queries[0]))
        return [np.log([float(each in right) for each in _prefixes(sitting.responses[0])[1:]])]

    with np.errstate(divide="ignore", invalid="ignore"):
        others = token_table(lambda sitting: frequencies(sitting, 1), by_item)
        grammar = token_table(true_grammar, few_shot)
    anything = token_table(lambda s: [np.zeros(len(r) + 1) for r in s.responses], people)
    tables = {
        "uniform": nats_by_unit(anything, lapse=1),
        "true-grammar": held_out_nats(grammar, folds),
        # Its lapse is fitted to the very responses that it scores, which only helps it.
        "other-participants": pd.concat(
            nats_by_unit(tokens, best_lapse(tokens)) for _, tokens in others.groupby("experiment")
        ),
        "own-frequencies": nats_by_unit(token_table(lambda s: frequencies(s, 0), by_item), lapse=0),
    }
    return pd.concat(table.assign(who=who) for who, table in tables.items())


def _prefixes(response: Words) -> list[tuple[str | None, ...]]:
    tokens = (*response, None)
    return [tokens[:length] for length in range(len(tokens) + 1)]
