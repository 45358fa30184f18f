"""Reads an export back, even if a spreadsheet or R has saved it since."""

import re
from functools import lru_cache
from pathlib import Path

import pandas as pd

from fastmapping._io.tables import number, read_table
from fastmapping._io.texts import as_typed, at_line, composed
from fastmapping.errors import InputError
from fastmapping.experiment.entries import PHASES
from fastmapping.experiment.plan import CATCH_TRIALS, right_answers
from fastmapping.instructions.designs.checks import MAX_CIRCLES
from fastmapping.instructions.designs.design import PAPER, Design
from fastmapping.instructions.designs.files import from_json
from fastmapping.instructions.grammar import Words

MAX_MEGABYTES = 300
ROW_KEY = ("experiment", "participant", "phase", "task", "attempt", "instruction")
COLUMNS = (*ROW_KEY, "simulated", "response")
STIMULI = "stimuli_json"  # Only the export of a lab's own stimuli has this column.
FLAG = {"1": "yes", "0": "no"}
# This matches a byte-order mark, or what R turns one into, at the start of a heading.
MANGLED_MARK = re.compile(r"^(ï\.\.|x\.u\.feff\.|\ufeff)")


def read_export(path: Path) -> pd.DataFrame:
    """Read and check the columns of an export that the analysis needs.

    `correct` is worked out again from each response. Participants' comments are left out. The
    column `design` holds the stimuli of each row's participant.
    """
    if not path.is_file():
        raise InputError(f"there is no export at {path.resolve()}")
    if (cells := read_cells(path, COLUMNS)).empty:
        raise InputError(f"{path} holds no responses")
    return entries_of(path, cells)


def read_cells(path: Path, needed: tuple[str, ...]) -> pd.DataFrame:
    """Read an export or a roster as text, and check that it has the `needed` columns.

    If several files were joined, their repeated header lines are dropped.
    """
    cells = read_table(path, MAX_MEGABYTES, heading="experiment")
    names = [*map(column_name, cells.columns)]
    if unclear := [name for name in needed if names.count(name) != 1]:
        raise InputError(f"{path} must have one column named {unclear[0]}")
    headers = cells[cells.iloc[:, names.index("experiment")].map(column_name) == "experiment"]
    return cells.drop([n for n, row in headers.iterrows() if [*map(column_name, row)] == names])


def column_name(heading: str) -> str:
    """Return our name for a heading that another program may have respelt."""
    return MANGLED_MARK.sub("", heading.lower()).replace(" ", "_")


def plain(cell: str) -> str:
    """Return one standard spelling of a cell, however a spreadsheet or R wrote it.

    A flag such as `yes` or `FALSE` becomes 1 or 0.
    """
    if (value := number(cell)) is not None:
        return f"{value:.15g}"
    # R writes an empty cell as NA.
    return "" if cell == "NA" else " ".join(composed(cell).lower().split())


def sitting(row: dict[str, str]) -> tuple[str, str]:
    """Return the experiment and the pseudonym that a row belongs to."""
    return plain(row["experiment"]), plain(row["participant"])


def entries_of(path: Path, cells: pd.DataFrame) -> pd.DataFrame:
    """Check each row of an export's cells, and return the rows with standard values."""
    names, designs, rows = [*map(column_name, cells.columns)], {}, []
    lines = {line: dict(zip(names, row, strict=True)) for line, *row in cells.itertuples()}
    for line, row in lines.items():
        if row.get(STIMULI, "") not in ("", "NA"):
            with at_line(path, line):
                designs[sitting(row)] = _design_in(row[STIMULI])
    for line, row in lines.items():
        with at_line(path, line):
            rows.append(_entry(row, designs.get(sitting(row), PAPER)))
    table = pd.DataFrame(rows, cells.index)
    for line in table.index[table.duplicated(list(ROW_KEY))]:
        raise InputError(f"{path}, line {line}: this response stands there twice")
    return table


_design_in = lru_cache(maxsize=16)(from_json)  # All participants of a study have the same text.


def _entry(cells: dict[str, str], design: Design) -> dict[str, object]:
    row = {name: plain(cells.get(name, "")) for name in (*COLUMNS, "excluded")}
    _expect("experiment", row["experiment"], ["1", "2", "3"])
    _expect("phase", row["phase"], list(PHASES))
    if not row["participant"] or not re.fullmatch("[0-9]{1,4}", row["attempt"]):
        raise InputError("it needs a participant, and a whole number as its attempt")
    entry: dict[str, object] = {**row, "response": "", "correct": "", "design": design}
    entry |= {name: int(row[name]) for name in ("experiment", "attempt")}
    entry["simulated"] = _flag("simulated", row["simulated"])
    entry["excluded"] = "" if row["excluded"] == "0" else row["excluded"]
    if row["phase"] in ("study", "test", "catch"):
        entry |= _circles(row, design)
    elif row["phase"] == "survey" and row["instruction"] == "aid":
        entry["response"] = _flag("response", row["response"]).capitalize()
    return entry


def _circles(row: dict[str, str], design: Design) -> dict[str, str]:
    """Check a response, and spell its task, instruction and circles as the design does."""
    catches = () if row["phase"] == "test" else CATCH_TRIALS
    experiment, every = int(row["experiment"]), (*design.tasks.values(), *catches)
    tasks = {task.name.lower(): task for task in every if task.experiment == experiment}
    if design is PAPER and row["task"].startswith("stage "):
        raise InputError(f"{row['participant']} lacks the cell {STIMULI} of their consent row")
    _expect("task", row["task"], list(tasks))
    task = tasks[row["task"]]
    known = task.queries if row["phase"] == "test" else tuple(dict(task.study))
    instructions = {" ".join(words).lower(): words for words in known}
    _expect("instruction", typed := as_typed(row["instruction"]), list(instructions))
    colours = {colour.lower(): colour for colour in task.pool}
    circles: Words = tuple(colours.get(each, "") for each in as_typed(row["response"]).split())
    if not 0 < len(circles) <= MAX_CIRCLES or not all(circles):
        raise InputError(f"response must be 1 to {MAX_CIRCLES} of {', '.join(task.pool)}")
    target = right_answers(experiment, task.study, design.answers).get(instructions[typed])
    return {
        "task": task.name,
        "instruction": " ".join(instructions[typed]),
        "response": " ".join(circles),
        "correct": "" if target is None else "yes" if circles == target else "no",
    }


def _flag(column: str, cell: str) -> str:
    _expect(column, flag := FLAG.get(cell, cell), list(FLAG.values()))
    return flag


def _expect(column: str, cell: str, allowed: list[str]) -> None:
    if cell not in allowed:
        raise InputError(f"{column} must be one of {', '.join(allowed)}; not {cell[:40]!r}")
