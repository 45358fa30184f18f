"""Defines the study's HTTP routes. docs/experiment.md lists them with their limits.

Each handler is a coroutine that never awaits anything. So no other request can come between its
reading and its writing of the database.
"""

import hashlib
import json
import mimetypes
import sqlite3
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import limits
import numpy as np
from fastapi import FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from fastmapping._io.shades import ink_on
from fastmapping.errors import InputError
from fastmapping.experiment import wording
from fastmapping.experiment.course import Course
from fastmapping.experiment.pages import Answer, Enrolment, Page
from fastmapping.experiment.plan import draw_plan
from fastmapping.experiment.store import AlreadyStarted, Participant, Store
from fastmapping.instructions.designs.design import Design

STATIC = Path(__file__).with_name("static")
MAX_BODY_BYTES = 16_384
MAX_STEPS = 400  # No design needs as many pages, unless the practice or the quiz is repeated.
MAX_PARTICIPANTS = 20_000
# Each participant has a rate limit of their own, so that no stranger can use it up.
RATES = {"participant": "300/minute", "enrolment": "300/minute", "anyone": "10000/minute"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; font-src data:; img-src data:; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# The browser draws its secret before its first request. So even the request that enrols it can
# safely be repeated.
Secret = Annotated[str, Header(alias="X-Participant-Secret", pattern="^[0-9a-f]{32,128}$")]


@dataclass(frozen=True)
class Study:
    """What the server works with: the database, jsPsych's files and a generator for plans."""

    store: Store
    jspsych: dict[str, bytes]
    rng: np.random.Generator = field(default_factory=np.random.default_rng)


class Place(BaseModel):
    """The reply of every API route. It says which page the participant is on."""

    step: int | None  # This is None before consent.
    page: Page
    consent_hash: str | None = None  # This is set before consent, and the enrolment sends it back.


def make_app(study: Study) -> FastAPI:
    """Build the web application that serves a study."""
    # FastAPI's documentation pages are off, because they load scripts from other hosts.
    app = FastAPI(openapi_url=None)
    store, allow, design = study.store, _limiter(), study.store.design()
    files = study.jspsych | {path.name: path.read_bytes() for path in STATIC.iterdir()}
    files["palette.js"] = _palette(design)

    def recognise(secret: str) -> Participant | None:
        participant = store.find(secret)
        allow(*(("participant", str(participant.id)) if participant else ("anyone",)))
        return participant

    def place_of(participant: Participant) -> Place:
        course = Course(participant.plan, participant.code, store.answers(participant))
        return Place(step=course.step, page=course.page)

    def before_consent() -> Place:
        text = store.terms().consent or wording.NO_CONSENT_TEXT
        page = Page("Consent", tuple(text.split("\n\n")), buttons=(wording.DECLINE, wording.AGREE))
        return Place(step=None, page=page, consent_hash=hashlib.sha256(text.encode()).hexdigest())

    @app.get("/api/page")
    async def current_page(secret: Secret) -> Place:
        participant = recognise(secret)
        return place_of(participant) if participant else before_consent()

    @app.put("/api/participant")
    async def enrol(secret: Secret, who: Enrolment) -> Place:
        if participant := recognise(secret):
            return place_of(participant)
        allow("enrolment")
        if who.consent_hash not in (None, before_consent().consent_hash):
            raise HTTPException(412, "The consent text has changed.")
        if len(store) >= MAX_PARTICIPANTS:
            raise HTTPException(403, "This study is full.")
        return place_of(store.enrol(secret, who, draw_plan(who.experiment, study.rng, design)))

    @app.put("/api/answers/{step}")
    async def give(secret: Secret, step: int, answer: Answer) -> Place:
        if not (participant := recognise(secret)):
            problem = "This browser has not started the study, or its answers were deleted."
            raise HTTPException(403, f"{problem} Please reload.")
        answers = store.answers(participant)
        course = Course(participant.plan, participant.code, answers)
        if step == course.step:
            if step >= MAX_STEPS:
                raise HTTPException(403, "That was too many attempts, so the study ends here.")
            store.add(participant, step, answer, course.give(answer))
        elif not (0 <= step < course.step and answers[step] == answer):
            raise HTTPException(412, "That is not the current page.")
        return Place(step=course.step, page=course.page)

    @app.get("/")
    @app.get("/{name}")
    async def static_file(name: str = "index.html") -> Response:
        allow("anyone")
        if name not in files:
            raise HTTPException(404)
        return Response(files[name], media_type=mimetypes.guess_type(name)[0])

    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.middleware("http")(_add_headers)
    for kind in (InputError, RequestValidationError, sqlite3.Error):
        app.add_exception_handler(kind, _explain)
    return app


def _palette(design: Design) -> bytes:
    """Return the script that gives each colour its shade, and its shape with that shape's ink."""
    looks = [
        [name, {"shade": shade, "ink": ink_on(shade), "shape": number}]
        for number, (name, shade) in enumerate(design.shades.items(), 1)
    ]
    return f"export const PALETTE = new Map({json.dumps(looks)});".encode()


def _limiter() -> Callable[..., None]:
    limiter = limits.strategies.FixedWindowRateLimiter(limits.storage.MemoryStorage())

    def allow(kind: str, *who: str) -> None:
        if not limiter.hit(limits.parse(RATES[kind]), kind, *who):
            raise HTTPException(429, "Too many requests.", {"Retry-After": "5"})

    return allow


async def _add_headers(
    request: Request, respond: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await respond(request)
    response.headers.update(HEADERS)
    return response


async def _explain(_request: Request, error: Exception) -> Response:
    # The disk may be full, for example. The browser will keep trying.
    if isinstance(error, sqlite3.Error):
        print(f"error: the study database failed: {error}", file=sys.stderr)
        return JSONResponse({"detail": "The study cannot save just now."}, 503)
    # FastAPI's own reply would repeat the input, so we write a shorter one.
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        return JSONResponse({"detail": f"{problem['loc'][-1]!a}: {problem['msg']}"}, 422)
    return JSONResponse({"detail": str(error)}, 409 if isinstance(error, AlreadyStarted) else 422)
