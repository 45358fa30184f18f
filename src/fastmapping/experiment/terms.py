"""Handles a study's terms: its consent text and its completion code.

The database remembers the terms from one start to the next.
"""

import re
import secrets
import textwrap
from pathlib import Path
from typing import NamedTuple

from fastmapping._io.texts import read_text
from fastmapping.errors import InputError

MAX_CONSENT_CHARACTERS = 50_000
# A spreadsheet does not take a code of these letters for a number or a date.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
EACH = "each"  # Given as the completion code, this asks for a new code for each participant.


class Terms(NamedTuple):
    """A consent text and a completion code."""

    consent: str | None = None  # This is None in a trial run.
    code: str | None = None  # This is None if each participant gets a code of their own.

    @property
    def is_trial(self) -> bool:
        return self.consent is None

    def draw_code(self) -> str:
        """Return the study's completion code, or draw one if it has no common code."""
        return self.code or "".join(secrets.choice(CODE_LETTERS) for _ in range(10))

    def describe(self) -> str:
        consent = "none, so this is a trial run, which is kept apart from the study"
        if self.consent:
            start = textwrap.shorten(self.consent, 60, placeholder=" ...")
            consent = f'"{start}" ({len(self.consent):,} characters)'
        return (
            f"Consent text: {consent}\nCompletion code: {self.code or 'one for each participant'}"
        )


def terms_to_serve(
    remembered: Terms | None, consent: Path | None, code: str | None, may_change: bool
) -> Terms:
    """Combine the remembered terms with the options of this start.

    An option that is None keeps its remembered value. A value that differs from the remembered one
    is refused, unless `may_change` is true.
    """
    if code is not None and not re.fullmatch(r"[\w-]{1,40}", code):
        raise InputError("a completion code is 1 to 40 letters, digits, hyphens and underscores")
    terms = remembered or Terms()
    if consent:
        terms = terms._replace(consent=read_consent(consent))
    if code:
        terms = terms._replace(code=None if code.lower() == EACH else code)
    elif remembered and remembered.is_trial and remembered.code and consent:
        raise InputError(
            f"the trial run's completion code is {remembered.code}: give --completion-code to say "
            f"which the study uses, or `{EACH}` for one for each participant"
        )
    # The first consent text needs no --change. It begins the study, so no real participant has seen
    # other terms.
    if remembered and terms != remembered and terms.is_trial == remembered.is_trial:
        option = "--completion-code" if terms.consent == remembered.consent else "--consent"
        if not may_change:
            raise InputError(
                f"{option} differs from what this study has used so far.\n{remembered.describe()}\n"
                f"Leave out {option} to go on as before, or add --change to change it. "
                "Another study needs another --db."
            )
    return terms


def read_consent(path: Path) -> str:
    """Read a consent text, which is plain text with an empty line between paragraphs."""
    paragraphs = re.split(r"\n\s*\n", read_text(path, megabytes=1).strip())
    text = "\n\n".join(paragraphs)
    if not 0 < len(text) <= MAX_CONSENT_CHARACTERS:
        raise InputError(f"{path} must hold 1 to {MAX_CONSENT_CHARACTERS:,} characters of text")
    return text
