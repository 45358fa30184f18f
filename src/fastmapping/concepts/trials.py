"""Which frames teach and which test, in each trial of a few-shot evaluation."""

from dataclasses import dataclass

import numpy as np

from fastmapping.concepts.settings import Protocol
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

    @property
    def tested_a_side(self) -> np.ndarray:
        return (self.tested[:, 0] >= 0).sum(axis=1)

    def first(self, count: int) -> "Trials":
        """Return the first `count` trials."""
        return Trials(self.examples[:count], self.counterexamples[:count], self.tested[:count])

    def untested(self) -> "Trials":
        """Return the same trials with no frame to test, so that scoring them only learns."""
        return Trials(self.examples, self.counterexamples, self.tested[:, :, :0].copy())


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
    taught, candidates = [], []
    for frames, needed in ((cases.positives, shots), (cases.negatives, shots * with_negatives)):
        shuffled = rng.permuted(np.tile(frames, (count, 1)), axis=1)
        if protocol == "authors":
            taught.append(rng.choice(frames, (count, needed)))
            candidates.append(shuffled)
        else:
            taught.append(shuffled[:, :needed].copy())
            candidates.append(_without(shuffled[:, needed:], taught[-1]))
    size = min(side.shape[1] for side in candidates)
    tested = np.stack([side[:, :size] for side in candidates], axis=1)
    return Trials(
        taught[0], taught[1], np.where((tested < 0).any(axis=1, keepdims=True), -1, tested)
    )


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


def _without(frames: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """A bootstrap sample holds copies, and no copy of an example may be tested."""
    if not examples.size:
        return frames
    trial = np.arange(len(frames))[:, None]
    is_example = np.zeros((len(frames), max(frames.max(), examples.max()) + 1), bool)
    is_example[trial, examples] = True
    return np.where(is_example[trial, frames], -1, frames)
