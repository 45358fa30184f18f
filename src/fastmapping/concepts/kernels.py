"""The compiled inner loops of fast concept mapping. Read `fcm.py` first for the method itself.

Every fresh checkout compiles these loops, so they are written to compile quickly. They call no
NumPy function, and plain Python allocates their arrays. An unsigned index spares Numba its check
for negative ones.

A pattern is three units packed into one integer. A single unit or a pair repeats its first unit.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

UNIT_BITS = 21
LAST_UNIT = 2**UNIT_BITS - 1
BYTE = 255

_compiled = njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)
_helper = njit(error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True)


def strongest_patterns(
    active: np.ndarray, examples: np.ndarray, order: int, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """For each trial, find the `size` sets of `order` units that are most often active together.

    `active` is [frame, unit], and `examples` holds frame numbers as [trial, shot]. The results are
    the packed patterns and the number of examples that hold each, both as [trial, pattern].
    The strongest come first and ties are in random order, so every prefix is a smaller concept.
    If the examples hold too few patterns, the last counts are 0.
    """
    (trials, shots), width = examples.shape, active.shape[1]
    packed, counts = np.empty((2, trials, size), np.int64)
    masks, ranked_masks = np.empty((2, -(-shots // 64), width), np.uint64)
    scratch = masks, ranked_masks, *np.empty((3, width), np.int64), np.empty(shots + 1, np.int64)
    heap = np.empty(size), np.empty(size, np.int64)
    slots = np.empty(2 ** int(2 * size).bit_length(), np.int64)
    frames = np.ascontiguousarray(examples, np.int32)
    _learn(active, frames, order, rng, packed, counts, *scratch, *heap, slots)
    return packed, counts


def units_of(patterns: np.ndarray, order: int) -> np.ndarray:
    """Unpack some patterns into an array [pattern, unit] with `order` ascending units each."""
    return np.sort(patterns[:, None] >> UNIT_BITS * np.arange(order) & LAST_UNIT, axis=1)


def count_detections(
    by_unit: np.ndarray,
    patterns: np.ndarray,
    counts: np.ndarray,
    tested: np.ndarray,
    sizes: np.ndarray,
    thresholds: np.ndarray,
) -> np.ndarray:
    """Count the tested frames in which each trial's concept is detected, as [trial, setting, side].

    `by_unit` is [unit, frame], with 255 where a unit is active and 0 elsewhere. `tested` is
    [trial, side, frame], with -1 for no frame. A setting is a number of patterns from `sizes`,
    which must not descend, and the threshold at the same place in `thresholds`.
    """
    detections = np.empty((len(tested), len(sizes), 2), np.int64)
    pending, found = np.zeros(by_unit.shape[1], np.uint8), np.empty(tested.shape[1:], np.int32)
    _detect(by_unit, patterns, counts, tested, sizes, thresholds, detections, pending, found)
    return detections


@njit(cache=True)
def matched_counts(
    active: np.ndarray, rows: np.ndarray, patterns: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """For each of `rows`, sum the counts of the `patterns` [pattern, unit] that it holds."""
    totals, middle = np.zeros(len(rows), np.int64), patterns.shape[1] // 2
    for n in range(len(rows)):
        row, total = active[rows[n]], 0
        for p in range(len(counts)):
            held = row[patterns[p, 0]] & row[patterns[p, middle]] & row[patterns[p, -1]]
            total += counts[p] * held
        totals[n] = total
    return totals


@_compiled
def _learn(
    active: np.ndarray,
    examples: np.ndarray,
    order: int,
    rng: np.random.Generator,
    packed: np.ndarray,
    counts: np.ndarray,
    masks: np.ndarray,
    ranked_masks: np.ndarray,
    alone: np.ndarray,
    unranked: np.ndarray,
    units: np.ndarray,
    at_least: np.ndarray,
    ranks: np.ndarray,
    best: np.ndarray,
    slots: np.ndarray,
) -> None:
    """Fill `packed` and `counts`. The later arguments are scratch space for the steps below."""
    shots, size = examples.shape[1], len(ranks)
    for trial in range(len(examples)):
        _note_examples(active, examples, trial, masks, alone)
        _rank_units(alone, unranked, units, at_least)
        always, perfect_patterns = at_least[shots], 1.0
        for k in range(order):
            perfect_patterns *= (always - k) / (k + 1)
        if perfect_patterns >= 4 * size:  # In a dense code, drawing winners beats listing all ties.
            _draw_patterns(units, always, order, rng, best, slots)
            for n in range(size):
                packed[trial, n], counts[trial, n] = best[n], shots
        else:
            for word in range(len(masks)):
                for n in range(at_least[1]):
                    ranked_masks[word, n] = masks[word, np.uint64(units[n])]
            _search_patterns(units, ranked_masks, at_least, order, rng, ranks, best)
            for n in range(size - 1, -1, -1):  # The heap gives up its weakest pattern first.
                packed[trial, n], counts[trial, n] = best[0], ranks[0]
                _replace_weakest(ranks, best, np.inf, best[0])


@_helper
def _note_examples(
    active: np.ndarray, examples: np.ndarray, trial: int, masks: np.ndarray, alone: np.ndarray
) -> None:
    """Set a bit of `masks` [word, unit] for each example with the unit. `alone` counts them."""
    for unit in range(len(alone)):
        alone[unit] = 0
    for word in range(len(masks)):
        for unit in range(len(alone)):
            masks[word, unit] = 0
        for bit in range(min(64, examples.shape[1] - 64 * word)):
            frame = examples[trial, 64 * word + bit]
            for unit in range(len(alone)):
                masks[word, unit] |= np.uint64(active[frame, unit]) << np.uint64(bit)
        for unit in range(len(alone)):
            alone[unit] += _ones(masks[word, unit])


@_helper
def _rank_units(
    alone: np.ndarray, unranked: np.ndarray, units: np.ndarray, at_least: np.ndarray
) -> None:
    """List in `units` those that are ever active, the busiest first, by a counting sort.

    Afterwards, the first `at_least[k]` of them are active in at least `k` examples.
    """
    ever = 0
    for unit in range(len(alone)):
        unranked[np.uint64(ever)] = unit
        ever += alone[unit] > 0
    for count in range(len(at_least)):
        at_least[count] = 0
    for n in range(ever):
        at_least[np.uint64(alone[np.uint64(unranked[n])])] += 1
    start = 0
    for count in range(len(at_least) - 1, 0, -1):
        at_least[count], start = start, start + at_least[count]
    for n in range(ever):
        level = np.uint64(alone[np.uint64(unranked[n])])
        units[np.uint64(at_least[level])] = unranked[n]
        at_least[level] += 1


@_helper
def _search_patterns(
    units: np.ndarray,
    masks: np.ndarray,
    at_least: np.ndarray,
    order: int,
    rng: np.random.Generator,
    ranks: np.ndarray,
    best: np.ndarray,
) -> None:
    """Keep the strongest patterns in a heap. A rank is a count plus a fraction that breaks ties.

    No pattern is more frequent than its rarest unit, so each loop stops at the units that are too
    rare to enter the heap. Below order 3, the outer loops run only once.
    """
    for n in range(len(ranks)):
        ranks[n] = best[n] = 0
    least, ignored = 1, np.uint64(-(order == 1))  # For single units, only `c` counts.
    for outer in range(at_least[1] if order == 3 else 1):
        for b in range(outer + (order == 3), at_least[least] if order > 1 else 1):
            a = outer if order == 3 else b
            first_word = masks[0, a] & masks[0, b] | ignored
            for c in range(np.uint64(b + (order > 1)), np.uint64(at_least[least])):
                count = _ones(first_word & masks[0, c])
                for word in range(1, len(masks)):
                    count += _ones((masks[word, a] & masks[word, b] | ignored) & masks[word, c])
                if count >= least:
                    rank = count + 0.5 * rng.random()
                    if rank > ranks[0]:
                        last = units[c]
                        first, middle = (units[a], units[b]) if order > 1 else (last, last)
                        _replace_weakest(ranks, best, rank, _packed(first, middle, last))
                        least = int(ranks[0]) or 1


@_helper
def _draw_patterns(
    units: np.ndarray,
    count: int,
    order: int,
    rng: np.random.Generator,
    best: np.ndarray,
    slots: np.ndarray,
) -> None:
    """Fill `best` with distinct patterns of the first `count` units. `slots` is a hash table."""
    for slot in range(len(slots)):
        slots[slot] = -1
    drawn = 0
    while drawn < len(best):
        a = b = c = units[int(rng.random() * count)]
        if order == 3:
            b = units[int(rng.random() * count)]
        if order > 1:
            c = units[int(rng.random() * count)]
        # Keeping only the draws that ascend makes all patterns equally likely.
        if (order < 3 or a < b) and (order < 2 or b < c):
            pattern, slot = _packed(a, b, c), (7919 * a + 104729 * b + c) & (len(slots) - 1)
            while slots[slot] >= 0 and slots[slot] != pattern:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot] = best[drawn] = pattern
                drawn += 1


@_helper
def _replace_weakest(ranks: np.ndarray, best: np.ndarray, rank: float, pattern: int) -> None:
    """`ranks` is a binary heap with the weakest first, and `best` follows its order."""
    place = 0
    while 2 * place + 1 < len(ranks):
        child = 2 * place + 1
        if child + 1 < len(ranks):
            child += ranks[child + 1] < ranks[child]
        if ranks[child] >= rank:
            break
        ranks[place], best[place], place = ranks[child], best[child], child
    ranks[place], best[place] = rank, pattern


@_helper
def _packed(a: int, b: int, c: int) -> int:
    return (a << UNIT_BITS | b) << UNIT_BITS | c


@_compiled
def _detect(
    by_unit: np.ndarray,
    patterns: np.ndarray,
    counts: np.ndarray,
    tested: np.ndarray,
    sizes: np.ndarray,
    thresholds: np.ndarray,
    detections: np.ndarray,
    pending: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill `detections`. `found` sums the counts of the patterns that each tested frame holds.

    The counts are first summed for all frames in `pending`, whose bytes the processor adds many at
    a time. They move to `found` before a byte can overflow.
    """
    for trial in range(len(tested)):
        for side in range(2):
            for n in range(found.shape[1]):
                found[side, n] = -(2**30) if tested[trial, side, n] < 0 else 0
        used = total = added = 0  # `added` is the part of a pattern's count that is in `total`.
        for setting in range(len(sizes)):
            while used < sizes[setting]:
                room = BYTE
                while room and used < sizes[setting]:
                    part = min(counts[trial, used] - added, room)
                    pattern = patterns[trial, used]
                    a, b = pattern >> 2 * UNIT_BITS, pattern >> UNIT_BITS & LAST_UNIT
                    c = pattern & LAST_UNIT
                    for frame in range(len(pending)):
                        held = by_unit[a, frame] & by_unit[b, frame] & by_unit[c, frame]
                        pending[frame] += part & held
                    room, total, added = room - part, total + part, added + part
                    if added == counts[trial, used]:
                        used, added = used + 1, 0
                for side in range(2):
                    for n in range(found.shape[1]):
                        found[side, n] += pending[tested[trial, side, n]]
                for frame in range(len(pending)):
                    pending[frame] = 0
            # Find the least sum whose share of the total, as a float, reaches the threshold.
            cut = int(thresholds[setting] * total)
            while cut / (total or 1) < thresholds[setting]:
                cut += 1
            for side in range(2):
                detected = 0
                for n in range(found.shape[1]):
                    detected += found[side, n] >= np.int32(cut)
                detections[trial, setting, side] = detected


@intrinsic
def _ones(_: Any, bits: Any) -> Any:
    """The number of bits that are set in a uint64, by the processor's own instruction."""
    return types.int64(types.uint64), lambda _, builder, __, arguments: builder.ctpop(*arguments)
