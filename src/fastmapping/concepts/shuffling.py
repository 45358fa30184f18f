"""Compiled code that draws trials quickly. `trials.py` says what a trial is.

Shuffling the frames is the largest cost of a trial. NumPy's shuffle rejects some of its random
numbers, and the processor cannot predict which. This file repeats that shuffle without a branch.
It takes the same numbers from the same generator, so its results are NumPy's exactly.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

WORD = 2**64
# PCG64 multiplies its 128-bit state by this constant at each step. These are its two words.
MULTIPLIER_HIGH, MULTIPLIER_LOW = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)


def shuffled_rows(
    frames: np.ndarray, count: int, width: int, rng: np.random.Generator
) -> np.ndarray:
    """Return the first `width` frames of each of `count` shuffles, as int32.

    The result, and the state in which it leaves `rng`, are those of
    `rng.permuted(np.tile(frames, (count, 1)), axis=1)[:, :width]`.
    """
    frames, state = frames.astype(np.int32), dict(rng.bit_generator.state)
    if state["bit_generator"] != "PCG64":
        return rng.permuted(np.tile(frames, (count, 1)), axis=1)[:, :width].copy()
    position, step = state["state"]["state"], state["state"]["inc"]
    spare = state["has_uint32"], state["uinteger"]
    words = np.array([*divmod(position, WORD), *divmod(step, WORD), *spare], np.uint64)
    rows = np.empty((count, width), np.int32)
    _shuffle(frames, frames.copy(), rows, words)
    high, low, _, _, state["has_uint32"], state["uinteger"] = words.tolist()
    rng.bit_generator.state = state | {"state": {"state": high * WORD + low, "inc": step}}
    return rows


@njit(cache=True)
def hide_examples(tested: np.ndarray, side: int, taught: np.ndarray, marks: np.ndarray) -> None:
    """Put -1 in `tested` [trial, side, frame] wherever `side` holds a frame that is `taught`.

    The frame opposite goes too, which keeps the test balanced. `marks` is scratch space, with a
    zero for each frame number and one more, which -1 points to.
    """
    for trial in range(len(tested)):
        for shot in range(taught.shape[1]):
            marks[taught[trial, shot]] = trial + 1
        for n in range(tested.shape[2]):
            if marks[tested[trial, side, n]] == trial + 1:
                tested[trial, 0, n] = tested[trial, 1, n] = -1


@njit(cache=True)
def _shuffle(frames: np.ndarray, row: np.ndarray, rows: np.ndarray, words: np.ndarray) -> None:
    """Fill `rows` by the Fisher-Yates shuffle. `words` is the generator, and `row` is scratch."""
    high, low, step_high, step_low = words[0], words[1], words[2], words[3]
    has_spare, spare = words[4] > 0, words[5]
    one, half = np.uint64(1), np.uint64(32)
    for trial in range(len(rows)):
        for n in range(len(row)):
            row[n] = frames[n]
        last, mask = np.uint64(len(row) - 1), np.uint64(2**32 - 1)
        while mask:
            while last > mask >> one:  # `mask` has just the bits that `last` needs.
                # One step of PCG64 gives two numbers of 32 bits.
                if has_spare:
                    number = spare
                else:
                    high = high * MULTIPLIER_LOW + low * MULTIPLIER_HIGH + step_high
                    high += _upper_word(low, MULTIPLIER_LOW, step_low)
                    low = low * MULTIPLIER_LOW + step_low
                    mixed, turn = high ^ low, high >> np.uint64(58)
                    number = mixed >> turn | mixed << (-turn & np.uint64(63))
                    spare = number >> half
                has_spare = not has_spare
                # A number above `last` is rejected: it swaps `last` with itself, and `last` stays.
                number &= mask
                other = min(number, last)
                row[last], row[other] = row[other], row[last]
                last -= np.uint64(number <= last)
            mask >>= one
        for n in range(rows.shape[1]):
            rows[trial, n] = row[n]
    words[0], words[1], words[4], words[5] = high, low, has_spare, spare


@intrinsic
def _upper_word(_: Any, a: Any, b: Any, c: Any) -> Any:
    """The upper 64 bits of `a * b + c`. Numba has no integers of 128 bits, but LLVM has."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        word = arguments[0].type
        wide = type(word)(128)
        a, b, c = (builder.zext(each, wide) for each in arguments)
        return builder.trunc(builder.lshr(builder.add(builder.mul(a, b), c), wide(64)), word)

    return types.uint64(types.uint64, types.uint64, types.uint64), generate
