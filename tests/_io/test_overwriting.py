"""What a command may overwrite, and how a file is replaced."""

import os
import stat
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastmapping._io import files
from fastmapping._io.outputs import Outputs
from fastmapping._io.texts import as_typed, not_a_formula
from fastmapping.errors import InputError

EVALUATE = "concepts evaluate x.npy y.npy --trials 2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.eye(2).repeat(10, axis=0).repeat(2, axis=1))
    np.save("y.npy", np.arange(20) < 10)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--out o.csv", "--figure o.svg"])
def test_a_command_replaces_its_own_output_until_someone_edits_it(command, option):
    path = Path(option.split()[1])
    assert command(f"{EVALUATE} {option}").code == 0
    first = path.read_text()
    assert command(f"{EVALUATE} {option} --shots 2").code == 0
    assert path.read_text() != first
    path.write_text(edited := path.read_text() + "my note\n")
    result = command(f"{EVALUATE} {option}")
    assert (result.code, result.out, path.read_text()) == (2, "", edited)
    assert "unedited output" in result.err


def test_a_copy_and_another_commands_output_are_kept(command):
    command(f"{EVALUATE} --out o.csv")
    Path("copy.csv").write_text(scores := Path("o.csv").read_text())
    command("concepts learn x.npy --labels y.npy --background x.npy --out c.json")
    assert command(f"{EVALUATE} --shots 2 --out copy.csv").code == 2
    assert command("concepts detect c.json x.npy --out o.csv").code == 2
    assert Path("o.csv").read_text() == Path("copy.csv").read_text() == scores


def test_a_file_that_is_edited_during_the_work_is_kept():
    outputs = Outputs("test", [path := Path("o.csv")])
    path.write_text("mine")
    with pytest.raises(InputError, match="unedited"), outputs.writing(path):
        files.write_text(path, "ours")
    assert path.read_text() == "mine"


@pytest.mark.parametrize("option", ["--out x.npy/o.csv", "--figure x.npy/deep/o.png"])
def test_an_unusable_output_is_refused_before_any_work(command, option):
    result = command(f"concepts evaluate absent.npy y.npy {option}")
    assert "x.npy is not a folder" in result.err


def test_a_csv_is_not_written_under_the_name_of_a_spreadsheet(command):
    assert "written as CSV" in command(f"{EVALUATE} --out o.xlsx").err
    assert not Path("o.xlsx").exists()


def test_a_link_is_written_through(command):
    Path("kept").mkdir()
    Path("o.csv").symlink_to("kept/real.csv")
    Path("c.json").symlink_to("kept/real.json")
    for shots in (1, 2):
        assert command(f"{EVALUATE} --shots {shots} --out o.csv").code == 0
        command(f"concepts learn x.npy --name n{shots} --shots 3 --background x.npy --out c.json")
    assert Path("o.csv").is_symlink() and Path("c.json").is_symlink()
    assert Path("kept/real.csv").read_text().splitlines()[1].startswith("column_1,2,")
    assert '["n1","n2"]' in Path("kept/real.json").read_text()


def test_a_pipe_is_written_through(command):
    os.mkfifo(pipe := Path("pipe"))
    got = []
    reader = threading.Thread(target=lambda: got.append(pipe.read_text()), daemon=True)
    reader.start()
    assert command(f"{EVALUATE} --out pipe").code == 0
    reader.join(10)
    assert pipe.is_fifo()
    assert got[0].startswith("concept,shots")


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode_and_its_scratch_file_is_private(mode):
    (path := Path("a.csv")).touch()
    path.chmod(mode)
    with files.atomic(path) as scratch:
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600
        scratch.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_two_writers_leave_each_other_alone():
    with files.atomic(path := Path("out/a.txt")) as slow:
        slow.write_text("slow")
        files.write_text(path, "quick")
        assert path.read_text() == "quick"
    assert path.read_text() == "slow"
    assert os.listdir("out") == ["a.txt"]  # noqa: PTH208


def test_many_writers_at_once_leave_one_whole_file():
    path, errors = Path("out/a.txt"), []

    def write(letter):
        try:
            for _ in range(30):
                files.write_text(path, letter * 10_000)
                assert len(set(text := path.read_text())) == 1 and len(text) == 10_000
        except Exception as error:
            errors.append(error)

    writers = [threading.Thread(target=write, args=[letter]) for letter in "abcd"]
    for act in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            act(writer)
    assert not errors
    assert list(path.parent.iterdir()) == [path]


def test_the_content_reaches_the_disk_before_it_takes_the_name(monkeypatch):
    (path := Path("a.txt")).write_text("old")
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((os.pread(fd, 9, 0), path.read_text()))
    )
    files.write_text(path, "new")
    assert synced == [(b"new", "old")]


@settings(derandomize=True)
@given(st.text("'=+-@ 1a", max_size=5))
def test_any_cell_reads_back_and_none_is_a_formula(cell):
    written = not_a_formula(cell)
    assert as_typed(written) == cell
    assert not written.lstrip().startswith(("=", "+", "-", "@")) or int(written) < 0
