import os
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from project import ROOT, Project

from fastmapping._runtime.fingerprint import kernel_fingerprint
from fastmapping.cli import main

# No test reaches the internet; the authors' data is used if it is in the cache already.
os.environ["FASTMAPPING_OFFLINE"] = "1"
if cache := os.environ.get("FASTMAPPING_DATA"):
    os.environ["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
# The networks here are tiny, and PyTorch's threads crawl when another process takes a core.
os.environ["OMP_NUM_THREADS"] = "1"
# Set before Numba is imported, for the reason given in workflow/rules/setup.smk.
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".snakemake/numba" / kernel_fingerprint())

SLOW_FIXTURES = {"built", "browser", "player"}  # a workflow run, Chromium, and Unity's package


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    """Marks what `make test-fast` leaves out: tests with such a fixture or their own `Project`."""
    for test in items:
        if SLOW_FIXTURES & {*test.fixturenames} or "Project" in test.function.__code__.co_names:
            test.add_marker("slow")


@pytest.fixture(scope="session")
def smoke_config():
    from fastmapping.config import read_yaml, resolve

    return resolve(read_yaml(ROOT / "config.yaml"), {"preset": "smoke"}, ROOT / "workflow/presets")


def cached(dataset):
    from fastmapping._io.downloads import Unavailable

    try:
        return dataset.fetch()
    except Unavailable:
        pytest.skip("the authors' data is not in the cache: run `fastmapping published fetch`")


@pytest.fixture(scope="session")
def authors_data():
    from fastmapping.papers.fcm.published import AUTHORS_DATA

    return cached(AUTHORS_DATA) / "data"


@pytest.fixture(scope="session")
def people_data():
    from fastmapping.papers.instructions.people import PEOPLE_DATA

    return cached(PEOPLE_DATA)


@pytest.fixture(scope="session")
def people(people_data):
    from fastmapping.papers.instructions.people import read_people

    return read_people(people_data)


@pytest.fixture
def loopback(tmp_path, monkeypatch):
    """The address at which the files in tmp_path/served can be downloaded."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def jspsych_archive():
    from fastmapping._io.downloads import Unavailable
    from fastmapping.experiment import jspsych

    try:
        return jspsych.fetch()
    except Unavailable:
        pytest.skip("jsPsych is not in the cache: run `fastmapping experiment fetch`")


@pytest.fixture
def study(jspsych_archive, tmp_path):
    from visitors import Server

    server = Server(tmp_path / "study.db")
    yield server
    server.kill()


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The one smoke build, made from empty by `dvc repro`. Tests that change it take `project`."""
    project = Project.fresh(tmp_path_factory.mktemp("built") / "project")
    project.run("dvc repro")
    return project


@pytest.fixture
def project(built, tmp_path):
    yield built.copy(tmp_path / "project")
    shutil.rmtree(tmp_path / "project")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `fastmapping` in this process."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["fastmapping", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=printed.out, err=printed.err)

    return run
