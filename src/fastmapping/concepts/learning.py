"""Learns one concept by any read-out, and sets the cut above which it counts as present."""

import math
import zlib
from dataclasses import replace

import numpy as np

from fastmapping.concepts import linear
from fastmapping.concepts.fcm import Concept, learn_concept, pattern_name
from fastmapping.concepts.linear import Line
from fastmapping.concepts.probes import probe_lines
from fastmapping.concepts.settings import PAPER_THRESHOLD, Readout
from fastmapping.concepts.tails import TAIL
from fastmapping.errors import InputError

FOLDS = 5  # With the usual five examples, each is then left out alone.
LONE_SUPPORT = 0.3  # The support assumed for a single example, unless the pool shows more.


def learn(
    readout: Readout,
    examples: np.ndarray,
    negatives: np.ndarray,
    pool: np.ndarray,
    rng: np.random.Generator,
) -> Concept | Line:
    """Learn a concept from `examples`, and return its patterns or its line.

    All rows must have passed through the read-out's view. `pool` holds unlabelled rows. A method
    ignores the negatives or the pool if it does not need them. `rng` breaks FCM's ties.
    """
    if readout.method == "fcm":
        patterns = learn_concept(examples, rng, readout.pairs, readout.order)
        if len(examples) == 1 and len(pool) and len(patterns.counts):
            support = _lone_support(readout, patterns.evidence(pool))
        else:
            support = _support(readout, examples, rng)
        mark = zlib.crc32(examples.sum(axis=0).astype("<i8").tobytes())
        return Concept(patterns.patterns, patterns.counts, support, mark)
    if readout.method in linear.NEED_NEGATIVES:
        weights, biases = probe_lines(readout.method, examples[None], negatives[None])
        return Line(weights[0], float(biases[0]))
    is_moved = readout.method == "neighbours"
    taught = linear.towards_neighbours(examples, pool) if is_moved else examples
    return linear.prototype_line(taught, examples, pool)


def uses_pool(readout: Readout) -> bool:
    """Return whether the read-out needs unlabelled rows for learning, and not only for its view."""
    return readout.method in linear.NEED_POOL or (readout.method, readout.rule) == ("fcm", "tails")


def cut_of(readout: Readout, concept: Concept | Line) -> float:
    """Return the evidence above which the concept is present.

    Under the tails rule with no threshold given, the cut lies halfway between the evidence by
    chance and the evidence of the concept's own examples. It is never below the paper's threshold.
    """
    if isinstance(concept, Line):
        return 0.0
    if concept.cut is not None:
        return concept.cut
    threshold = PAPER_THRESHOLD if readout.threshold is None else readout.threshold
    if readout.threshold is None and readout.activity == "tails":
        chance = TAIL**readout.order
        threshold = max(threshold, (chance + (concept.support or 0)) / 2)
    return float(np.nextafter(threshold, -1))  # Evidence exactly at the threshold counts.


def cut_for(false_alarms: float, ordinary: np.ndarray) -> float:
    """Return the lowest cut that a new ordinary row passes with at most that probability.

    `ordinary` holds the evidence in rows without the concept. A new row is equally likely to take
    any rank among them, as in conformal prediction. Ties can only lower the rate.
    """
    if len(ordinary) < (least := rows_for(false_alarms)):
        raise InputError(
            f"a cut for {100 * false_alarms:g}% false alarms needs at least {least:,} rows without "
            f"the concept, not {len(ordinary):,}"
        )
    passing = math.floor(false_alarms * (len(ordinary) + 1))
    return float(np.partition(ordinary, -passing)[-passing])


def rows_for(false_alarms: float) -> int:
    """Return the fewest ordinary rows on which a cut for that rate can be set."""
    if not 1e-9 < false_alarms < 1:
        raise InputError(f"false alarms are a fraction, such as 0.05 for 5%, not {false_alarms:g}")
    return math.ceil(1 / false_alarms)


def with_cut(concept: Concept | Line, cut: float) -> Concept | Line:
    """Return the concept that is present where this one's evidence is above `cut`."""
    if isinstance(concept, Line):
        return replace(concept, bias=concept.bias - cut)
    return replace(concept, cut=cut)


def emptiness(readout: Readout, name: object, concept: Concept | Line) -> str | None:
    """Return the reason why the concept can never be detected, or None if it can be."""
    if isinstance(concept, Concept) and not len(concept.counts):
        lacking = f"no example of {name!r} has an active {pattern_name(readout.order)}"
    elif isinstance(concept, Line) and np.allclose(concept.weights, 0, atol=1e-9):
        lacking = f"the examples of {name!r} do not differ from the other rows"
    else:
        return None
    return f"{lacking}, so there is nothing to learn it from"


def _support(readout: Readout, examples: np.ndarray, rng: np.random.Generator) -> float:
    """Return the examples' mean evidence, by cross-validation."""
    if len(examples) == 1:
        return LONE_SUPPORT if examples.sum() >= readout.order else 0.0
    folds, total = np.arange(len(examples)) % FOLDS, 0.0
    for fold in range(min(FOLDS, len(examples))):
        others = learn_concept(examples[folds != fold], rng, readout.pairs, readout.order)
        total += others.evidence(examples[folds == fold]).sum()
    return total / len(examples)


def _lone_support(readout: Readout, ordinary: np.ndarray) -> float:
    """Return a support that puts a single example's cut in the gap of the pool's evidence."""
    gap = linear.gap_in(ordinary) or 0
    return float(np.clip(2 * gap - TAIL**readout.order, LONE_SUPPORT, 1))
