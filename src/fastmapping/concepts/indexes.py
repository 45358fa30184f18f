"""The columns that name a table's rows, and how two files' rows are matched by them."""

import re
from collections.abc import Iterable
from itertools import pairwise, product
from pathlib import Path

from fastmapping.errors import InputError
from fastmapping.texts import as_typed, natural_key

Keys = dict[str, list[str]]  # by heading, each column that tells all the rows apart

ROW_NUMBERS = r"|unnamed: [0-9.]+|\.\.\.[0-9]+|index|level_[0-9]"  # as pandas and R head them
INDEX_HEADING = re.compile(
    rf"{ROW_NUMBERS}|(.*[ _.])?(idx?|index|(file|row|path)?names?|(file)?path|file|image|frame|row|"
    r"time|timestamp|(time)?step|date|episode|epoch|trial|session|run|seed|subject|participant|"
    r"split|fold|tower|floor|theme)"
)
LABEL_HEADINGS = ("label", "labels", "class", "target")
NO_INDEX = "or drop that column if both files are in the same order"


def keys_of(columns: Iterable[tuple[str, Iterable[str]]]) -> Keys:
    """Names come before numbers. Columns that repeat, such as episode and step, may join."""
    keys: Keys = {}
    repeating: Keys = {}
    for heading, column in columns:
        cells = [*map(as_typed, column)]
        is_distinct = len(set(cells)) == len(cells)
        (keys if is_distinct else repeating)[heading.lower()] = cells
    parts = [heading for heading in repeating if INDEX_HEADING.fullmatch(heading)]
    joined = [*map(" ".join, zip(*(repeating[part] for part in parts), strict=True))]
    if joined and len(set(joined)) == len(joined):
        keys[" and ".join(parts)] = joined
    return dict(sorted(keys.items(), key=lambda key: _are_numbers(key[1])))


def match_rows(path: Path, own: Keys, wanted: Keys) -> list[int] | None:
    """For each row of the encodings, its row in the labels at `path`; None where order counts."""
    named = [
        {h: c for h, c in keys.items() if not (re.fullmatch(ROW_NUMBERS, h) and _are_numbers(c))}
        for keys in (own, wanted)
    ]
    lacking = None
    for (heading, ours), (other, theirs) in product(*(keys.items() for keys in named)):
        are_numbers = _are_numbers(ours), _are_numbers(theirs)
        if all(are_numbers) and heading != other:
            continue
        if None not in (found := _find(theirs, ours)):
            return found  # type: ignore[return-value]
        if are_numbers[0] == are_numbers[1]:
            lacking = lacking or theirs[found.index(None)]
    if lacking:
        raise InputError(
            f"{path} has no row of its own for {lacking!r} of the encodings. Use the same names in "
            f"both files, {NO_INDEX}"
        )
    for whose, keys, others in ((path, own, wanted), ("the encodings", wanted, own)):
        for cells in keys.values():
            if cells not in others.values():
                _check_order(whose, cells, others)
    return None


def _find(wanted: list[str], names: list[str]) -> list[int | None]:
    """By as much of each path as both sides give, and if that fails, without the extension."""
    if wanted == names:
        return [*range(len(names))]
    sides = [[(*filter(None, re.split(r"[\\/]", n)),) for n in side] for side in (wanted, names)]
    depth = min(len(parts) for side in sides for parts in side)
    ends = [["/".join(parts[-depth:]) for parts in side] for side in sides]
    stems = [[re.sub(r"\.[a-z]\w*$", "", end.lower()) for end in side] for side in ends]
    attempts = []
    for theirs, ours in (sides, ends, stems):
        rows = {name: row for row, name in enumerate(ours)}
        if len(rows) == len(ours) and len(set(theirs)) == len(theirs):
            attempts.append([rows.get(name) for name in theirs])
    return min(attempts, key=lambda found: found.count(None), default=[None])


def _check_order(whose: Path | str, cells: list[str], others: Keys) -> None:
    """Numbered rows that do not ascend were reordered, and the other file may not have been."""
    if _are_numbers(cells) and not _counts_up(cells):
        numbers = [other for other in others.values() if _are_numbers(other)]
        if numbers and not any(map(_counts_up, numbers)):
            raise InputError(f"the two files number their rows differently. Mend that, {NO_INDEX}")
    if isinstance(whose, Path) and not _are_numbers(cells) and cells == sorted(cells):
        return  # as sorted() lists a folder, and so as the folder was probably encoded
    patterns = [re.sub("[0-9]+", "0", cell) for cell in cells]
    if 2 * len(set(patterns)) > len(patterns):
        return  # free text, or names that are not numbered
    for (pattern, first), (same, second) in pairwise(zip(patterns, cells, strict=True)):
        if pattern == same and natural_key(first) > natural_key(second):
            raise InputError(
                f"the rows of {whose} are out of order: {second!r} follows {first!r}. Name the "
                f"rows in both files, or sort them, {NO_INDEX}"
            )


def _are_numbers(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells))


def _counts_up(cells: list[str]) -> bool:
    """0, 1, 2... as pandas numbers rows, or 1, 2, 3... as R does."""
    return cells[0] in ("0", "1") and all(c == str(n) for n, c in enumerate(cells, int(cells[0])))
