"""The line of progress."""

import logging

from snakemake.logging import LogEvent

from fastmapping._runtime.progress import Progress
from fastmapping.workflow.display import Display, Shown


def tell(display, event, level=logging.INFO, **fields):
    return display.filter(logging.makeLogRecord({"event": event, "levelno": level, **fields}))


def test_the_time_left_follows_finished_jobs_and_a_running_jobs_own_progress(tmp_path, capsys):
    progress = Progress("training", 8, "steps")
    progress.shown = -1e9
    progress.update(2, loss=0.5)
    (tmp_path / "long.log").write_text(capsys.readouterr().err)
    (tmp_path / "short.log").write_text("noise\nwarning: look at this\n")
    display = Display()
    display.jobs = {1: Shown("short", 20, tmp_path / "short.log")}
    display.jobs[2] = Shown("long", 80, tmp_path / "long.log")
    assert not any(tell(display, LogEvent.JOB_INFO, jobid=number) for number in (1, 2))
    assert not tell(display, LogEvent.JOB_FINISHED, job_id=1)
    display.began -= 400
    assert display.line() == " 40%  1 of 2 jobs  about 10:00 left  long"
    assert capsys.readouterr().err == "warning: look at this\n"
    assert tell(display, None, logging.WARNING, msg="Snakemake's own warning")


def test_an_interrupted_job_is_not_told_as_a_failure(tmp_path, capsys):
    (tmp_path / "log").write_text("Traceback\nKeyboardInterrupt\n")
    display = Display()
    display.jobs = {1: Shown("training", 20, tmp_path / "log")}
    tell(display, LogEvent.JOB_INFO, jobid=1)
    assert not tell(display, LogEvent.JOB_ERROR, logging.ERROR, jobid=1)
    assert not tell(display, None, logging.ERROR, msg="At least one job did not complete")
    assert capsys.readouterr().err == ""
