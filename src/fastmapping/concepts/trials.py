"""Draws the trials of a few-shot evaluation.

In one trial, a read-out learns from a few example frames and is then tested. The test has two sides
of equal size: frames that show the concept, and frames that do not.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastmapping.concepts.settings import Protocol
from fastmapping.concepts.shuffling import hide_examples, shuffled_rows
from fastmapping.errors import InputError


@dataclass(frozen=True)
class Cases:
    """The frames that show a concept, and the frames that it must be told apart from."""

    concept: str
    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def from_labels(cls, concept: str, present: np.ndarray) -> "Cases":
        """Build the cases from a 0 or 1 for each frame."""
        return cls(concept, np.flatnonzero(present), np.flatnonzero(present == 0))

    def repeated(self, copies: np.ndarray) -> "Cases":
        """Return a bootstrap sample, given how many times each frame was drawn."""
        sides = (np.repeat(side, copies[side]) for side in (self.positives, self.negatives))
        return Cases(self.concept, *sides)

    def permuted(self, rng: np.random.Generator) -> "Cases":
        """Return the same frames with their labels shuffled, for a test against chance."""
        frames = rng.permutation(np.concatenate([self.positives, self.negatives]))
        return Cases(self.concept, *np.split(frames, [len(self.positives)]))


@dataclass(frozen=True)
class Trials:
    """The frame numbers of many trials."""

    examples: np.ndarray  # [trial, shot]
    counterexamples: np.ndarray  # [trial, shot], with no shots if the method needs no negatives
    tested: np.ndarray  # [trial, side, frame], with -1 on both sides where nothing is tested

    @cached_property
    def tested_a_side(self) -> np.ndarray:
        """The number of positives, and so of negatives, that each trial tests."""
        return (self.tested[:, 0] >= 0).sum(axis=1)

    def first(self, count: int) -> "Trials":
        """Return the first `count` trials."""
        return Trials(self.examples[:count], self.counterexamples[:count], self.tested[:count])


def draw_trials(
    cases: Cases,
    shots: int,
    count: int,
    protocol: Protocol,
    rng: np.random.Generator,
    with_negatives: bool = False,
) -> Trials:
    """Draw `count` trials with `shots` examples each.

    A trial tests as many frames as it can of the rarer side, and as many of the other side at
    random. The protocol `held-out` draws distinct examples and never tests them. The protocol
    `authors` draws with replacement and leaves the examples among the tested frames.
    `with_negatives` also draws `shots` counterexamples.
    """
    check_enough(cases, shots, protocol, with_negatives)
    sides = ((cases.positives, shots), (cases.negatives, shots * with_negatives))
    is_held_out = protocol == "held-out"
    size = min(len(frames) - needed * is_held_out for frames, needed in sides)
    taught, tested = [], np.empty((count, 2, size), np.int32)
    for side, (frames, needed) in enumerate(sides):
        shuffled = shuffled_rows(frames, count, size + needed * is_held_out, rng)
        examples = shuffled[:, :needed] if is_held_out else rng.choice(frames, (count, needed))
        taught.append(examples.astype(np.int32))
        tested[:, side] = shuffled[:, -size:]
    for side, (frames, needed) in enumerate(sides):
        if is_held_out and needed:  # A bootstrap sample may hold more copies of an example.
            hide_examples(tested, side, taught[side], np.zeros(frames.max() + 2, np.int32))
    return Trials(taught[0], taught[1], tested)


def draw_trial(
    cases: Cases, shots: int, protocol: Protocol, rng: np.random.Generator, with_negatives: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return one trial's examples, counterexamples and tested frames [side, frame].

    It follows the rules of `draw_trials`, but its time does not grow with the frames that it leaves
    out. `cases` must not hold any frame twice.
    """
    sides = ((cases.positives, shots), (cases.negatives, shots * with_negatives))
    is_held_out = protocol == "held-out"
    size = min(len(frames) - needed * is_held_out for frames, needed in sides)
    taught, tested = [], []
    for frames, needed in sides:
        drawn = frames[rng.choice(len(frames), size + needed * is_held_out, replace=False)]
        taught.append(drawn[size:] if is_held_out else rng.choice(frames, needed))
        tested.append(drawn[:size])
    return taught[0], taught[1], np.array(tested)


def draw_others(
    positives: np.ndarray, rows: int, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw at most `count` row numbers below `rows` that are not among the sorted `positives`."""
    others = rows - len(positives)
    drawn = rng.choice(others, min(count, others), replace=False)
    return drawn + np.searchsorted(positives - np.arange(len(positives)), drawn, "right")


def check_enough(cases: Cases, shots: int, protocol: Protocol, with_negatives: bool) -> None:
    """Raise an InputError if the examples would leave no frame to test on one side."""
    sides = (("with", cases.positives, shots), ("without", cases.negatives, shots * with_negatives))
    for word, frames, needed in sides:
        least = needed + 1 if protocol == "held-out" else 1
        if len(frames) < least:
            raise InputError(
                f"{cases.concept!r} has {len(frames)} rows {word} it, and {shots} shots need "
                f"at least {least}, so that one is left to test"
            )
