"""Compiled inner loops of fast concept mapping. `fcm.py` is the readable way in."""

import numpy as np
from numba import njit


@njit(cache=True)
def strongest_patterns(
    examples: np.ndarray, order: int, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The `size` sets of `order` units that are active together most often, and how often.

    They come strongest first, ties in random order, so every prefix is a smaller concept.
    """
    shots, width = examples.shape
    masks = np.zeros((width, (shots + 63) // 64), np.uint64)  # which examples a unit is active in
    alone = np.zeros(width, np.int64)
    for shot in range(shots):
        for unit in range(width):
            masks[unit, shot // 64] |= np.uint64(examples[shot, unit]) << np.uint64(shot % 64)
            alone[unit] += examples[shot, unit]

    always = np.flatnonzero(alone == shots)
    tied = 1.0
    for k in range(order):
        tied *= (len(always) - k) / (k + 1)
    if tied >= 4 * size:  # as in a dense code: drawing the winners beats listing every tie
        return _draw_patterns(always, order, size, rng), np.full(size, shots)

    units = _busiest_first(alone)
    masks, alone = masks[units], alone[units]
    best = np.zeros((size, 3), np.int64)
    ranks = np.zeros(size)  # a heap of counts, each plus a random fraction that breaks ties
    least = 1
    # No pattern is more frequent than its rarest unit, so each loop can stop early. Below order 3
    # the inner loops run once, on the same unit again.
    for a in range(len(units)):
        if alone[a] < least:
            break
        for b in range(a + 1, len(units)) if order > 1 else range(a, a + 1):
            if alone[b] < least:
                break
            for c in range(b + 1, len(units)) if order > 2 else range(b, b + 1):
                if alone[c] < least:
                    break
                count = 0
                for word in range(masks.shape[1]):
                    count += _ones(masks[a, word] & masks[b, word] & masks[c, word])
                if count >= least:
                    rank = count + 0.5 * rng.random()
                    if rank > ranks[0]:
                        _replace_weakest(best, ranks, (units[a], units[b], units[c]), rank)
                        least = max(int(ranks[0]), 1)
    found = np.argsort(-ranks)[: np.count_nonzero(ranks)]
    return best[found][:, :order].copy(), ranks[found].astype(np.int64)


@njit(cache=True)
def matched_counts(
    active: np.ndarray, rows: np.ndarray, patterns: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """For each of `rows`, the summed counts of the patterns that it holds."""
    totals, middle = np.zeros(len(rows), np.int64), patterns.shape[1] // 2
    for n in range(len(rows)):
        row, total = active[rows[n]], 0
        for p in range(len(counts)):
            held = row[patterns[p, 0]] & row[patterns[p, middle]] & row[patterns[p, -1]]
            total += counts[p] * held
        totals[n] = total
    return totals


@njit(cache=True)
def count_detections(
    active: np.ndarray,
    by_unit: np.ndarray,
    examples: np.ndarray,
    tested: np.ndarray,
    order: int,
    sizes: np.ndarray,
    thresholds: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """How many tested frames are detected, [trial, size, threshold, side].

    `by_unit` is `active` transposed, with 32 frames a word. `sizes` ascend, and `tested` is
    [trial, side, frame] with -1 for no frame. One concept a trial serves every size and threshold.
    """
    detections = np.zeros((len(examples), len(sizes), len(thresholds), 2), np.int64)
    found = np.empty(32 * by_unit.shape[1], np.int32)
    evidence = np.empty(tested.shape[2])
    for trial in range(len(examples)):
        patterns, counts = strongest_patterns(active[examples[trial]], order, sizes[-1], rng)
        found[:] = 0
        used = total = 0
        for s in range(len(sizes)):
            while used < min(sizes[s], len(counts)):
                units, count = patterns[used], counts[used]
                first, middle, last = units[0], units[order // 2], units[-1]
                for word in range(by_unit.shape[1]):
                    frames = by_unit[first, word] & by_unit[middle, word] & by_unit[last, word]
                    for bit in range(32):
                        found[32 * word + bit] += count * (frames >> bit & 1)
                used, total = used + 1, total + count
            for side in range(2):
                for n in range(len(evidence)):
                    frame = tested[trial, side, n]
                    evidence[n] = found[frame] / max(total, 1) if frame >= 0 else -1.0
                for t in range(len(thresholds)):
                    detected, threshold = 0, thresholds[t]
                    for n in range(len(evidence)):
                        detected += evidence[n] >= threshold
                    detections[trial, s, t, side] = detected
    return detections


@njit(cache=True)
def _ones(bits: np.uint64) -> int:
    count = 0
    while bits:  # the compiler turns this into one instruction
        bits &= bits - np.uint64(1)
        count += 1
    return count


@njit(cache=True)
def _busiest_first(counts: np.ndarray) -> np.ndarray:
    """The units that are ever active, by a counting sort."""
    starts = np.zeros(counts.max() + 2, np.int64)
    for count in counts:
        starts[count] += 1
    starts = np.cumsum(starts[::-1])[::-1][1:].copy()
    units = np.empty(starts[0], np.int64)
    for unit, count in enumerate(counts):
        if count:
            units[starts[count]] = unit
            starts[count] += 1
    return units


@njit(cache=True)
def _replace_weakest(
    best: np.ndarray, ranks: np.ndarray, units: tuple[int, int, int], rank: float
) -> None:
    """`ranks` is a binary heap with the weakest first, and `best` follows its order."""
    place = 0
    while 2 * place + 1 < len(ranks):
        child = 2 * place + 1
        if child + 1 < len(ranks) and ranks[child + 1] < ranks[child]:
            child += 1
        if ranks[child] >= rank:
            break
        ranks[place] = ranks[child]
        for k in range(3):
            best[place, k] = best[child, k]
        place = child
    ranks[place] = rank
    best[place, 0], best[place, 1], best[place, 2] = units


@njit(cache=True)
def _draw_patterns(
    units: np.ndarray, order: int, size: int, rng: np.random.Generator
) -> np.ndarray:
    """Distinct sets of `units`, all equally likely: only ascending draws are kept."""
    patterns = np.empty((size, order), np.int64)
    drawn, taken = 0, {-1}
    while drawn < size:
        ascends, number = True, 0
        for k in range(order):
            patterns[drawn, k] = units[int(rng.random() * len(units))]
            ascends &= k == 0 or patterns[drawn, k] > patterns[drawn, k - 1]
            number = number * (units[-1] + 1) + patterns[drawn, k]
        if ascends and number not in taken:
            taken.add(number)
            drawn += 1
    return patterns
