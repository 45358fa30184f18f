"""Computes the paper's measures from anyone's responses. docs/instructions.md defines each."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.proportion import proportion_confint
from statsmodels.tools.sm_exceptions import ConvergenceWarning, PerfectSeparationWarning

from fastmapping.instructions import biases, stimuli
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.responses import INVALID, Response, Sitting, sittings

ANSWERS = dict(stimuli.TEST)
CELL_OF = {trial.name: cell for cell, trial in stimuli.EXCLUSIVITY.items()}
# These are the measures that a sitting counts towards, each with whether it is a hit.
Outcomes = Iterator[tuple[str, bool]]


class Measure(NamedTuple):
    """A named value with its 95% interval. A share also has its counts of hits and cases."""

    measure: str
    value: float
    low: float = np.nan
    high: float = np.nan
    hits: float = np.nan
    total: float = np.nan


def measure_responses(responses: list[Response]) -> pd.DataFrame:
    """Return a table with a row for each `Measure` that the responses allow."""
    found = list(sittings(responses))
    asked = Counter(sitting.task for sitting in found)
    outcomes, participants = defaultdict(list), Counter[str]()
    for sitting in found:
        count = {1: _few_shot, 2: _bias_trial, 3: free_form_outcomes}[sitting.task.experiment]
        for name, outcome in count(sitting):
            # An invalid answer shows no bias, even where its length or its symbol would fit one.
            outcomes[name].append(outcome and INVALID not in sitting.responses)
            participants[name] = max(participants[name], asked[sitting.task])
    shares = {
        name: share(name, each, min(participants[name], len(each)))
        for name, each in outcomes.items()
    }
    measures = [*shares.values(), *_weakening(shares), *_regression(outcomes)]
    if any(invalid := [response.symbols == INVALID for response in responses]):
        measures.append(share("invalid answers", invalid, len({r.participant for r in responses})))
    return pd.DataFrame(measures, columns=Measure._fields)


def share(name: str, outcomes: list[bool], participants: int) -> Measure:
    """Return the share of true outcomes, with Wilson's interval for the number of participants.

    The interval treats all responses of one participant as alike. That is exact if each gave one
    response, and too wide if they gave more.
    """
    value = float(np.mean(outcomes))
    low, high = proportion_confint(value * participants, participants, method="wilson")
    return Measure(name, value, low, high, sum(outcomes), len(outcomes))


def _few_shot(sitting: Sitting) -> Outcomes:
    (instruction,), (symbols,) = sitting.task.queries, sitting.responses
    groups = ["all", sitting.task.name, " ".join(instruction)]
    groups += ["functions"] * (sitting.task.name != "compositions")
    groups += ["six words"] * (len(instruction) == 6)
    correct = symbols == ANSWERS[instruction]
    yield from ((f"accuracy {group}", correct) for group in groups)
    if not correct:
        yield "one-to-one errors", biases.is_word_by_word(instruction, symbols)
    if not correct and "kiki" in instruction:
        yield "iconic errors", biases.is_unreversed(instruction, symbols)


def _bias_trial(sitting: Sitting) -> Outcomes:
    trial, (instruction,), (symbols,) = sitting.task, sitting.task.queries, sitting.responses
    if trial in stimuli.CONCATENATION:
        yield "concatenation", biases.is_concatenation(instruction, symbols, trial.study)
    elif trial in stimuli.CONFLICT:
        yield "conflict one-to-one", biases.is_word_by_word(instruction, symbols, trial.study)
    else:
        # An empty response gives the word no meaning at all, so it does not count as exclusive.
        yield trial.name, symbols not in (trial.study[0].response, ())
        if CELL_OF[trial.name] == (2, 0):
            yield "exclusivity strict", symbols == trial.pool[1:]


def free_form_outcomes(sitting: Sitting) -> Outcomes:
    """Yield whether one participant's page in Experiment 3 shows each of the biases."""
    found = list(biases.lexicons(list(map(Item, sitting.task.queries, sitting.responses))))
    exclusive = list(filter(biases.is_exclusive, found))
    yield "free all three", any(map(biases.is_one_to_one, exclusive))
    yield "free concatenation", bool(found)
    if found:
        yield "free exclusivity", bool(exclusive)


def _weakening(shares: dict[str, Measure]) -> Iterator[Measure]:
    """Yield how far exclusivity falls with two contradictions, and with the larger pool."""
    if CELL_OF.keys() <= shares.keys():
        for name, factor, first, last in (("counter-evidence", 1, 0, 2), ("pool size", 0, 2, 6)):
            before, after = (
                np.mean([shares[n].value for n, cell in CELL_OF.items() if cell[factor] == level])
                for level in (first, last)
            )
            yield Measure(f"exclusivity lost to {name}", float(before - after))


def _regression(outcomes: dict[str, list[bool]]) -> Iterator[Measure]:
    """Yield the slopes of a plain logistic regression of violating exclusivity.

    Nothing is yielded if the responses leave the slopes undefined.
    """
    if not CELL_OF.keys() <= outcomes.keys():
        return
    rows = np.array(
        [
            (not kept, 1, contradictions, pool == 6)
            for name, (pool, contradictions) in CELL_OF.items()
            for kept in outcomes[name]
        ],
        float,
    )
    with warnings.catch_warnings():
        for doubt in (PerfectSeparationWarning, ConvergenceWarning, RuntimeWarning):
            warnings.simplefilter("error", doubt)
        try:
            fit = Logit(rows[:, 0], rows[:, 1:]).fit(disp=False)
        except (Warning, np.linalg.LinAlgError):
            return
    for name, slope, interval in zip(
        ("counter-evidence", "pool size"), fit.params[1:], fit.conf_int()[1:], strict=True
    ):
        yield Measure(f"logit {name}", slope, *interval)
