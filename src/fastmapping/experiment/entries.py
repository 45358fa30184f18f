"""Defines an entry, which is one row of a participant's data in the database and the export."""

from typing import Literal, NamedTuple, get_args

Phase = Literal["consent", "practice", "quiz", "study", "test", "catch", "draft", "survey"]
PHASES = get_args(Phase)


class Entry(NamedTuple):
    """One response or other answer. docs/experiment.md describes the fields under "The export"."""

    phase: Phase
    task: str = ""
    attempt: int = 1  # In a study phase, this is the number of the cycle.
    # This and the response are in the names that tables use. For a question, they are its name
    # and the answer.
    instruction: str = ""
    response: str = ""
    correct: bool | None = None
    shown_instruction: str = ""
    shown_response: str = ""
    shapes: bool = False
    milliseconds: int = 0
