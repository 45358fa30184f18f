"""Defines an entry, which is one row of a participant's data in the database and the export."""

from typing import Literal, NamedTuple, get_args

Phase = Literal["consent", "practice", "quiz", "study", "test", "catch", "draft", "survey"]
PHASES = get_args(Phase)


class Entry(NamedTuple):
    """One response or other answer. docs/experiment.md describes the fields under "The export"."""

    phase: Phase
    task: str = ""
    attempt: int = 1  # In a study phase, this is the number of the cycle.
    # This is in the paper's words. For a question, it is the question's name.
    instruction: str = ""
    response: str = ""  # This is in the paper's colours. For a question, it is the answer.
    correct: bool | None = None
    shown_instruction: str = ""
    shown_response: str = ""
    shapes: bool = False
    milliseconds: int = 0
