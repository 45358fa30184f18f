"""Shows a run as one line of progress. The detail goes to Snakemake's log and the jobs' logs."""

import logging
import re
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

from snakemake.logging import LogEvent
from tqdm import tqdm

SECONDS_BETWEEN_LINES = {True: 0.5, False: 30}  # on a terminal, and in a file
PLANNING = (LogEvent.RUN_INFO, LogEvent.RESOURCES_INFO, LogEvent.WORKFLOW_STARTED)
PERCENTAGE = re.compile(r": (\d+)% \(")  # in a line of a job's own progress
LOG_TAIL = 20_000


class Shown(NamedTuple):
    """What the display knows of a job."""

    title: str
    seconds: float  # how long it is expected to take
    log: Path | None


class Display(logging.Filter):
    """A filter for the handler by which Snakemake writes to the terminal."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs: dict[int, Shown] = {}
        self.running: set[int] = set()
        self.finished: set[int] = set()
        self.began, self.is_terminal = time.monotonic(), sys.stderr.isatty()
        self.was_interrupted = False
        self.ended, self.lock = threading.Event(), threading.RLock()

    def start(self, jobs: dict[int, Shown]) -> None:
        """Begin to show the progress of those jobs, which are given by their ids."""
        self.jobs, self.began = jobs, time.monotonic()
        threading.Thread(target=self._tick, daemon=True).start()

    def end(self, message: str) -> None:
        self.ended.set()
        self.say(message)

    def say(self, message: str) -> None:
        with self.lock:
            print("\r\x1b[K" * self.is_terminal + message, file=sys.stderr, flush=True)

    def filter(self, record: logging.LogRecord) -> bool:
        event, fields = getattr(record, "event", None), vars(record)
        if not self.jobs:
            return event not in PLANNING
        with self.lock:
            if event == LogEvent.JOB_INFO:
                self.running.add(fields["jobid"])
            elif event == LogEvent.JOB_FINISHED:
                self._finish(fields["job_id"])
            elif event == LogEvent.JOB_ERROR:
                self._fail(fields["jobid"], fields.get("rule_msg"))
        # Snakemake would repeat a failed job's whole command, twice.
        is_told = event == LogEvent.JOB_ERROR or "CalledProcessError" in str(record.msg)
        is_shown = record.levelno > logging.INFO and not (is_told or self.was_interrupted)
        if is_shown and self.is_terminal:
            print("\r\x1b[K", end="", file=sys.stderr)
        return is_shown

    def line(self) -> str:
        with self.lock:
            running = [self.jobs[each] for each in sorted(self.running & self.jobs.keys())]
            done = sum(job.seconds for each, job in self.jobs.items() if each in self.finished)
        done += sum(job.seconds * _share_done(job) for job in running)
        share, elapsed = done / sum(job.seconds for job in self.jobs.values()), self.elapsed
        left = f"about {tqdm.format_interval(elapsed / share - elapsed)}" if share else "?"
        return (
            f"{share:4.0%}  {len(self.finished)} of {len(self.jobs)} jobs  {left} left  "
            + ", ".join(job.title for job in running)
        )

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def _tick(self) -> None:
        while not self.ended.wait(SECONDS_BETWEEN_LINES[self.is_terminal]):
            line = self.line()[: shutil.get_terminal_size((120, 0)).columns - 1]
            with self.lock:
                if not self.ended.is_set():
                    start, end = ("\r\x1b[K", "") if self.is_terminal else ("", "\n")
                    print(start + line, end=end, file=sys.stderr, flush=True)

    def _finish(self, number: int) -> None:
        self.running.discard(number)
        if job := self.jobs.get(number):
            self.finished.add(number)
            for warning in re.findall("^warning: .*", _tail(job.log), re.MULTILINE):
                self.say(warning)

    def _fail(self, number: int, message: str | None) -> None:
        """Its cause is our own message or else the last line, as of a traceback."""
        if (job := self.jobs.get(number)) and number in self.running:
            self.running.remove(number)
            log = _tail(job.log).strip()
            ours = re.search("^error: (.*)", log, re.MULTILINE | re.DOTALL)
            cause = ours[1] if ours else message or log.rpartition("\n")[2] or "it gave no message"
            self.was_interrupted |= cause == "KeyboardInterrupt"
            if not self.was_interrupted:
                self.say(f"error: {job.title} failed: {cause}\n  Its log is {job.log}")


def _share_done(job: Shown) -> float:
    return int([0, *PERCENTAGE.findall(_tail(job.log))][-1]) / 100


def _tail(log: Path | None) -> str:
    if not (log and log.is_file()):
        return ""
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - LOG_TAIL, 0))
        return file.read().decode(errors="replace")
