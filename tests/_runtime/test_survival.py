"""Kills, full disks, second runs, and frame sets that do not fit in memory."""

import multiprocessing
import os
import resource
import signal
import time
import tracemalloc

import numpy as np
import psutil
import pytest
from processes import assert_all_end, wait_until
from project import Project
from trainers import TRAINERS, interrupt, outputs, train

from fastmapping._io.writers import write_array
from fastmapping._runtime import checkpoint
from fastmapping._runtime.steps import Step
from fastmapping._runtime.store import Store
from fastmapping.encoders import encode
from fastmapping.encoders.settings import FitSettings
from fastmapping.instructions.rnn import runs

FORK = multiprocessing.get_context("fork")  # so that a kill finds training, not imports


def train_rnn(folder):
    """Its table is too coarse to tell weights apart, so this returns the last checkpoint."""
    runs.train_narrow("lstm", 6, 30, [0, 1], folder / "accuracy.csv")
    return [path.read_bytes() for path in folder.glob(".checkpoints/*/[!.]*.safetensors")]


@pytest.mark.parametrize("name", [*TRAINERS, "rnn"])
@pytest.mark.slow
def test_a_trainer_that_is_killed_at_random_ends_as_an_unbroken_one(name, tmp_path, monkeypatch):
    train, rng = TRAINERS.get(name, train_rnn), np.random.default_rng(0)
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    unbroken, folder = train(tmp_path / "unbroken"), tmp_path / "broken"
    began = time.monotonic()
    assert train(tmp_path / "timed") == unbroken != []
    eighth = (time.monotonic() - began) / 8

    def saved():
        return [p.stat().st_mtime_ns for p in folder.glob(".checkpoints/*/[!.]*.safetensors")]

    kills, job = 0, None
    while job is None or job.exitcode:
        before, job = saved(), FORK.Process(target=train, args=[folder])
        job.start()
        wait_until(lambda: saved() != before or not job.is_alive())  # noqa: B023
        job.join(rng.uniform(0, eighth))
        job.kill()
        job.join()
        assert job.exitcode in (0, -signal.SIGKILL)
        kills += bool(job.exitcode)
    assert kills
    assert train(folder) == unbroken


@pytest.mark.slow
def test_a_full_disk_names_the_file_and_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    train, folder = TRAINERS["classifier"], tmp_path / "full"
    interrupt(lambda: train(folder), monkeypatch)
    (kept,) = folder.glob(".checkpoints/*/*.safetensors")
    before, limits = kept.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(OSError, match=kept.name):
            train(folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert kept.read_bytes() == before
    assert not list(folder.glob("**/*.partial*"))
    assert train(folder) == train(tmp_path / "unbroken")


def test_what_a_killed_writer_left_is_removed_by_the_next(tmp_path):
    for name in (".a[1].npy.0.partial.npy", ".b.npy.0.partial.npy"):
        (tmp_path / name).touch()
    write_array(tmp_path / "a[1].npy", np.zeros(1))
    assert {path.name for path in tmp_path.iterdir()} == {"a[1].npy", ".b.npy.0.partial.npy"}


def test_the_store_keeps_only_the_checkpoints_of_unfinished_training(tmp_path, monkeypatch):
    store = Store(tmp_path / "store")
    finished, unfinished = (Step("train", {"name": name}, code="") for name in "ab")

    def provide(step):
        files = {"net": tmp_path / "net.safetensors"}
        store.provide(step, files, lambda places: TRAINERS["classifier"](places["net"].parent))

    provide(finished)
    interrupt(lambda: provide(unfinished), monkeypatch)
    left = store.folder.glob("*/.checkpoints/*/*.safetensors")
    assert [path.parents[2].name for path in left] == [unfinished.key]


@pytest.mark.slow
def test_frames_are_never_all_in_memory(tmp_path):
    frames, (weights, *_) = tmp_path / "frames.npy", outputs(tmp_path)
    settings = FitSettings(epochs=1, learning_rate=1e-3, anneal=False)

    def peak(count):
        np.lib.format.open_memmap(frames, "w+", np.uint8, (count, 84, 84, 3))
        tracemalloc.start()
        train(tmp_path, "autoencoder", {"autoencoder": settings}, frames=frames)
        encode.encode_frames(weights, frames, tmp_path / "codes.npy")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(16)  # compiles and imports
    assert peak(1500) - peak(250) < 0.2 * 1250 * 84 * 84 * 3


def test_a_killed_run_takes_its_jobs_along_and_the_same_command_goes_on(tmp_path):
    project = Project.fresh(tmp_path / "project")
    project.edit("src/fastmapping/_runtime/checkpoint.py", "SAVES = 60.0", "SAVES = 0.5")
    project.edit("workflow/presets/smoke.yaml", " rewarded: 1024", " rewarded: 15_000")
    line = "fastmapping run --cores 1 -- results/smoke/models/rewarded-0.safetensors"
    with project.start(line) as run:
        wait_until(
            lambda: any(project.folder.glob("results/store/*/.checkpoints/*/[!.]*.safetensors"))
        )
        jobs = psutil.Process(run.pid).children(recursive=True)
        for job in jobs:  # or they might finish before the second run has started
            job.suspend()
        try:
            second = project.run(line, fails=True)
        finally:
            for job in jobs:
                job.resume()
            os.kill(run.pid, signal.SIGKILL)
    assert "another run is writing to results/smoke" in second
    assert "Traceback" not in second
    assert_all_end([job.pid for job in jobs])
    assert not (project.results / "models/rewarded-0.safetensors").exists()
    project.run(line)
    assert "Going on from" in project.read("results/smoke/logs/train_agent/rewarded-0.log")
    assert not list(project.folder.glob("results/store/*/.checkpoints"))
