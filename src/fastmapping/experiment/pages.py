"""What passes between server and browser. Both are in the participant's own words and colours."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from fastmapping.errors import InputError
from fastmapping.experiment.plan import Experiment
from fastmapping.instructions.grammar import Words

MAX_CIRCLES = 24  # the longest response in the authors' data has 14
MAX_COMMENT = 2000
ID = r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,99}"


@dataclass(frozen=True)
class Row:
    instruction: Words
    circles: Words | None = ()  # None where they are covered


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    options: tuple[str, ...] = ()  # with none, any text will do


@dataclass(frozen=True)
class Page:
    title: str
    text: tuple[str, ...] = ()
    shown: tuple[Row, ...] = ()
    asked: tuple[Row, ...] = ()  # each with the circles that it starts with
    pool: Words = ()
    questions: tuple[Question, ...] = ()
    buttons: tuple[str, ...] = ("Continue",)  # the last page has none
    code: str = ""
    max_circles: int = MAX_CIRCLES
    max_text: int = MAX_COMMENT


class Enrolment(BaseModel):
    """Sent on agreeing to the consent text. Nothing is stored before that."""

    experiment: Experiment
    participant: str = Field(pattern=f"^{ID}$")
    simulated: bool = False
    study_id: str = Field(default="", pattern=f"^({ID})?$")  # Prolific's, as is the next
    session_id: str = Field(default="", pattern=f"^({ID})?$")
    consent_hash: str | None = None  # of the text that they read


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", text.replace("\r\n", "\n"))


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    button: str
    circles: list[Annotated[Words, Field(min_length=1, max_length=MAX_CIRCLES)]] = []
    fields: dict[
        str, Annotated[str, Field(max_length=MAX_COMMENT), AfterValidator(_printable)]
    ] = {}
    shapes: bool = False  # whether the circles bore shapes
    milliseconds: int = Field(default=0, ge=0, lt=10**12)

    def check(self, page: Page) -> None:
        if self.button not in page.buttons:
            raise InputError("This page has no such button.")
        if len(self.circles) != len(page.asked):
            raise InputError(f"This page asks for {len(page.asked)} rows of circles.")
        if not set().union(*self.circles) <= set(page.pool):
            raise InputError("A circle is not from this page's pool.")
        if self.fields.keys() != {question.name for question in page.questions}:
            raise InputError("These are not this page's questions.")
        if any(q.options and self.fields[q.name] not in q.options for q in page.questions):
            raise InputError("An answer is none of its question's options.")
