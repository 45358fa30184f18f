"""One thing that a participant gave: a row of the store, and of the export."""

from typing import Literal, NamedTuple, get_args

Phase = Literal["consent", "practice", "quiz", "study", "test", "catch", "draft", "survey"]
PHASES = get_args(Phase)


class Entry(NamedTuple):
    phase: Phase
    task: str = ""
    attempt: int = 1  # in a study phase, the cycle
    instruction: str = ""  # in the paper's words, or a question's name
    response: str = ""  # in the paper's colours, or the answer to the question
    correct: bool | None = None
    shown_instruction: str = ""
    shown_response: str = ""
    shapes: bool = False
    milliseconds: int = 0
