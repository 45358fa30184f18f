"""What the workflow asks of a paper. A new paper overrides only what differs from this."""

import inspect
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from fastmapping._runtime.installed import PROJECT
from fastmapping._runtime.settings import Section, read_yaml
from fastmapping._runtime.steps import Step
from fastmapping._runtime.user_code import find
from fastmapping.errors import InputError
from fastmapping.papers.run import Run
from fastmapping.report.recorded import HEADLINE_RUN, verdict_files

PUBLISHED = "published"
SHARED_TEMPLATES = Path(__file__).parents[1] / "report/templates"
RECORDED = PROJECT / "results/expected"  # whose verdicts rest on more seeds

Inputs = Mapping[str, str | list[str]]  # files by parameter; an empty list leaves one out


class Task(NamedTuple):
    """A step, with the files that it reads."""

    step: Step
    inputs: Inputs


@dataclass(frozen=True)
class Figure:
    """One picture. Its function gets `settings`, `inputs`, and a `canvas` to draw on."""

    section: str  # its entry in the paper's figures.yaml
    of: str  # what it shows, such as a source. Its file is figures/<section>-<of>.png.
    function: str  # `module:name`
    inputs: Inputs = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    source: str = PUBLISHED  # any other source keeps it out of the target `published`
    files: tuple[Path, ...] = ()  # in the paper's folder, which the function reads
    suffix: str = "png"  # a PNG gets a PDF and a table of its values beside it
    printed_as: str = ""  # such as "Figure 6", if it is the paper's own figure, sized for print

    @property
    def stem(self) -> str:
        return f"{self.section}-{self.of}" + "-print" * bool(self.printed_as)

    def for_print(self, number: int) -> "Figure":
        """The paper's figure of that number, of which this one is a wider version."""
        return replace(self, printed_as=f"Figure {number}")


class Paper:
    """The plan of one paper's jobs.

    Its folder holds `claims.yaml`, and `figures.yaml` with the title and caption of each section
    of its report. Its rules make whatever its figures and claims read.
    """

    title: ClassVar[str]
    own_sources: tuple[str, ...] = ("models",)  # of its claims, beside the authors' data
    featured: ClassVar[str] = ""  # the figure on the report's first screen; by default the first
    checks: ClassVar[str] = "fastmapping.report.checks:Checks"  # for verify, record and check
    main_claims: ClassVar[tuple[str, ...]] = ()  # the ids of those whose values go to metrics.json

    def __init__(self, name: str, run: Run, settings: Any) -> None:
        self.name, self.run, self.settings = name, run, settings
        self.home = Path(inspect.getfile(type(self))).parent
        self.measures = f"{run.folder}/tables/{name}/measures.csv"

    @classmethod
    def settings_class(cls, given: Mapping[str, Any]) -> type[Section]:
        """The top-level keys of config.yaml that this paper owns. `given` is not validated yet."""
        return Section

    @classmethod
    def make_checks(cls, name: str) -> Any:
        """An instance of the class that `checks` names."""
        return find(cls.checks)(name, Path(inspect.getfile(cls)).parent, cls.own_sources)

    def sources(self, scope: str) -> list[str]:
        """The sources of a whole run's report, or with the scope "-published" the authors' data."""
        return [PUBLISHED, *([] if scope else self.own_sources)]

    def source_name(self, source: str) -> str:
        return "Authors' data" if source == PUBLISHED else "Our models"

    def figures(self) -> list[Figure]:
        """Every figure that it can draw."""
        return []

    def results(self) -> list[str]:
        """The files that a whole run makes, beside those that its report needs."""
        return []

    def plots(self, sources: list[str]) -> list[str]:
        """The tables on those sources that dvc.yaml plots."""
        return []

    def judging(self, sources: list[str]) -> Task:
        """The job that writes the verdicts on `sources` to its output `claims`."""
        settings = {"paper": self.name, "sources": sources, "smoke": self.run.preset == "smoke"}
        claims = self.home / "claims.yaml"
        step = self.run.step(
            "claims.measures:judge_measures",
            settings,
            files=[claims],
            machine={"definitions": claims},
        )
        return Task(step, {"measures": self.measures})

    def reporting(self, sources: list[str]) -> Task:
        """The job that writes this paper's part of the report to its output `part`."""
        return self.part("report.parts:write_part", sources, {}, {})

    def found_settings(self) -> dict[str, str]:
        """By section of config.yaml, a JSON file of the settings that only a job can find out."""
        return {}

    def prepare(self) -> None:
        """Called before the jobs are planned."""

    def check(self, rules: Collection[str]) -> None:
        """Called before jobs of those rules start. It may raise `InputError`."""

    def part(
        self, function: str, sources: list[str], settings: Mapping[str, Any], inputs: Inputs
    ) -> Task:
        """A job for `reporting`. Its function also gets the arguments of `parts.write_part`."""
        shown = self.figures_of(sources)
        pictures = {f.stem: (f.stem, f.suffix, f.source, f.printed_as) for f in shown}
        sections = [
            {"name": name, **section}
            | {"pictures": [pictures[f.stem] for f in shown if f.section == name]}
            for name, section in self.sections.items()
        ]
        outline: dict[str, Any] = {
            "paper": self.name,
            "title": self.title,
            "featured": self.featured,
        }
        outline |= {"sources": {each: self.source_name(each) for each in sources}}
        is_beside = self.run.preset != HEADLINE_RUN and sources != [PUBLISHED]
        verdicts = verdict_files(RECORDED) if is_beside else []
        recorded = {"recorded": RECORDED} if verdicts else {}
        templates = _templates(self.home, SHARED_TEMPLATES)
        step = self.run.step(
            function,
            {"outline": outline | {"sections": sections}, **settings},
            files=[self.home / "claims.yaml", *templates, *verdicts],
            machine={"home": self.home, **recorded},
        )
        files = [file for each in shown for file in self.files_of(each) if file[-4:] != ".pdf"]
        return Task(step, {"pictures": files, **inputs})

    def figures_of(self, sources: list[str]) -> list[Figure]:
        """The figures in a report on those sources."""
        figures = [figure for figure in self.figures() if figure.source in sources]
        if unlisted := [each.section for each in figures if each.section not in self.sections]:
            raise InputError(f"{self.home / 'figures.yaml'} has no entry for {unlisted[0]}")
        return figures

    def files_of(self, figure: Figure) -> list[str]:
        suffixes = ("png", "pdf", "csv") if figure.suffix == "png" else (figure.suffix,)
        return [f"{self.run.folder}/figures/{figure.stem}.{suffix}" for suffix in suffixes]

    @cached_property
    def sections(self) -> dict[str, dict[str, str]]:
        return read_yaml(self.home / "figures.yaml")


def suffix_for(sources: list[str]) -> str:
    """What tells the files about the authors' data alone from those of a whole run."""
    return f"-{PUBLISHED}" if sources == [PUBLISHED] else ""


def _templates(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*.j2"))]
