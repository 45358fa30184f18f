"""Finds the columns that name a table's rows, and matches two files' rows by those names."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, product
from pathlib import Path

from fastmapping._io.tables import number
from fastmapping._io.texts import as_typed, natural_key
from fastmapping.errors import InputError

Keys = dict[str, list[str]]  # The columns that describe the rows, by heading.

# pandas and R give these headings to a column of row numbers.
ROW_NUMBERS = r"|unnamed: [0-9.]+|\.\.\.[0-9]+|index|level_[0-9]"
INDEX_HEADING = re.compile(
    rf"{ROW_NUMBERS}|(.*[ _.-])?(idx?|index|num(ber)?|(file|row|path)?names?|(file)?path|file|"
    r"image|video|stimulus|frame|row|time|timestamp|(time)?step|date|episode|epoch|trial|block|"
    r"session|run|seed|subject|participant|split|fold|tower|floor|theme)"
)
LABEL_HEADINGS = ("label", "labels", "class", "target")
NO_INDEX = "or drop that column if both files are in the same order"
SAME_NAMES = f"Give each row the same name in both files, {NO_INDEX}"


def is_index_heading(heading: str) -> bool:
    """Return whether a heading's last word suggests an index, as in `subject_id` or `subjectID`."""
    return bool(INDEX_HEADING.fullmatch(re.sub("(?<=[a-z])(?=[A-Z])", "_", heading).lower()))


def keys_of(columns: Iterable[tuple[str, Iterable[str]]]) -> Keys:
    """Return the columns that describe the rows, by heading, with the best names first.

    Distinct cells rank before repeated ones, and names before numbers. Index columns with repeats,
    such as episode and step, are also joined into one if that makes their cells distinct.
    """
    keys = {heading: [*map(as_typed, column)] for heading, column in columns}
    parts = sorted(h for h, cells in keys.items() if is_index_heading(h) and repeats(cells))
    joined = [*map(" ".join, zip(*(keys[part] for part in parts), strict=True))]
    if joined and not repeats(joined):
        keys[" and ".join(parts)] = joined
    ranked = sorted(keys, key=lambda heading: (repeats(keys[heading]), _are_numbers(keys[heading])))
    return {heading.lower(): keys[heading] for heading in ranked}


def repeats(cells: Sequence[Hashable]) -> bool:
    """Return whether any cell occurs more than once."""
    return len(set(cells)) < len(cells)


def match_rows(
    path: Path, own: Keys, wanted: Keys, labels: list[Iterable[str]]
) -> list[int] | None:
    """For each row of the encodings, return the number of its row in the labels file at `path`.

    `own` names the rows of that file, `wanted` names the rows of the encodings, and `labels` holds
    the columns of labels. The result is None if there are no names to match, so that the rows go by
    their order. Names that conflict, or rows that seem out of order, raise an InputError.
    """
    named = [
        {h: c for h, c in keys.items() if not (re.fullmatch(ROW_NUMBERS, h) and _are_numbers(c))}
        for keys in (own, wanted)
    ]
    problem = None
    for (heading, ours), (other, theirs) in product(*(keys.items() for keys in named)):
        are_numbers = _are_numbers(ours), _are_numbers(theirs)
        is_mixed = are_numbers[0] != are_numbers[1] or _are_numeric(ours) != _are_numeric(theirs)
        repeat = repeats(ours) or repeats(theirs)
        if (all(are_numbers) and heading != other) or (repeat and (is_mixed or problem)):
            continue
        sought, names = _alike(theirs, ours)
        rows = {name: row for row, name in enumerate(names)}
        lacking = [cell for cell, name in zip(theirs, sought, strict=True) if name not in rows]
        # A name may repeat, as when a stimulus is shown twice, if its labels are the same.
        labelled = zip(names, *labels, strict=True)
        if not lacking and (len(rows) == len(names) or len(set(labelled)) == len(rows)):
            return [rows[name] for name in sought]
        if problem or is_mixed or sought == names or (repeat and len(lacking) == len(theirs)):
            continue
        if not lacking:
            problem = (
                f"{path} and the encodings are in different orders, and the names in {heading!r} "
                f"repeat with different labels. {SAME_NAMES}"
            )
        elif len(names) < len(sought) and rows.keys() <= {*sought}:
            problem = (
                f"{path} labels only {len(sought) - len(lacking):,} of the {len(sought):,} inputs, "
                f"and has no row for {lacking[0]!r}. Label every input, or leave the others out"
            )
        else:
            problem = (
                f"{path} has no row of its own for {lacking[0]!r} of the encodings. {SAME_NAMES}"
            )
    if problem:
        raise InputError(problem)
    distinct = [{h: c for h, c in keys.items() if not repeats(c)} for keys in (own, wanted)]
    for whose, (keys, others) in ((path, distinct), ("the encodings", distinct[::-1])):
        for cells in keys.values():
            if cells not in others.values():
                _check_order(whose, cells, others)
    return None


def _alike(wanted: list[str], names: list[str]) -> list[list[str]]:
    """Return both lists of names in the form in which they match best.

    The forms are the whole path, as much of its end as both lists give, and that end without its
    extension. A form that would make two different names equal is not tried.
    """
    if wanted == names:
        return [wanted, names]
    sides = [[[*filter(None, re.split(r"[\\/]", n))] for n in side] for side in (wanted, names)]
    depth = min(len(parts) for side in sides for parts in side)
    whole, ends = ([["/".join(parts[-n:]) for parts in side] for side in sides] for n in (0, depth))
    stems = [[re.sub(r"\.[a-z]\w*$", "", end.lower()) for end in side] for side in ends]
    counts = [len(set(side)) for side in whole]
    kept = [form for form in (whole, ends, stems) if [len(set(side)) for side in form] == counts]
    return min(kept, key=lambda form: len(set(form[0]) - set(form[1])))


def _check_order(whose: Path | str, cells: list[str], others: Keys) -> None:
    """Refuse numbered rows that do not ascend, since the other file may not be reordered too."""
    if _are_numbers(cells) and not all(map(str.isdecimal, cells)):
        return  # These are measurements, such as reaction times.
    if _are_numbers(cells) and not counts_up(cells):
        numbers = [other for other in others.values() if all(map(str.isdecimal, other))]
        if numbers and not any(map(counts_up, numbers)):
            raise InputError(f"the two files number their rows differently. Mend that, {NO_INDEX}")
    if isinstance(whose, Path) and not _are_numbers(cells) and cells == sorted(cells):
        return  # sorted() lists a folder like this, so it was probably encoded in this order.
    patterns = [re.sub("[0-9]+", "0", cell) for cell in cells]
    if 2 * len(set(patterns)) > len(patterns):
        return  # These are free text, or names that are not numbered.
    for (pattern, first), (same, second) in pairwise(zip(patterns, cells, strict=True)):
        if pattern == same and natural_key(first) > natural_key(second):
            raise InputError(
                f"the rows of {whose} are out of order: {second!r} follows {first!r}. Name the "
                f"rows in both files, or sort them, {NO_INDEX}"
            )


def _are_numbers(cells: list[str]) -> bool:
    return None not in map(number, cells)


def _are_numeric(cells: list[str]) -> bool:
    """Return whether the cells hold only numbers, perhaps several, as joined index columns do."""
    return _are_numbers([part for cell in cells for part in cell.split()])


def counts_up(cells: list[str]) -> bool:
    """Return whether the cells count up from 0, as in pandas, or from 1, as in R."""
    return cells[0] in ("0", "1") and all(c == str(n) for n, c in enumerate(cells, int(cells[0])))
