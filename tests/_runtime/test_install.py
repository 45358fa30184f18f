"""Which systems are refused, and whether the files that declare what we need agree."""

import ast
import platform
import re
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import packages_distributions

import numpy as np
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from project import ROOT

from fastmapping._runtime import systems
from fastmapping.errors import InputError
from fastmapping.instructions.participants import fit_mixed_logit

DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


REQUIRED = by_name(
    line
    for lines in (DECLARED["dependencies"], *DECLARED["optional-dependencies"].values())
    for line in lines
)


@pytest.fixture
def refusal(monkeypatch):
    def on(system="Linux", machine="x86_64", release="2.36", python="3.11.7", kind="CPython"):
        answers = {
            "system": system,
            "machine": machine,
            "libc_ver": ("glibc" if release else "", release),
            "mac_ver": (release, ("", "", ""), machine),
            "python_version_tuple": tuple(python.split(".")),
            "python_implementation": kind.removeprefix("free-threaded "),
        }
        with monkeypatch.context() as patch:
            for name, answer in answers.items():
                patch.setattr(platform, name, lambda answer=answer: answer)
            patch.setattr(sysconfig, "get_config_var", lambda _: "free-threaded" in kind)
            return systems.refusal()

    return on


@pytest.mark.parametrize(
    "system", [("Linux", "x86_64", "2.28"), ("Linux", "aarch64"), ("Darwin", "arm64", "14.0")]
)
def test_a_supported_system_is_not_refused(refusal, system):
    assert refusal(*system) == ""


@pytest.mark.parametrize(
    ("system", "named"),
    [
        ({"system": "Windows", "machine": "AMD64"}, "WSL"),
        ({"system": "Darwin", "release": "15.1"}, "this is macOS 15.1 on x86_64"),
        ({"system": "Darwin", "machine": "arm64", "release": "13.6.1"}, "this is macOS 13.6.1"),
        ({"release": "2.17"}, "this is Linux with glibc 2.17"),
        ({"release": ""}, "this is Linux without glibc"),
        ({"machine": "ppc64le"}, "on ppc64le"),
        ({"python": "3.9.18"}, "this is CPython 3.9.18"),
        ({"python": "3.14.0"}, "this is CPython 3.14.0"),
        ({"kind": "PyPy"}, "this is PyPy"),
        ({"kind": "free-threaded CPython", "python": "3.13.1"}, "this is free-threaded"),
    ],
)
def test_any_other_is_refused_in_one_sentence(refusal, system, named):
    sentence = refusal(**system)
    assert named in sentence
    assert sentence.endswith(".") and ". " not in sentence


def test_a_wheel_that_was_installed_on_windows_says_so(command, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(sys, "platform", "win32")
    done = command("published fetch")
    assert done.code == 2 and "install it in WSL" in done.err


def test_pip_and_make_accept_the_same_pythons(refusal):
    for version in (f"3.{minor}.1" for minor in range(8, 18)):
        assert (version in SpecifierSet(DECLARED["requires-python"])) != bool(
            refusal(python=version)
        )


def test_the_oldest_and_the_newest_python_are_the_ones_that_are_tested():
    claimed = ["{}.{}".format(*each) for each in (systems.OLDEST_PYTHON, systems.NEWEST_PYTHON)]
    makefile = (ROOT / "Makefile").read_text()
    assert re.findall(r"^(?:OLD|NEW)EST_PYTHON \?= python(.*)", makefile, re.MULTILINE) == claimed
    jobs = yaml.safe_load((ROOT / ".github/workflows/ci.yaml").read_text())["jobs"]
    runs = jobs["test"]["strategy"]["matrix"]["include"]
    pythons = {run["command"]: run["python"] for run in runs}
    assert [pythons["make test-minimum"], pythons["make test-newest"]] == claimed


def test_make_refuses_before_it_makes_an_environment(tmp_path):
    for name in ("Makefile", "pyproject.toml", "envs", "src"):
        (tmp_path / name).symlink_to(ROOT / name)
    (python := tmp_path / "python").write_text(
        f"#!{sys.executable}\n"
        "import platform, runpy, sys\n"
        "platform.machine = lambda: 'riscv64'\n"
        "runpy.run_path(sys.argv[-1], run_name='__main__')\n"
    )
    python.chmod(0o755)
    command = ["make", "install", f"PYTHON={python}"]
    made = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert made.returncode and made.stderr.splitlines()[0].endswith("on riscv64.")
    assert not (tmp_path / ".venv").exists()


def test_the_minimum_pins_are_the_declared_minimums():
    printed = subprocess.check_output([sys.executable, ROOT / ".ci/minimum-pins"], text=True)
    pins = by_name(printed.splitlines())
    assert {name: str(pin.specifier).replace("==", ">=") for name, pin in pins.items()} == {
        name: str(each.specifier) for name, each in REQUIRED.items()
    }


def test_the_lock_satisfies_every_requirement_on_the_same_machines():
    locked = by_name((ROOT / "envs/requirements.lock").read_text().splitlines())
    for name, requirement in REQUIRED.items():
        if name == "timm":  # its torchvision must match the build of PyTorch, so it is not locked
            continue
        (pin,) = locked[name].specifier
        assert pin.version in requirement.specifier, name
        assert locked[name].marker == requirement.marker, name


def test_every_package_that_the_source_imports_is_declared():
    imported = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    known = {*REQUIRED, "fastmapping", "pydantic-core"}  # pydantic pins its own core
    providers = packages_distributions()
    for name in imported & providers.keys() - sys.stdlib_module_names:
        assert known & {*map(canonicalize_name, providers[name])}, name


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        ("OSError('dlopen: Library not loaded: @rpath/libomp.dylib')", "brew install libomp"),
        ("Exception('Cannot find gpboost library file')", "pip install --force-reinstall"),
        ("ModuleNotFoundError('No module named gpboost')", "pip install gpboost"),
    ],
)
def test_a_gpboost_that_will_not_load_is_named_with_its_remedy(
    tmp_path, monkeypatch, error, remedy
):
    (tmp_path / "gpboost.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "gpboost", raising=False)
    with pytest.raises(InputError, match=f"needs GPBoost, which could not be loaded .*`{remedy}"):
        fit_mixed_logit(np.ones(2), np.ones((2, 1)), np.arange(2))
