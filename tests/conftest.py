import os
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from project import ROOT, Project, configured

from fastmapping._runtime.fingerprint import Fingerprints
from fastmapping.cli import main

# No test reaches the internet; the authors' data is used if it is in the cache already.
os.environ["FASTMAPPING_OFFLINE"] = "1"
if cache := os.environ.get("FASTMAPPING_DATA"):
    os.environ["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
# The networks here are tiny, and PyTorch's threads crawl when another process takes a core.
os.environ["OMP_NUM_THREADS"] = "1"
# Set before Numba is imported, for the reason given in fastmapping/workflow/driver.py.
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".snakemake/numba" / Fingerprints().of_kernels())

EXTERNAL_FIXTURES = {"built", "browser", "player"}  # a workflow run, Chromium, Unity's package


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    """Marks the tests with such a fixture, or with a `Project` of their own."""
    for test in items:
        if EXTERNAL_FIXTURES & {*test.fixturenames} or "Project" in test.function.__code__.co_names:
            test.add_marker("external")


@pytest.fixture(scope="session")
def smoke_config():
    return configured("smoke")


def cached(dataset):
    from fastmapping._io.downloads import Unavailable

    try:
        return dataset.fetch()
    except Unavailable:
        pytest.skip("the authors' data is not in the cache: run `fastmapping published fetch`")


@pytest.fixture(scope="session")
def authors_data():
    from fastmapping.papers.fcm.dataset import AUTHORS_DATA

    return cached(AUTHORS_DATA) / "data"


@pytest.fixture(scope="session")
def people_data():
    from fastmapping.papers.instructions.dataset import PEOPLE_DATA

    return cached(PEOPLE_DATA)


@pytest.fixture(scope="session")
def people(people_data):
    from fastmapping.papers.instructions.people import read_people

    return read_people(people_data)


def cached_model(name):
    from fastmapping._io.hub import model_folder
    from fastmapping.errors import InputError

    try:
        return model_folder(name, "hf")
    except InputError:
        pytest.skip(f"{name} is not in the cache: run .ci/fetch-models")


@pytest.fixture(scope="session")
def dinov2():
    return cached_model("facebook/dinov2-small")


@pytest.fixture(scope="session")
def minilm():
    return cached_model("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def smollm():
    return cached_model("HuggingFaceTB/SmolLM2-135M-Instruct")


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
def built(tmp_path_factory, worker_id):
    """The one smoke build, made from empty by `dvc repro`. Tests that change it take `project`."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent  # between the processes of xdist
    folder, printed = shared / "built/project", shared / "built/printed.txt"
    with FileLock(shared / "built.lock"):
        if not folder.exists():
            printed.write_text(Project.fresh(folder).run("dvc repro"))
    assert printed.exists(), "the smoke build has failed in an earlier test"
    return Project(folder)


@pytest.fixture
def project(built, tmp_path):
    yield built.copy(tmp_path / "project")
    shutil.rmtree(tmp_path / "project")


@pytest.fixture(scope="session")
def recorded(built):
    """A project whose one recorded run is the smoke build, in the place of `extended`."""
    folder = built.folder.with_name("recorded")
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            record = folder / "results/expected/extended"
            built.run(f"fastmapping record results/smoke --networks --expected {record}")
    return folder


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
