"""Jobs that the server forks behave as processes of their own would."""

import json
import os
import signal
import subprocess
import sys

import pytest
from processes import assert_all_end, wait_until

from fastmapping._runtime.hand_over import ADDRESS
from fastmapping.workflow.job_server import start_job_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the server")
JOBS = """
import os, time, pathlib
def tell(): print(os.getppid(), os.environ["MARK"])
def crash(): 1 / 0
def wait():
    pathlib.Path("pid.tmp").write_text(str(os.getpid()))
    os.rename("pid.tmp", "pid")
    time.sleep(100)
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(ADDRESS, "")
    (tmp_path / "my_jobs.py").write_text(JOBS)
    with start_job_server() as process:
        yield process


def start(function, **variables):
    command = [sys.executable, "-m", "fastmapping", "step", f"my_jobs:{function}", json.dumps({})]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=os.environ | {"MARK": "mine"} | variables, **pipes)


def test_a_job_has_its_commands_environment_output_and_status(server):
    assert start("tell").communicate()[0].split() == [str(server.pid), "mine"]
    assert start("tell", OMP_NUM_THREADS="2").communicate()[0].split()[0] == str(os.getpid())
    failing = start("crash")
    assert "ZeroDivisionError" in failing.communicate()[0]
    assert failing.returncode == 1


def test_a_job_and_its_command_end_together(server, tmp_path):
    for kills_the_job in (True, False):
        command = start("wait")
        wait_until((tmp_path / "pid").exists)
        job = int((tmp_path / "pid").read_text())
        (tmp_path / "pid").unlink()
        os.kill(job if kills_the_job else command.pid, signal.SIGKILL)
        assert ("was killed" in command.communicate()[0]) == kills_the_job
        assert command.returncode
        assert_all_end([job])


def test_without_the_server_a_job_runs_by_itself(server):
    server.stdin.close()
    assert server.wait() == 0
    assert start("tell").communicate()[0].split() == [str(os.getpid()), "mine"]
