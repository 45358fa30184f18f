"""Which frames teach and which test, in each trial of a few-shot evaluation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastmapping.concepts.settings import Protocol
from fastmapping.concepts.shuffling import hide_examples, shuffled_rows
from fastmapping.errors import InputError


@dataclass(frozen=True)
class Cases:
    """The frames that show a concept, and those that it must be told from."""

    concept: str
    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def from_labels(cls, concept: str, present: np.ndarray) -> "Cases":
        return cls(concept, np.flatnonzero(present), np.flatnonzero(present == 0))

    def repeated(self, copies: np.ndarray) -> "Cases":
        """A bootstrap sample, given how many times each frame was drawn."""
        sides = (np.repeat(side, copies[side]) for side in (self.positives, self.negatives))
        return Cases(self.concept, *sides)

    def permuted(self, rng: np.random.Generator) -> "Cases":
        frames = rng.permutation(np.concatenate([self.positives, self.negatives]))
        return Cases(self.concept, *np.split(frames, [len(self.positives)]))


@dataclass(frozen=True)
class Trials:
    examples: np.ndarray  # [trial, shot]
    counterexamples: np.ndarray  # the same shape, or no columns for a method that needs none
    tested: np.ndarray  # [trial, side, frame]: as many positives as negatives, then -1

    @cached_property
    def tested_a_side(self) -> np.ndarray:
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
    """Each trial tests all it can of the rarer side, and as many of the other side at random.

    `held-out` draws distinct examples and never tests them. `authors` draws with replacement and
    leaves the examples among the tested frames.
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
    """One trial's examples, counterexamples and tested frames [side, frame], as in `draw_trials`.

    Its time does not grow with the frames that it leaves out. `cases` must hold no copies.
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
    """At most `count` of the `rows` that are not among the ascending `positives`."""
    others = rows - len(positives)
    drawn = rng.choice(others, min(count, others), replace=False)
    return drawn + np.searchsorted(positives - np.arange(len(positives)), drawn, "right")


def check_enough(cases: Cases, shots: int, protocol: Protocol, with_negatives: bool) -> None:
    sides = (("with", cases.positives, shots), ("without", cases.negatives, shots * with_negatives))
    for word, frames, needed in sides:
        least = needed + 1 if protocol == "held-out" else 1
        if len(frames) < least:
            raise InputError(
                f"{cases.concept!r} has {len(frames)} rows {word} it, and {shots} shots need "
                f"at least {least}, so that one is left to test"
            )
