"""Computes the paper's measures from anyone's responses. docs/instructions.md defines each."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.proportion import confint_proportions_2indep
from statsmodels.tools.sm_exceptions import ConvergenceWarning, PerfectSeparationWarning

from fastmapping.instructions import biases, stimuli
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.intervals import Measure, mean_of, share, wilson
from fastmapping.instructions.responses import INVALID, Response, Sitting, sittings

CELL_OF = {trial.name: cell for cell, trial in stimuli.EXCLUSIVITY.items()}
# These are the measures that a sitting counts towards, each with whether it is a hit.
Outcomes = Iterator[tuple[str, bool]]
Tally = dict[str, list[bool]]  # the outcomes of one measure, by participant
NO_ID = ""
# The names of all measures of Experiment 1 begin with one of these.
FEW_SHOT = ("accuracy ", "one-to-one errors", "iconic errors", "mean over participants")


def measure_responses(responses: list[Response], design: Design = PAPER) -> pd.DataFrame:
    """Return a table with a row for each `Measure` that the responses allow."""
    by_participant, outcomes = defaultdict(list), defaultdict[str, Tally](lambda: defaultdict(list))
    for response in responses:
        by_participant[response.participant].append(response)
    found = [
        (who, sitting) for who, own in by_participant.items() for sitting in sittings(own, design)
    ]
    asked, participants = Counter(sitting.task for _, sitting in found), Counter[str]()
    count: dict[int, Callable[[Sitting], Outcomes]]
    count = {1: partial(_few_shot, design=design), 2: _bias_trial, 3: free_form_outcomes}
    for who, sitting in found:
        for name, outcome in count[sitting.task.experiment](sitting):
            # An invalid answer shows no bias, even where its length or its symbol would fit one.
            outcomes[name][who].append(outcome and INVALID not in sitting.responses)
            participants[name] = max(participants[name], asked[sitting.task])
    measures = [_share(name, tally, participants[name]) for name, tally in outcomes.items()]
    if CELL_OF.keys() <= outcomes.keys():
        measures += [*_weakening(outcomes), *_regression(outcomes)]
    if any(response.symbols == INVALID for response in responses):
        invalid = {who: [r.symbols == INVALID for r in own] for who, own in by_participant.items()}
        measures.append(_share("invalid answers", invalid, len(invalid)))
    return pd.DataFrame(measures, columns=Measure._fields)


def comparable(measures: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Return the measures that rest on the same items in this design as in the paper."""
    if design.likeness or measures.empty:
        return measures
    return measures[~measures.measure.str.startswith(FEW_SHOT)]


def _share(name: str, tally: Tally, participants: int) -> Measure:
    """Without ids, one participant's responses count as all alike, which errs on the wide side."""
    hits, cases = [*map(sum, tally.values())], [*map(len, tally.values())]
    if NO_ID in tally:
        return wilson(name, sum(hits), sum(cases), min(participants, sum(cases)))
    return share(name, hits, cases)


def _few_shot(sitting: Sitting, design: Design) -> Outcomes:
    (instruction,), (symbols,) = sitting.task.queries, sitting.responses
    groups = ["all", sitting.task.name, " ".join(instruction)]
    groups += ["functions"] * (sitting.task.name != design.curriculum[-1].name)
    groups += ["six words"] * (len(instruction) == 6)
    correct = symbols == design.answers[instruction]
    yield from ((f"accuracy {group}", correct) for group in groups)
    if not correct:
        yield "one-to-one errors", biases.is_word_by_word(instruction, symbols, sitting.task.study)
    if not correct and instruction in design.unreversed:
        yield "iconic errors", symbols == design.unreversed[instruction]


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


def _weakening(outcomes: dict[str, Tally]) -> Iterator[Measure]:
    """Yield how far exclusivity falls with two contradictions, and with the larger pool.

    Without ids, the two sides count as independent, which errs on the wide side.
    """
    for cause, factor, levels in (("counter-evidence", 1, (0, 2)), ("pool size", 0, (2, 6))):
        name = f"exclusivity lost to {cause}"
        sides: list[Tally] = [defaultdict(list), defaultdict(list)]
        for trial, cell in CELL_OF.items():
            for who, kept in outcomes[trial].items() if cell[factor] in levels else ():
                sides[levels.index(cell[factor])][who] += kept
        before, after = sides
        if NO_ID in before:
            counts = [count(side[NO_ID]) for side in sides for count in (sum, len)]
            fall = float(np.mean(before[NO_ID]) - np.mean(after[NO_ID]))
            yield Measure(name, fall, *confint_proportions_2indep(*counts, method="newcomb"))
        elif both := [who for who in before if who in after]:
            yield mean_of(name, [np.mean(before[who]) - np.mean(after[who]) for who in both])


def _regression(outcomes: dict[str, Tally]) -> Iterator[Measure]:
    """Yield the slopes of a plain logistic regression of violating exclusivity.

    Nothing is yielded if the responses leave the slopes undefined.
    """
    rows = np.array(
        [
            (not kept, 1, contradictions, pool == 6)
            for name, (pool, contradictions) in CELL_OF.items()
            for kept in chain(*outcomes[name].values())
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
