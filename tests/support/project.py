"""A scratch copy of the project, in which tests run Snakemake and DVC as a user would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COPIED = (
    "src",
    "workflow",
    "profiles",
    "envs",
    "Snakefile",
    "config.yaml",
    "dvc.yaml",
    ".dvcignore",
    ".gitignore",
)
COPIED += (".dvc/config", ".dvc/.gitignore")


def configured(preset="laptop", **overrides):
    from fastmapping._runtime.settings import read_yaml
    from fastmapping.config import resolve

    overrides["preset"] = preset
    return resolve(read_yaml(ROOT / "config.yaml"), overrides, ROOT / "workflow/presets")


def contents(folder):
    files = (path for path in folder.rglob("*.*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


class Project:
    def __init__(self, folder, original=None):
        self.folder, self.results, self.original = folder, folder / "results/smoke", original

    @classmethod
    def fresh(cls, folder):
        (folder / ".dvc").mkdir(parents=True)
        for name in COPIED:
            if (ROOT / name).is_dir():
                shutil.copytree(
                    ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                shutil.copy(ROOT / name, folder / name)
        project = cls(folder)
        project.edit(
            "config.yaml", re.search("preset: .*", project.read("config.yaml"))[0], "preset: smoke"
        )
        project.run("git init")
        return project

    def copy(self, folder):
        # Other tests' dry runs may be writing these just now.
        passing = shutil.ignore_patterns("*.partial*", "iocache", "log", "tmp*", "locks")
        shutil.copytree(self.folder, folder, ignore=passing)
        return Project(folder, self.folder)

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self.folder / name).write_text(self.read(name).replace(old, new, 1), encoding="utf-8")

    def _source(self):
        """Numba compiles anew for each path, so an unedited copy runs its original's code."""
        own = self.folder / "src"
        is_same = self.original and contents(own) == contents(self.original / "src")
        return self.original / "src" if is_same else own

    def _environment(self, variables):
        environment = os.environ | variables
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment["PYTHONPATH"] = str(self._source())
        environment["DVC_SITE_CACHE_DIR"] = str(self.folder.parent / "dvc-site-cache")
        return environment

    def start(self, line):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(line.split(), cwd=self.folder, env=self._environment({}), **quiet)

    def run(self, line, *arguments, fails=False, **variables):
        """Returns all that the command printed."""
        environment = self._environment(variables)
        command = [*line.split(), *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        result = subprocess.run(command, cwd=self.folder, env=environment, timeout=1500, **pipes)
        assert bool(result.returncode) == fails, result.stdout[-5000:]
        return result.stdout

    def would_run(self, *arguments, **variables):
        """The names of the rules that Snakemake would run."""
        return {rule for rule, _ in self.planned_jobs(*arguments, **variables)}

    def planned_jobs(self, *arguments, **variables):
        """Each job that Snakemake would run, as its rule and its wildcards."""
        output = self.run("snakemake --cores 1 --dry-run", *arguments, **variables)
        jobs = re.findall(
            r"^rule (\w+):\n(?:    (?!wildcards).*\n)*(?:    wildcards: (.*))?", output, re.M
        )
        assert jobs or "Nothing to be done" in output, output
        return {job for job in jobs if job[0] not in ("all", "models", "published")}

    def ran(self, line, *arguments, **variables):
        """Runs Snakemake, and returns the names of the rules that it ran, from its own log."""
        logs = self.folder / ".snakemake/log"
        shutil.rmtree(logs, ignore_errors=True)
        self.run(line, *arguments, **variables)
        text = "".join(path.read_text() for path in logs.iterdir())
        return set(re.findall(r"^localrule (\w+):", text, re.M)) - {"all", "models", "published"}
