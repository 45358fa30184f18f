"""Reads an export back, also after a spreadsheet or R has saved it."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from fastmapping.errors import InputError
from fastmapping.experiment.entries import PHASES
from fastmapping.experiment.pages import MAX_CIRCLES
from fastmapping.experiment.plan import TASK_NAMED, right_answers
from fastmapping.instructions import stimuli
from fastmapping.instructions.grammar import words_of
from fastmapping.texts import as_typed, read_text

MAX_MEGABYTES = 300
COLUMNS: tuple[str, ...] = ("participant", "simulated", "experiment", "phase", "task", "attempt")
COLUMNS += ("instruction", "response")
FLAG = {"yes": "yes", "true": "yes", "1": "yes", "no": "no", "false": "no", "0": "no"}
MANGLED_MARK = re.compile(r"^(ï\.\.|x\.u\.feff\.)")  # what R makes of a byte-order mark
# The first line that names these two columns, and the separator in it.
HEADER = re.compile(r"^(?=.*\bsimulated\b)(?=.*\bphase\b).*?([,;\t|])", re.I | re.M)


class NoResponses(InputError):
    """The file has only an export's header."""


def read_export(path: Path) -> pd.DataFrame:
    """The columns that the analysis needs. `correct` is worked out anew."""
    if not path.is_file():
        raise InputError(f"there is no export at {path.resolve()}")
    rows = []
    for line, cells in _records(path):
        try:
            rows.append(_entry(cells) | {"line": line})
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not rows:
        raise NoResponses(f"{path} holds no responses")
    table = pd.DataFrame(rows)
    once = ["experiment", "participant", "phase", "task", "attempt", "instruction"]
    if len(repeated := table[table.duplicated(once)]):
        raise InputError(f"{path}, line {repeated.line.iloc[0]}: this response stands there twice")
    return table


def _records(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    text = read_text(path, MAX_MEGABYTES)
    header = HEADER.search(text, 0, 10_000)
    if not header:
        raise InputError(f"{path} lacks the header that `fastmapping experiment export` writes")
    above, below = text[: header.start()].count("\n"), io.StringIO(text[header.start() :])
    reader = csv.reader(below, delimiter=header[1], skipinitialspace=True, strict=True)
    try:
        names = [MANGLED_MARK.sub("", name.strip().lower()) for name in next(reader)]
        if unclear := [name for name in COLUMNS if names.count(name) != 1]:
            raise InputError(f"{path} must have one column named {unclear[0]}")
        for cells in reader:
            row = dict.fromkeys(names, "") | dict(zip(names, map(str.strip, cells), strict=False))
            if any(map(str.strip, cells[len(names) :])):
                raise csv.Error("it has more cells than the header")
            # The second case is the header of another export, joined to the first.
            if any(row.values()) and row["phase"].lower() != "phase":
                yield above + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from None


def _entry(cells: dict[str, str]) -> dict[str, object]:
    plain = {name: _plain(cells.get(name, "")) for name in (*COLUMNS, "excluded")}
    for name in ("experiment", "attempt", "simulated"):
        plain[name] = re.sub(r"[.,]0+$", "", plain[name])
    for name, allowed in (("experiment", ("1", "2", "3")), ("phase", PHASES), ("simulated", FLAG)):
        _expect(name, plain[name], list(allowed))
    if not plain["participant"] or not re.fullmatch("[0-9]{1,4}", plain["attempt"]):
        raise InputError("it needs a participant, and a whole number as its attempt")
    entry: dict[str, object] = {**plain, "simulated": FLAG[plain["simulated"]], "correct": ""}
    if FLAG.get(plain["excluded"]) == "no":
        entry["excluded"] = ""
    entry |= {name: int(plain[name]) for name in ("experiment", "attempt")}
    if plain["phase"] in ("study", "test", "catch"):
        entry |= _circles(plain)
    elif plain["phase"] == "survey" and plain["instruction"] == "aid":
        _expect("response", plain["response"], list(FLAG))
        entry["response"] = FLAG[plain["response"]].capitalize()
    elif plain["phase"] == "survey" and plain["response"]:
        entry["response"] = as_typed(cells["response"])
    return entry


def _circles(plain: dict[str, str]) -> dict[str, str]:
    tasks = {n: t for n, t in TASK_NAMED.items() if t.experiment == int(plain["experiment"])}
    if plain["phase"] == "test":
        tasks = {name: task for name, task in tasks.items() if name in stimuli.TASK_NAMED}
    _expect("task", plain["task"], list(tasks))
    task, circles = tasks[plain["task"]], words_of(plain["response"].upper())
    known = task.queries if plain["phase"] == "test" else tuple(dict(task.study))
    _expect("instruction", plain["instruction"], [" ".join(words) for words in known])
    if not 0 < len(circles) <= MAX_CIRCLES or not set(circles) <= set(task.pool):
        raise InputError(f"response must be 1 to {MAX_CIRCLES} of {', '.join(task.pool)}")
    target = right_answers(task.experiment, task.study).get(words_of(plain["instruction"]))
    correct = "" if target is None else "yes" if circles == target else "no"
    return {"response": " ".join(circles), "correct": correct}


def _plain(cell: str) -> str:
    return "" if cell == "NA" else " ".join(cell.lower().split())  # R writes NA for an empty cell


def _expect(column: str, cell: str, allowed: list[str]) -> None:
    if cell not in allowed:
        raise InputError(f"{column} must be one of {', '.join(allowed)}; not {cell[:40]!r}")
