"""Simulated participants. Like a person, each knows only what the pages show."""

import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import requests

from fastmapping.experiment import wording
from fastmapping.experiment.course import Course
from fastmapping.experiment.export import Export
from fastmapping.experiment.pages import Answer, Enrolment
from fastmapping.experiment.plan import draw_plan
from fastmapping.experiment.store import open_store
from fastmapping.experiment.terms import Terms
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.learners.protocol import ask, load_learner
from fastmapping.instructions.stimuli import Item

RIGHT = {q.text: right for quiz in wording.QUIZ.values() for q, right in quiz.items()}


@dataclass
class Visitor:
    """Answers study items and catch trials rightly, but for those that it is told to miss."""

    seed: int = 0
    missed_catches: int = 0
    failed_part: int | None = None  # whose study phase it never passes
    aid: str = "No"
    comment: str = ""
    entered: list = field(default_factory=list)  # (phase, words, circles), as it saw them

    def __post_init__(self):
        self.rng, self.seen, self.catches = np.random.default_rng(self.seed), {}, 0

    def answer(self, page):
        self.seen |= {tuple(r["instruction"]): r["circles"] for r in page["shown"] if r["circles"]}
        fields = {"aid": self.aid, "comments": self.comment}
        return {
            "button": page["buttons"][-1],
            "circles": [self.circles(page, tuple(row["instruction"])) for row in page["asked"]],
            "fields": {
                q["name"]: RIGHT.get(q["text"], fields.get(q["name"])) for q in page["questions"]
            },
        }

    def circles(self, page, words):
        if not words:
            return list(self.seen[words])
        if words not in [tuple(row["instruction"]) for row in page["shown"]]:
            phase, given = "test", self.guess(page, words)
        elif page["title"].endswith("study"):
            fails = page["title"].startswith(f"Part {self.failed_part} ")
            phase, given = "study", list(self.seen[words]) * (1 + fails)
        else:
            self.catches += 1
            phase, given = (
                "catch",
                list(self.seen[words]) * (1 + (self.catches <= self.missed_catches)),
            )
        self.entered.append((phase, " ".join(words), " ".join(given)))
        return given

    def guess(self, page, words):
        return self.rng.choice(page["pool"], self.rng.integers(1, 3)).tolist()


class Inducer(Visitor):
    """`rules` sees only the screen, and so checks renaming and scoring from outside."""

    def guess(self, page, words):
        study = tuple(Item(row["instruction"], row["circles"]) for row in page["shown"])
        return list(ask(load_learner("rules"), study, (words,), page["pool"], self.rng)[0])


class Biased(Visitor):
    """Gives each word one colour, a new word an unused one if it can, and keeps their order."""

    def answer(self, page):
        self.meant = {" ".join(row["instruction"]): row["circles"] for row in page["shown"]}
        return super().answer(page)

    def guess(self, page, words):
        for word in words:
            used = {colour for circles in self.meant.values() for colour in circles}
            self.meant.setdefault(word, [min(page["pool"], key=used.__contains__)])
        return [colour for word in words for colour in self.meant[word]]


def walk(experiment, visitor, seed=0):
    """Through the whole course with no server. Returns the plan, the pages and the entries."""
    course = Course(draw_plan(experiment, np.random.default_rng(seed)), "CODE")
    pages, entries = [course.page], []
    while course.page.buttons:
        entries += course.give(Answer(**visitor.answer(asdict(course.page))))
        pages.append(course.page)
    return course.plan, pages, entries


def take_part(store, experiment, name, visitor, pages=None, simulated=True):
    """Straight into a store, to the end or up to so many pages. It resumes as a browser does."""
    secret = f"{name} {experiment}"
    who = Enrolment(experiment=experiment, participant=name, simulated=simulated)
    participant = store.find(secret) or store.enrol(
        secret, who, draw_plan(experiment, visitor.rng, store.design())
    )
    course = Course(participant.plan, participant.code, store.answers(participant))
    while course.page.buttons and course.step != pages:
        step, answer = course.step, Answer(**visitor.answer(asdict(course.page)))
        store.add(participant, step, answer, course.give(answer))


@contextmanager
def new_study(db, consent="Consent", code=None, design=PAPER):
    """A store that does not wait for the disk. With no consent text it holds a trial run."""
    with open_store(db, "create") as store:
        store.db.execute("PRAGMA synchronous = OFF")
        store.set_design(design)
        store.set_terms(Terms(consent, code))
        yield store


def read_as_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def exported(db):
    with open_store(db) as store, TemporaryDirectory() as folder:
        Export(store, store.terms().is_trial).write(out := Path(folder, "out.csv"), None, db)
        return read_as_text(out)


class Server:
    """`fastmapping experiment serve`, in a process of its own."""

    def __init__(self, db, *options):
        self.db, self.options, self.port = db, options, 0
        self.log = db.with_suffix(".log")
        self.start()

    def start(self):
        command = [sys.executable, "-m", "fastmapping", "experiment", "serve", *self.options]
        command += ["--db", self.db, "--port", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        while not (found := re.search(r"(http://127.0.0.1:(\d+))/", self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.05)
        self.url, self.port = found[1], int(found[2])

    def restart(self, *options):
        self.kill()
        self.options = options
        self.start()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Client:
    """Speaks to the routes as the page's script does."""

    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers["X-Participant-Secret"] = self.secret = secrets.token_hex(24)

    def page(self):
        return self.session.get(f"{self.url}/api/page", timeout=60)

    def put(self, path, content=None, **more):
        return self.session.put(f"{self.url}/api/{path}", json=content, timeout=60, **more)

    def enrol(self, experiment, name, **more):
        who = {"experiment": experiment, "participant": name, "simulated": True}
        return self.put("participant", who | more)
