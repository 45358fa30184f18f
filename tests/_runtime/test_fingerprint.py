"""What a hash of code covers."""

import shutil
from pathlib import Path

import pytest

from fastmapping._runtime import fingerprint
from fastmapping._runtime.fingerprint import Fingerprints
from fastmapping._runtime.source import read_statements, run_only
from fastmapping.errors import InputError

JOB = '''"""A module."""
from fastmapping import shared as s
from fastmapping._runtime.progress import Progress
from numpy import sin as curve
LIMIT = 3
LIMIT += 1

def work(count):
    """Works."""
    from fastmapping.shared import late
    progress = Progress("working", count, "steps")
    if count > LIMIT:
        raise ValueError("too many")
    progress.update(count)
    print("done")
    return s.used(curve(count)), late

def other():
    return 1
'''
SHARED = "import os\nos.nice(0)\nlate = 5\nRATE = 2\ndef used(x): return RATE * x\nunused = 7\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def changes(name, file, old, new):
    before = Fingerprints().of(name)
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))
    return Fingerprints().of(name) != before


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("job", "LIMIT = 3", "LIMIT = 4", True),
        ("job", "+= 1", "+= 2", True),
        ("job", "count > LIMIT", "count >= LIMIT", True),
        ("job", "ValueError", "KeyError", True),
        ("job", "import sin", "import cos", True),
        ("shared", "RATE = 2", "RATE = 2.0", True),
        ("shared", "late = 5", "late = 6", True),
        ("shared", "nice(0)", "nice(1)", True),
        ("job", "Works.", "It works.", False),
        ("job", "LIMIT = 3", "LIMIT = (3)  # why", False),
        ("job", '"working"', '"at work"', False),
        ("job", "update(count)", "update(count, loss=0)", False),
        ("job", '"done"', '"finished"', False),
        ("job", "too many", "far too many", False),
        ("job", "return 1", "return 2", False),
        ("shared", "unused = 7", "unused = 8", False),
    ],
)
def test_in_the_package_only_what_a_function_uses_counts(
    folder, monkeypatch, file, old, new, counts
):
    write({"fastmapping/__init__.py": "", "fastmapping/job.py": JOB})
    write({"fastmapping/shared.py": SHARED})
    monkeypatch.setattr(fingerprint, "PACKAGE", folder / "fastmapping")
    assert changes("fastmapping.job:work", f"fastmapping/{file}.py", old, new) == counts


@pytest.mark.parametrize(
    ("name", "file", "counts"),
    [
        ("mine:Learner", "helper.py", True),
        ("mine:Learner", "deeper/inner.py", True),
        ("mine:Learner", "unrelated.py", False),
        ("kit:Learner", "kit/never_imported.py", True),
        ("kit.model:Learner", "kit/data/table.txt", True),
        ("kit.model:Learner", "helper.py", True),
        ("kit:Learner", "kit/__pycache__/model.pyc", False),
    ],
)
def test_a_users_helpers_and_whole_package_count(folder, name, file, counts):
    write(dict.fromkeys(["deeper/inner.py", "unrelated.py", "kit/never_imported.py"], "x = 1"))
    write(dict.fromkeys(["kit/data/table.txt", "kit/__pycache__/model.pyc"], "x = 1"))
    write({"mine.py": "import numpy\nclass Learner:\n  def f(self):\n    from helper import x"})
    write({"helper.py": "import deeper.inner\nx = 1", "kit/model.py": "from helper import *"})
    write({"kit/__init__.py": "from .model import Learner"})
    assert changes(name, file, "x = 1", "x = 2") == counts


def test_the_hash_is_the_same_on_every_python(folder):
    """`make test-newest` runs this on another version, whose syntax trees differ."""
    write(
        {"a.py": "def f(x, /, *y):\n    return f'{x!r:>{y}} é {x:.2f}' 'and', lambda: (*y,), 1e3\n"}
    )
    assert read_statements(Path("a.py"), "a")[0].digest == "95b4ec0f4150f942"


def test_the_hash_does_not_depend_on_where_the_package_lies(folder, monkeypatch):
    name = "fastmapping.encoders.objectives.explorer:train"
    here = Fingerprints().of(name)
    monkeypatch.setattr(
        fingerprint, "PACKAGE", shutil.copytree(fingerprint.PACKAGE, folder / "fastmapping")
    )
    assert Fingerprints().of(name) == here


def test_missing_or_broken_code_is_named(folder):
    write({"broken.py": "\ndef f(:"})
    with pytest.raises(InputError, match=r"broken.py, line 2"):
        Fingerprints().of("broken:f")
    for name in ("absent:f", "fastmapping.config:absent"):
        with pytest.raises(InputError, match=r"absent.* cannot be found"):
            Fingerprints().of(name)


def test_a_declaration_is_read_without_the_modules_other_imports(folder):
    write(
        {"a.py": "import not_installed\nimport math\nx = math.pi\ny = 2 * x\nz = not_installed.z"}
    )
    assert run_only(Path("a.py"), "a", "y") == pytest.approx(6.283, abs=0.001)
