"""Defines the pages and answers that pass between the server and the browser.

Both use the words and colours that the participant sees, and not those of the paper.
"""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from fastmapping.errors import InputError
from fastmapping.experiment.plan import Experiment
from fastmapping.instructions.designs.checks import MAX_CIRCLES
from fastmapping.instructions.grammar import Words

MAX_COMMENT = 2000
ID = r"[A-Za-z0-9][A-Za-z0-9_.@+-]{0,99}"


@dataclass(frozen=True)
class Row:
    """An instruction with its row of circles."""

    instruction: Words
    circles: Words | None = ()  # This is None while the circles are covered.


@dataclass(frozen=True)
class Question:
    """A question of the quiz or the survey."""

    name: str
    text: str
    options: tuple[str, ...] = ()  # If there are no options, any text is accepted.


@dataclass(frozen=True)
class Page:
    """Everything that the browser needs to draw one page."""

    title: str
    text: tuple[str, ...] = ()
    shown: tuple[Row, ...] = ()
    asked: tuple[Row, ...] = ()  # Each of these rows holds the circles that it starts with.
    pool: Words = ()
    questions: tuple[Question, ...] = ()
    buttons: tuple[str, ...] = ("Continue",)  # The last page has no button.
    code: str = ""
    max_circles: int = MAX_CIRCLES
    max_text: int = MAX_COMMENT


class Enrolment(BaseModel):
    """What the browser sends when a participant consents. Nothing is stored before that."""

    experiment: Experiment
    participant: str = Field(pattern=f"^{ID}$")
    simulated: bool = False
    # This id and the next come from Prolific.
    study_id: str = Field(default="", pattern=f"^({ID})?$")
    session_id: str = Field(default="", pattern=f"^({ID})?$")
    # This is the hash of the consent text that the participant read.
    consent_hash: str | None = None


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", text.replace("\r\n", "\n"))


class Answer(BaseModel):
    """What the browser sends when a participant completes a page."""

    model_config = ConfigDict(extra="forbid")

    button: str
    circles: list[Annotated[Words, Field(min_length=1, max_length=MAX_CIRCLES)]] = []
    fields: dict[
        str, Annotated[str, Field(max_length=MAX_COMMENT), AfterValidator(_printable)]
    ] = {}
    shapes: bool = False  # This says whether the circles were marked with shapes.
    milliseconds: int = Field(default=0, ge=0, lt=10**12)

    def check(self, page: Page) -> None:
        """Raise an `InputError` unless this is a possible answer to the page."""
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
