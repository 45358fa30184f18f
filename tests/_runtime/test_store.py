"""The store of trained networks, without the workflow around it."""

import threading
import time

import pytest

from fastmapping._runtime import store as storing
from fastmapping._runtime.steps import Step
from fastmapping._runtime.store import Store

STEP = Step("train", {"seed": 1}, "code", stored_as="a network")


class Trainer:
    calls = 0

    def __call__(self, files):
        self.calls += 1
        time.sleep(0.1)
        files["weights"].write_text("trained")


def test_runs_at_the_same_time_train_a_network_once(tmp_path):
    train, files = Trainer(), [tmp_path / f"{run}.safetensors" for run in "abc"]
    threads = [
        threading.Thread(
            target=Store(tmp_path / "s").provide, args=(STEP, {"weights": file}, train)
        )
        for file in files
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (train.calls, [file.read_text() for file in files]) == (1, ["trained"] * 3)


def test_a_runs_copy_is_its_own_and_a_damaged_entry_is_made_again(tmp_path):
    train, store, copy = Trainer(), Store(tmp_path / "s"), tmp_path / "a.safetensors"
    store.provide(STEP, {"weights": copy}, train)
    copy.write_text("edited")
    store.provide(STEP, {"weights": copy}, train)
    assert (train.calls, copy.read_text()) == (1, "trained")
    (store.folder / STEP.key / "weights.safetensors").write_text("damaged")
    assert store.entry_file(STEP.key) is None
    store.provide(STEP, {"weights": copy}, train)
    assert (train.calls, copy.read_text()) == (2, "trained")


def test_a_large_file_takes_its_room_once(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "LINKED_FROM_BYTES", 1)
    Store(tmp_path / "s").provide(STEP, {"weights": tmp_path / "a.npy"}, Trainer())
    assert (tmp_path / "a.npy").samefile(tmp_path / "s" / STEP.key / "weights.npy")


def test_training_that_fails_keeps_its_checkpoint_until_it_has_finished(tmp_path):
    def fail(files):
        (files["weights"].parent / ".checkpoints").mkdir()
        raise KeyboardInterrupt

    store, files = Store(tmp_path / "s"), {"weights": tmp_path / "a.safetensors"}
    with pytest.raises(KeyboardInterrupt):
        store.provide(STEP, files, fail)
    assert [entry.title for entry in store.entries()] == ["unfinished"]
    assert (store.folder / STEP.key / ".checkpoints").exists()
    store.provide(STEP, files, Trainer())
    assert [entry.title for entry in store.entries()] == ["a network"]
    assert not (store.folder / STEP.key / ".checkpoints").exists()


def test_pruning_refuses_a_folder_that_is_no_store_and_waits_for_runs(tmp_path, command):
    from fastmapping._runtime.locks import claim_folder

    assert "not a store" in command(f"networks prune --yes --store {tmp_path}").err
    store = Store(tmp_path / "s")
    store.provide(STEP, {"weights": tmp_path / "a.safetensors"}, Trainer())
    store.note_user(tmp_path / "run")
    with claim_folder(tmp_path / "run"):
        assert "another run" in command(f"networks prune --yes --store {store.folder}").err
    assert store.entry_file(STEP.key)
    assert command(f"networks prune --yes --store {store.folder}").code == 0
    assert not store.entry_file(STEP.key)
