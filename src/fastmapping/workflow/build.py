"""The plan of a whole run: its papers, and the jobs that belong to none of them."""

import os
from functools import cached_property
from pathlib import Path

from fastmapping._runtime.fingerprint import Fingerprints
from fastmapping._runtime.memo import Memo
from fastmapping._runtime.settings import read_yaml
from fastmapping._runtime.steps import full_name
from fastmapping._runtime.store import Store
from fastmapping.config import Config
from fastmapping.errors import InputError
from fastmapping.papers import BUILT_IN, Figure, Paper, Run, Task, find_paper
from fastmapping.papers.paper import PUBLISHED

MEMO = Path(".snakemake/memo.json")


class Build:
    """A `scope` is "" for the whole run, or "-published" for the authors' data alone."""

    def __init__(self, config: Config, workflow: Path) -> None:
        self.config, self.workflow, self.memo = config, workflow, Memo(MEMO)
        self.folder = os.path.normpath(f"{config.output}/{config.preset}")
        self.store = Store(Path(config.store), self.memo)
        paper_preset = read_yaml(workflow / "presets/paper.yaml")
        self.run = Run(
            self.folder, config.preset, paper_preset, self.store, Fingerprints(self.memo)
        )
        self.papers = {name: find_paper(name)(name, self.run, config) for name in config.papers}
        self.saved_config = f"{self.folder}/config.yaml"

    def rule_files(self) -> list[Path]:
        """Our papers' rules are in workflow/rules/. Another paper's are in its own folder."""
        files = (
            self.workflow / f"rules/{name}.smk" if name in BUILT_IN else paper.home / "rules.smk"
            for name, paper in self.papers.items()
        )
        return [file for file in files if file.exists()]

    def everything(self) -> list[str]:
        return [*self._wanted(), f"{self.folder}/manifest.json"]

    def _wanted(self) -> list[str]:
        results = [path for paper in self.papers.values() for path in paper.results()]
        return [*self.reported(""), *self.reported(f"-{PUBLISHED}"), *results]

    def manifested(self) -> list[str]:
        """The run's tables, figures and reports. Receipts vouch for what those are made from."""
        files, folder = [*self._wanted(), self.saved_config], self.folder
        papers = self.papers.values()
        read = [figure.inputs for each in papers for figure in each.figures_of(each.sources(""))]
        for scope in ("", f"-{PUBLISHED}"):
            files += [f"{folder}/provenance{scope}.json", f"{folder}/tables/times{scope}.csv"]
            for name in self.papers:
                files.append(f"{folder}/tables/{name}/claims{scope}.csv")
                read += [self.judging(name, scope).inputs, self.reporting(name, scope).inputs]
        for paths in (paths for inputs in read for paths in inputs.values()):
            files += [paths] if isinstance(paths, str) else paths
        places = (f"{folder}/tables/", f"{folder}/figures/")
        return sorted({f for f in files if f.startswith(places) or Path(f).parent == Path(folder)})

    def reported(self, scope: str) -> list[str]:
        """A report, with the verdicts and figures that it shows, and its metrics and plots."""
        names = (f"report{scope}.html", f"claims{scope}.csv", f"metrics{scope}.json")
        files = [f"{self.folder}/{name}" for name in names]
        for paper in self.papers.values():
            sources = paper.sources(scope)
            files += [file for each in paper.figures_of(sources) for file in paper.files_of(each)]
            files += paper.plots(sources)
        return files

    def figure(self, stem: str) -> list[str]:
        """One figure, its version for print, and the settings that they were made with."""
        versions = (self.figures[each] for each in (stem, f"{stem}-print"))
        files = [file for paper, each in versions for file in paper.files_of(each)]
        return [*files, self.saved_config]

    @cached_property
    def figures(self) -> dict[str, tuple[Paper, Figure]]:
        found: dict[str, tuple[Paper, Figure]] = {}
        for paper in self.papers.values():
            for figure in paper.figures():
                if found.setdefault(figure.stem, (paper, figure))[1] is not figure:
                    raise InputError(f"two figures have the name {figure.stem}")
        return found

    def caption(self, figure: str) -> str:
        paper, drawn = self.figures[figure]
        return paper.sections[drawn.section]["caption"]

    def drawing(self, figure: str) -> Task:
        drawn = self.figures[figure][1]
        settings: dict[str, object] = {"function": drawn.function, "settings": drawn.settings}
        settings |= {"for_print": bool(drawn.printed_as)}
        step = self.run.step(
            "report.figures:draw_figure",
            settings | self.config.figures.model_dump(),
            code=[full_name(drawn.function)],
            files=drawn.files,
        )
        return Task(step, drawn.inputs)

    def saving_config(self) -> Task:
        step = self.run.step("report.provenance:save_config", {"config": self.config})
        found = (paper.found_settings().items() for paper in self.papers.values())
        return Task(step, {section: path for each in found for section, path in each})

    def judging(self, paper: str, scope: str) -> Task:
        return self.papers[paper].judging(self.papers[paper].sources(scope))

    def reporting(self, paper: str, scope: str) -> Task:
        return self.papers[paper].reporting(self.papers[paper].sources(scope))

    def main_claims(self) -> dict[str, tuple[str, ...]]:
        return {name: paper.main_claims for name, paper in self.papers.items()}

    def page(self, scope: str) -> Task:
        step = self.run.step(
            "report.page:write_report",
            {"published_only": bool(scope)},
            files=sorted((Path(__file__).parents[1] / "report/templates").iterdir()),
            machine={"benchmarks": f"{self.folder}/benchmarks"},
        )
        parts = [f"{self.folder}/analysis/{name}/part{scope}.json" for name in self.papers]
        claims = f"{self.folder}/claims{scope}.csv"
        return Task(step, {"config": self.saved_config, "claims": claims, "parts": parts})
